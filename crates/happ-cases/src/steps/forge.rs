//! `forge`.

use dance_engine::case_file::{Step as WrittenStep, StepFields, Words};
use dance_engine::player::Checked;
use dance_report::Failure;
use dance_source::Origin;
use dance_source::yaml::quote;
use sweet_stage::PeerValidation;

use super::definition::{StepDefinition, Writing, present};
use super::reader::StepReader;
use crate::app::App;
use crate::call::Ending;
use crate::forgery::{ForgedWrite, KINDS};
use crate::play::{Forged, Player, is_undecoded};
use crate::term::flow;
use crate::value::Names;

/// Has an agent sign an action with no coordinator, and its peers judge it.
#[derive(Clone, Debug)]
pub struct Forge {
    /// The action, and who signs it.
    pub write: Box<ForgedWrite>,
    /// Peers must refuse it, perhaps with a part of the reason.
    pub rejected: Option<Option<String>>,
    /// The name for the write.
    pub name: Option<String>,
}

#[rustfmt::skip]
const WORDS: Words = &[
    ("forge", &["by", "role", "zome", "type", "entry", "of", "base", "target", "tag", "as", "rejected"]),
];

impl Forge {
    /// Forges the write and names it, whatever peers make of it.
    pub(crate) fn make(&self, player: &mut Player) -> Checked<Forged> {
        let forged = player.forge(&self.write)?;
        if let Some(name) = &self.name {
            player.history.names.bind(name, forged.write.as_value());
        }
        Ok(forged)
    }

    /// Fails unless each peer's verdict is the one that is expected.
    pub(crate) fn judge(&self, player: &Player, forged: &Forged) -> Checked {
        let has_an_entry = self.write.entry.is_some();
        let asks_no_rule = |reason: &str| has_an_entry && is_undecoded(reason);
        let holds = |verdict: &PeerValidation| match (verdict, &self.rejected) {
            (PeerValidation::Refused { reason, .. }, Some(Some(text))) => {
                player.says(reason, text) && (!asks_no_rule(reason) || is_undecoded(text))
            }
            (PeerValidation::Refused { reason, .. }, Some(None)) => !asks_no_rule(reason),
            (PeerValidation::Accepted, None) => true,
            _ => false,
        };
        let Some((peer, verdict)) = forged.verdicts.iter().find(|it| !holds(&it.1)) else {
            return Ok(());
        };
        let expected = match &self.rejected {
            None => "accepted by peers".to_owned(),
            Some(None) => "refused by peers".to_owned(),
            Some(Some(text)) => format!("refused by peers, saying {text:?}"),
        };
        let found = format!("at {peer} it is {verdict}");
        let mut failure = Failure::mismatch("outcome", expected, found);
        match verdict {
            PeerValidation::Refused { reason, .. } if asks_no_rule(reason) => failure.hints.push(
                "the `entry` does not decode as its type, so no rule was asked; if the case means that, write `rejected: Deserialize`".to_owned(),
            ),
            PeerValidation::Accepted if forged.write.content.is_private => failure.hints.push(
                "peers never see a private entry, so they can refuse only its action".to_owned(),
            ),
            PeerValidation::Accepted => {
                let line = forged.write.content.subject.as_ref().and_then(|it| player.app.line_of_validate(it));
                failure.hints.extend(line.map(|it| format!("validate is at {it}")));
            }
            _ => {}
        }
        Err(failure.into())
    }
}

impl StepDefinition for Forge {
    fn words() -> Words {
        WORDS
    }

    fn read(case: &mut StepReader<'_>, step: &WrittenStep<'_>) -> Option<Self> {
        let (reader, faults) = (case.reader, case.reader.faults());
        let word = reader.name(&step.subject)?;
        let Some((kind, needed, optional)) = KINDS.iter().find(|it| it.0.word() == word) else {
            reader.unknown(&step.subject, "kind of write", &KINDS.map(|it| it.0.word()));
            return None;
        };
        if case.agents.len() == 1 {
            return reader.refuse(
                step.key,
                "peers judge a forged write, and the case has one agent",
            );
        }
        needed.iter().for_each(|it| _ = step.fields.need(it));
        for field in ["zome", "type", "entry", "of", "base", "target", "tag"] {
            let is_idle = !needed.contains(&field) && !optional.contains(&field);
            if let Some((key, _)) = step.fields.entry(field).filter(|_| is_idle) {
                let help = format!("it takes `{}`", [*needed, *optional].concat().join("`, `"));
                reader.advise::<()>(key, format!("`forge: {word}` has no `{field}`"), help);
            }
        }
        let field = |name| step.fields.entry(name).map(|it| &it.1);
        let text = |name| Some(reader.name(field(name)?)?.to_owned());
        let term = |name| case.value(field(name)?);
        let write = ForgedWrite {
            by: case.by(step).unwrap_or_default(),
            kind: *kind,
            role: term("role"),
            zome: text("zome"),
            subject: text("type"),
            entry: term("entry"),
            of: term("of"),
            base: term("base"),
            target: term("target"),
            tag: term("tag"),
        };
        let rejected = case.ending(step).and_then(|it| match it {
            Ending::Rejected(text) => Some(text),
            Ending::Fails(_) | Ending::Unauthorized => None,
        });
        let name = case.name_result(step)?;
        (reader.faults() == faults).then(|| Self {
            write: write.into(),
            rejected,
            name,
        })
    }

    fn write(&self, case: &Writing<'_>) -> StepFields {
        let write = &self.write;
        let rejected = |text: &Option<String>| text.as_deref().map_or("true".to_owned(), quote);
        present([
            ("forge", Some(write.kind.word().to_owned())),
            ("by", case.by(&write.by)),
            ("role", write.role.as_ref().map(flow)),
            ("zome", write.zome.as_deref().map(quote)),
            ("type", write.subject.as_deref().map(quote)),
            ("of", write.of.as_ref().map(flow)),
            ("entry", write.entry.as_ref().map(flow)),
            ("base", write.base.as_ref().map(flow)),
            ("target", write.target.as_ref().map(flow)),
            ("tag", write.tag.as_ref().map(flow)),
            ("as", self.name.as_deref().map(quote)),
            ("rejected", self.rejected.as_ref().map(rejected)),
        ])
    }

    fn word(&self) -> &'static str {
        "forge"
    }

    fn describe(&self) -> String {
        let subject = self.write.subject.iter().map(|it| format!(" {it}"));
        format!(
            "{} forges {}{}",
            self.write.by,
            self.write.kind.word(),
            String::from_iter(subject)
        )
    }

    fn play(&self, player: &mut Player) -> Checked {
        let forged = self.make(player)?;
        self.judge(player, &forged)
    }

    fn preflight(&self, app: &App, _: &Names, _: &Origin) -> Checked {
        let role = self
            .write
            .role
            .as_ref()
            .and_then(|it| it.as_literal()?.as_str());
        // A role that is a result will settle it.
        if self.write.role.is_none() || role.is_some() {
            self.write.type_in(app, role)?;
        }
        Ok(())
    }

    fn result_name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    fn tests_the_happ(&self) -> bool {
        true
    }
}
