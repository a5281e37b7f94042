//! Reads a call from a case file, with what is expected of it.

use dance_engine::case_file::Step;
use dance_source::yaml::{Kind, Node, Scalar};

use super::reader::StepReader;
use crate::call::{Call, Ending, Expect, MEASURES, WRITES};
use crate::term::Term;

const ENDINGS: [&str; 4] = ["rejected", "fails", "fails_saying", "unauthorized"];

impl StepReader<'_> {
    /// The call, what is expected of it, and the name for its result.
    pub(super) fn call(&mut self, step: &Step<'_>) -> Option<(Call, Vec<Expect>, Option<String>)> {
        let (reader, faults) = (self.reader, self.reader.faults());
        let field = |name| step.fields.entry(name).map(|it| &it.1);
        let mut call = Call {
            function: reader.name(&step.subject).unwrap_or_default().to_owned(),
            zome: field("zome")
                .and_then(|it| reader.name(it))
                .map(str::to_owned),
            role: field("role").and_then(|it| self.value(it)),
            by: self.by(step).unwrap_or_default(),
            on: field("on").and_then(|it| self.agent(it)),
            secret: field("secret").and_then(|it| self.value(it)),
            input: field("input").and_then(|it| self.value(it)),
            is_scheduled: step.word == "run_scheduled",
            writes_name: None,
            has_begun: false,
        };
        if let Some((key, _)) = step
            .fields
            .entry("secret")
            .filter(|_| field("on").is_none())
        {
            reader.advise::<()>(
                key,
                "an agent needs no secret for its own cell",
                "name the cell's agent with `on`",
            );
        }
        let expected = [
            self.ending(step).map(Expect::Ending),
            field("succeeds").and_then(|it| self.success(it)),
            field("returns")
                .and_then(|it| self.pattern(it))
                .map(Expect::Returns),
            field("writes")
                .and_then(|it| self.writes(it))
                .map(Expect::Writes),
            field("signals")
                .and_then(|it| self.list_pattern(it))
                .map(Expect::Signals),
            field("costs")
                .and_then(|it| self.costs(it))
                .map(Expect::Costs),
            field("same_for_all").and_then(|it| self.same_for_all(it, &call)),
        ];
        call.writes_name = self.give_name(step, "writes_as").flatten();
        let name = self.name_result(step)?;
        (reader.faults() == faults).then(|| (call, expected.into_iter().flatten().collect(), name))
    }

    fn success(&self, node: &Node) -> Option<Expect> {
        match self.reader.boolean(node)? {
            true => Some(Expect::Success),
            false => self.reader.advise(
                node,
                "`succeeds` takes only `true`",
                "for a call that must fail, write `fails: true`",
            ),
        }
    }

    fn same_for_all(&self, node: &Node, call: &Call) -> Option<Expect> {
        let objection = match self.reader.boolean(node)? {
            false => "`same_for_all: false` checks nothing",
            true if self.agents.len() == 1 => "the case has one agent, so this checks nothing",
            true if call.on.is_some() => "each agent calls its own cell here, so leave out `on`",
            true => return Some(Expect::SameForAll),
        };
        self.reader.refuse(node, objection)
    }

    pub(super) fn ending(&self, step: &Step<'_>) -> Option<Ending> {
        let reader = self.reader;
        let mut given = ENDINGS
            .iter()
            .filter_map(|it| Some((*it, step.fields.entry(it)?)));
        let (word, (_, value)) = given.next()?;
        if let Some((second, (key, _))) = given.next() {
            return reader.refuse(
                key,
                format!("`{word}` and `{second}` both say how the call fails; keep one"),
            );
        }
        if let Some((key, _)) = ["returns", "as", "writes_as", "same_for_all", "succeeds"]
            .iter()
            .find_map(|it| step.fields.entry(it))
        {
            return reader.refuse(key, format!("a call with `{word}` has no result"));
        }
        let truth = match &value.kind {
            Kind::Plain(text) => Scalar::of_plain(text)
                .map(|it| (it == Scalar::Boolean(true), it == Scalar::Boolean(false))),
            Kind::Quoted(_) | Kind::List(_) | Kind::Map(_) => Ok((false, false)),
        };
        let text = || reader.name(value).map(str::to_owned);
        match (word, truth) {
            (_, Ok((_, true))) => reader.advise(
                value,
                format!("`{word}: false` checks nothing"),
                "leave it out; a call must then succeed",
            ),
            ("rejected", Ok((true, _))) => Some(Ending::Rejected(None)),
            ("fails", Ok((true, _))) => Some(Ending::Fails(None)),
            ("unauthorized", Ok((true, _))) => Some(Ending::Unauthorized),
            ("rejected", Ok(_)) => Some(Ending::Rejected(Some(text()?))),
            ("rejected", Err(_)) => reader.scalar(value).and(None),
            ("fails_saying", Ok((false, _)) | Err(_)) => Some(Ending::Fails(Some(text()?))),
            ("fails_saying", _) => reader.advise(
                value,
                "`fails_saying` takes a text",
                "for any reason, write `fails: true`",
            ),
            _ => reader.advise(
                value,
                format!("`{word}` takes only `true`"),
                "for a part of the reason, use `fails_saying`",
            ),
        }
    }

    /// A list, or a pattern for one. Null would read as no check, so it is refused.
    pub(super) fn list_pattern(&self, node: &Node) -> Option<Term> {
        let is_marked = |pairs: &[(Node, Node)]| {
            pairs
                .iter()
                .all(|it| it.0.text().is_some_and(|it| it.starts_with('$')))
        };
        match &node.kind {
            Kind::List(_) => self.pattern(node),
            Kind::Map(pairs) if is_marked(pairs) => self.pattern(node),
            Kind::Map(_) | Kind::Plain(_) | Kind::Quoted(_) => self
                .reader
                .expected(node, "a list in `[` and `]`, which may be empty"),
        }
    }

    fn costs(&self, node: &Node) -> Option<Term> {
        self.reader.fields(node, &MEASURES)?;
        self.pattern(node)
    }

    fn writes(&self, node: &Node) -> Option<Term> {
        self.check_kinds(node);
        self.list_pattern(node)
    }

    fn check_kinds(&self, node: &Node) {
        match &node.kind {
            Kind::List(items) => items.iter().for_each(|it| self.check_kinds(it)),
            Kind::Map(pairs) => {
                if let Some((kind, subject)) =
                    pairs.iter().find_map(|it| it.0.text().zip(it.1.text()))
                    && WRITES.contains(&kind)
                {
                    let help = format!("write `{kind} {subject}`, with no colon");
                    let rule = "a write is a kind, and then perhaps a type";
                    self.reader.advise::<()>(node, rule, help);
                    return;
                }
                let inner = pairs.iter().filter(|it| it.0.text() != Some("$length"));
                inner.for_each(|it| self.check_kinds(&it.1));
            }
            Kind::Plain(_) | Kind::Quoted(_) if node.is_null() || node.is_blank() => {}
            Kind::Plain(word) | Kind::Quoted(word)
                if word
                    .split(' ')
                    .next()
                    .is_some_and(|it| WRITES.contains(&it)) => {}
            Kind::Plain(_) | Kind::Quoted(_) => self.reader.unknown(node, "kind of write", &WRITES),
        }
    }
}
