//! The tactics that take something back, that add or set it twice, and that look for what has been written.

use happ_cases::checks::{is_named_as_a_read, is_named_as_setting, is_named_as_undoing, mentions};
use happ_cases::play::{Write, WriteKind};
use happ_cases::term::{Term, flow};
use happ_cases::value::{Value, key_text, leaves, replaced};
use zome_probe::Shape;

use super::prerequisites::about;
use super::state::{Done, Generator};
use crate::input::{InputHints, is_a_made_up_word};
use crate::term_parts::{places, slots, with_part};

const READS: usize = 6;
const RENAMED: &str = "willow";

impl Generator<'_> {
    /// Reads, adds a link, removes it, and reads the same again.
    pub(super) fn add_and_remove(&mut self) -> Option<()> {
        let (functions, mut all) = (&self.explored.functions, Vec::new());
        for adder in self.knowledge.those(|it| it.only_adds()) {
            let added = &self.knowledge.functions[adder].writes;
            let has_an_entry = added.iter().any(|it| !it.1.is_link);
            for remover in self.knowledge.those(|it| it.successes > 0) {
                let profile = &self.knowledge.functions[remover];
                // One that looks for such links and has done nothing with them may be waiting for one to delete.
                let is_idle = !profile.has_written
                    && !profile.has_told
                    && !is_named_as_a_read(&functions[remover].name);
                let removes_one = added.iter().any(|it| {
                    profile.does(WriteKind::DeleteLink, &it.1)
                        || (is_idle && profile.touches.contains(&it.1))
                });
                let is_named =
                    is_named_as_undoing(&functions[remover].name, &functions[adder].name);
                let takes_the_same = functions[remover].shape == functions[adder].shape;
                let is_a_pair = if has_an_entry {
                    takes_the_same && (removes_one || is_named)
                } else {
                    removes_one || is_named
                };
                all.extend(is_a_pair.then_some(("remove", adder, remover)));
            }
        }
        let (adder, remover) = self.seldom_used(all)?;
        let by = self.agent_for(&[adder, remover]);
        let input = self.prepare(adder, by, InputHints::default(), 0).input;
        self.catch_up();
        let readers = self.some_of(self.readers_of(adder), READS);
        let removal = match functions[remover].shape == functions[adder].shape {
            true => input.clone(),
            false => self.like(remover, by, &input),
        };
        let mut reads = Vec::from_iter(
            readers
                .into_iter()
                .map(|it| (it, self.like(it, by, &input))),
        );
        // A read that takes an agent may be of either end of the link.
        let of_the_caller =
            |it: &Term| it.replaced(&mut |it| self.agent_in(it).map(|_| self.pool.agent_term(by)));
        let variants = reads
            .iter()
            .map(|it| (it.0, of_the_caller(&it.1), flow(&it.1)));
        let variants = Vec::from_iter(
            variants
                .filter(|it| flow(&it.1) != it.2)
                .map(|it| (it.0, it.1)),
        );
        reads.extend(variants);
        let reads = Vec::from_iter(
            reads
                .into_iter()
                .filter_map(|(function, input)| self.call_with(function, by, input)),
        );
        self.call_with(adder, by, input).filter(Done::has_written)?;
        self.call_with(remover, by, removal)?.answer.result.ok()?;
        reads.iter().for_each(|it| _ = self.again(&it.call));
        Some(())
    }

    /// Reads what a call has linked, makes the call again if it writes nothing but links, and reads again.
    pub(super) fn add_twice(&mut self) -> Option<()> {
        let adders = self
            .knowledge
            .those(|it| it.only_adds() && it.writes.iter().any(|it| it.1.is_link));
        let (adder, _) = self.seldom_used(adders.into_iter().map(|it| ("twice", it, 0)))?;
        let by = self.agent_for(&[adder]);
        let added = self
            .call(adder, by, InputHints::default(), 0)
            .filter(Done::has_written)?;
        self.catch_up();
        // A read that has never returned anything may be looking in the wrong place.
        let silent = self
            .knowledge
            .those(|it| it.is_a_read() && !it.has_told && !it.touches.is_empty());
        let mut readers = self.some_of(self.readers_of(adder), READS);
        readers.extend(self.some_of(silent, READS));
        let inputs = Vec::from_iter(
            readers
                .into_iter()
                .map(|it| (it, self.like(it, by, &added.call.input))),
        );
        let reads = Vec::from_iter(
            inputs
                .into_iter()
                .filter_map(|(it, input)| self.call_with(it, by, input)),
        );
        added
            .answer
            .writes
            .iter()
            .all(|it| it.link().is_some())
            .then_some(())?;
        self.again(&added.call).filter(Done::has_written)?;
        reads
            .iter()
            .filter(|it| !it.items().is_empty())
            .for_each(|it| _ = self.again(&it.call));
        Some(())
    }

    /// Sets something, sets it again with one other text, and gets it.
    pub(super) fn set_twice(&mut self) -> Option<()> {
        let (functions, mut all) = (&self.explored.functions, Vec::new());
        for setter in self.knowledge.those(|it| it.has_written) {
            let getters = self.knowledge.those(|_| true).into_iter();
            all.extend(
                getters
                    .filter(|it| is_named_as_setting(&functions[setter].name, &functions[*it].name))
                    .map(|it| ("set", setter, it)),
            );
        }
        let (setter, getter) = self.seldom_used(all)?;
        let by = self.agent_for(&[setter]);
        let input = self
            .call(setter, by, InputHints::default(), 0)
            .filter(Done::has_written)?
            .call
            .input;
        self.catch_up();
        let mut texts = places(&input, String::new());
        texts.retain(|it| {
            it.1.as_literal()
                .and_then(Value::as_str)
                .is_some_and(is_a_made_up_word)
        });
        let text = self.dice.pick(&texts)?.1.as_literal();
        let other =
            input.replaced(&mut |it| (it.as_literal() == text).then(|| Term::literal(RENAMED)));
        self.call_with(setter, by, other.clone())?;
        let read = self.like(getter, by, &other);
        self.call_with(getter, by, read).map(drop)
    }

    fn agent_in(&self, term: &Term) -> Option<usize> {
        let name = term.to_string();
        self.explored
            .agents
            .iter()
            .position(|it| name.strip_prefix('$') == Some(it))
    }

    /// An input for `function` that has the hashes, the agent and the texts of another input.
    fn like(&mut self, function: usize, by: usize, model: &Term) -> Term {
        // No call has this id.
        self.pool.foresee(usize::MAX, model);
        let (draft, parts) = (
            self.draft(function, by, &about(usize::MAX)),
            places(model, String::new()),
        );
        let is_a_text = |it: &Term| it.as_literal().is_some_and(Value::is_str);
        let mut texts = parts
            .iter()
            .map(|it| it.1)
            .filter(|it| is_a_text(it))
            .cycle();
        let agent = parts
            .iter()
            .find_map(|it| self.agent_in(it.1))
            .unwrap_or(by);
        draft
            .input
            .replaced(&mut |it| match it.as_literal().and_then(Value::as_str) {
                Some(text) => texts
                    .next()
                    .filter(|_| {
                        is_a_made_up_word(text) || self.pool.with_value(&text.into()).is_some()
                    })
                    .cloned(),
                None => self.agent_in(it).map(|_| self.pool.agent_term(agent)),
            })
    }

    /// Looks an entry up by a text of its own, and then one with another text, and then a new version.
    pub(super) fn look_up(&mut self) -> Option<()> {
        let functions = &self.explored.functions;
        let takes_a_text = |it: usize| {
            slots(&functions[it].shape)
                .iter()
                .any(|it| *it.shape == Shape::Text)
        };
        let pairs = self
            .pairs(|it| it.writes.iter().any(|it| it.0 == WriteKind::Create))
            .into_iter();
        let (maker, reader) = self.seldom_used(
            pairs
                .filter(|it| takes_a_text(it.1))
                .map(|it| ("look up", it.0, it.1)),
        )?;
        let by = self.agent_for(&[maker]);
        let made = self.call(maker, by, InputHints::default(), 0)?;
        self.catch_up();
        let entry = made
            .answer
            .writes
            .iter()
            .find(|it| it.is(WriteKind::Create) && it.entry().is_some_and(Value::is_map))?;
        let text_slots = Vec::from_iter(
            slots(&functions[reader].shape)
                .into_iter()
                .filter(|it| *it.shape == Shape::Text),
        );
        let (slot, fields) = (self.dice.pick(&text_slots)?, words_of(entry));
        let is_named = |it: &&(String, String)| {
            it.0 == slot.name() || mentions(&functions[reader].name, it.0.trim_end_matches('s'))
        };
        let (_, word) = fields.iter().find(is_named).or(self.dice.pick(&fields))?;
        let read = self
            .draft(
                reader,
                by,
                &InputHints {
                    is_unfiltered: true,
                    ..about(made.call.id)
                },
            )
            .input;
        let seek = |this: &mut Self, text: &str| {
            this.call_with(
                reader,
                by,
                with_part(&read, &slot.path, &Term::literal(text)),
            )
        };
        let is_found = seek(self, word)?.has_got_somewhere();
        let other = if is_found {
            self.dice.one_of(["juniper", "JUNIPER", "Élanço"])
        } else {
            "juniper"
        };
        let twin = made
            .call
            .input
            .replaced(&mut |it| (it.as_literal()?.as_str()? == word).then(|| Term::literal(other)));
        if self
            .call_with(maker, by, twin)
            .is_some_and(|it| it.has_written())
            && seek(self, other)?.has_got_somewhere()
            && !is_found
        {
            return seek(self, word).map(drop);
        }
        let renamed = replaced(entry.entry()?, &|it| {
            (it.as_str()? == word).then(|| RENAMED.into())
        });
        let hints = InputHints {
            entry: Some(renamed),
            ..about(made.call.id)
        };
        self.write(
            (
                WriteKind::Update,
                entry.content.subject.as_ref().filter(|_| is_found)?,
            ),
            by,
            hints,
            0,
        )?;
        seek(self, RENAMED).map(drop)
    }
}

/// Each field of its entry that has a made-up word, with that word.
fn words_of(write: &Write) -> Vec<(String, String)> {
    let fields = write.entry().and_then(Value::as_map).into_iter().flatten();
    let word_in = |value: &Value| {
        leaves(value)
            .iter()
            .find_map(|it| Some(it.as_str().filter(|it| is_a_made_up_word(it))?.to_owned()))
    };
    fields
        .filter_map(|(key, value)| Some((key_text(key), word_in(value)?)))
        .collect()
}
