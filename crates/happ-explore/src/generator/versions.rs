//! The tactic that updates one entry again and again, and reads it after each update.

use happ_cases::checks::has_any_word;
use happ_cases::play::{Write, WriteKind};
use happ_cases::term::{Term, flow};

use super::prerequisites::about;
use super::state::{Done, Generator};
use crate::input::InputHints;
use crate::term_parts::places;

const UPDATES: usize = 3;
const READS: usize = 4;

impl Generator<'_> {
    pub(super) fn update_again_and_again(&mut self) -> Option<()> {
        let mut all = Vec::new();
        for (place, subject) in self.explored.types.iter().enumerate() {
            for updater in self
                .knowledge
                .those(|it| it.does(WriteKind::Update, subject))
            {
                all.extend(
                    [0, 1].map(|is_in_a_line| ("versions", updater, 2 * place + is_in_a_line)),
                );
            }
        }
        let (updater, way) = self.seldom_used(all)?;
        let (subject, is_in_a_line, by) = (
            &self.explored.types[way / 2],
            way % 2 == 1,
            self.agent_for(&[updater]),
        );
        let version_in = |done: &Done, kind| {
            done.answer
                .writes
                .iter()
                .find(|it| it.is(kind) && it.content.subject.as_ref() == Some(subject))
                .cloned()
        };
        let made = self.write((WriteKind::Create, subject), by, InputHints::default(), 0)?;
        let mut versions = vec![version_in(&made, WriteKind::Create)?];
        self.catch_up();
        let mut readers = self.readers_of(updater);
        readers.retain(|it| self.knowledge.functions[*it].has_told);
        let readers = self.some_of(readers, READS).into_iter();
        let reads =
            Vec::from_iter(readers.map(|it| (it, self.draft(it, by, &about(made.call.id)).input)));
        for _ in 0..UPDATES {
            let draft = self.draft(updater, by, &about(made.call.id));
            let input = self.with_the_latest(&draft.input, &versions, is_in_a_line);
            versions.push(version_in(
                &self.call_with(updater, by, input)?,
                WriteKind::Update,
            )?);
            reads
                .iter()
                .for_each(|(function, input)| _ = self.call_with(*function, by, input.clone()));
        }
        for (function, input) in reads {
            let of_the_middle =
                input.replaced(&mut |it| self.instead(it, &versions[0], &versions[1]));
            if flow(&of_the_middle) != flow(&input) {
                self.call_with(function, by, of_the_middle);
            }
        }
        Some(())
    }

    /// The input of an update, with the latest version where it has a place for that, and the create elsewhere.
    fn with_the_latest(&self, input: &Term, versions: &[Write], is_in_a_line: bool) -> Term {
        let (root, latest) = (&versions[0], &versions[versions.len() - 1]);
        let is_of_the_type = |it: &Term| {
            self.pool
                .named(it)
                .is_some_and(|it| it.value_kind.form.subject() == root.content.subject.as_ref())
        };
        let hashes = Vec::from_iter(
            places(input, String::new())
                .into_iter()
                .filter(|it| is_of_the_type(it.1)),
        );
        let named = hashes.iter().position(|it| {
            has_any_word(
                &it.0.replace('.', "_"),
                &["previous", "prev", "latest", "revision", "last"],
            )
        });
        let for_the_latest =
            named.or((hashes.len() > 1 || is_in_a_line).then(|| hashes.len().saturating_sub(1)));
        let mut place = 0;
        input.replaced(&mut |term| {
            let known = self.pool.named(term).filter(|_| is_of_the_type(term))?;
            let version = if for_the_latest == Some(place) {
                latest
            } else {
                root
            };
            place += 1;
            let field =
                if known.value_kind.form.hash_kind() == Some(zome_probe::HashKind::EntryHash) {
                    "entry_hash"
                } else {
                    "hash"
                };
            Some(self.pool.term_of(&version.as_value()[field]))
        })
    }

    /// The name of the same hash of `other`, if `term` names one of `write`.
    fn instead(&self, term: &Term, write: &Write, other: &Write) -> Option<Term> {
        let (value, own, theirs) = (
            &self.pool.named(term)?.value,
            write.as_value(),
            other.as_value(),
        );
        let field = ["hash", "entry_hash"]
            .into_iter()
            .find(|it| own[*it] == *value)?;
        Some(self.pool.term_of(&theirs[field]))
    }
}
