//! The tactic that learns who may do what. Most laws hold only of honest writes, so a case
//! ends once a write has been forged.

use happ_cases::checks::{changed_by_another, is_singled_out, written_as_another};
use happ_cases::forgery::ForgedWrite;
use happ_cases::judge::Attempt;
use happ_cases::play::WriteKind;
use happ_cases::term::Term;
use happ_cases::value::{hash_in, key_value, replaced};

use super::forged_terms::Model;
use super::prerequisites::about;
use super::state::{Done, Generator};
use crate::input::{InputHints, is_a_made_up_word};

const READS: usize = 4;

impl Generator<'_> {
    /// One agent makes a thing, and both try every other write that can be made of it.
    pub(super) fn try_permissions(&mut self) -> Option<()> {
        let types = self.explored.types.iter().enumerate();
        let made = types.filter(|(_, id)| {
            !self
                .knowledge
                .those(|it| it.does(id.making(), id))
                .is_empty()
        });
        let (subject, _) =
            self.seldom_used(Vec::from_iter(made.map(|it| ("permissions", it.0, 0))))?;
        let (stranger, id) = (self.stranger(), &self.explored.types[subject]);
        let owner = self.other_than(stranger);
        let made = self.write((id.making(), id), owner, InputHints::default(), 0)?;
        self.agree();
        let mut due = Vec::new();
        for (place, write) in made.answer.writes.iter().enumerate() {
            let is_last_of_its_type = made.answer.writes[place + 1..]
                .iter()
                .all(|it| it.content.subject != write.content.subject);
            let Some(at) = self
                .explored
                .types
                .iter()
                .position(|it| Some(it) == write.content.subject.as_ref())
            else {
                continue;
            };
            let uses = self
                .knowledge
                .uses
                .entry(("permissions", at, 0))
                .or_default();
            let is_wanted = at == subject || *uses == 0;
            if is_wanted
                && is_last_of_its_type
                && write.original.is_none()
                && write.author == self.explored.agents[owner]
            {
                *uses += usize::from(at != subject);
                due.extend(self.try_all_on(
                    Model {
                        write,
                        call: made.call.id,
                        place,
                    },
                    owner,
                    stranger,
                ));
            }
        }
        self.forge_and_read(due, &made, stranger)
    }

    /// An agent to whom the hApp's settings give no part, if there is one.
    pub(super) fn stranger(&mut self) -> usize {
        let agents = self.explored.agents.iter().enumerate();
        let plain = Vec::from_iter(
            agents
                .filter(|it| !is_singled_out(self.explored.app(), it.1))
                .map(|it| it.0),
        );
        plain.last().copied().unwrap_or_else(|| self.any_agent())
    }

    /// Gives the forgeries that are to be made, each with what it is an attempt at.
    fn try_all_on(
        &mut self,
        model: Model<'_>,
        owner: usize,
        stranger: usize,
    ) -> Vec<(ForgedWrite, Option<Attempt>)> {
        let (write, entry) = (model.write, model.write.entry());
        let as_the_stranger = [(key_value(&write.author), self.pool.agent_term(stranger))];
        let names_its_author = write.names_agent(&write.author);
        let changed = entry.map(|it| {
            replaced(it, &|it| {
                is_a_made_up_word(it.as_str()?).then(|| "Changed".into())
            })
        });
        let copy_check = names_its_author.then_some(written_as_another::WORD);
        let mut all = vec![
            (self.copy_of(model, stranger, entry, &[]), copy_check),
            (
                self.change_of(model, stranger, None, &[]),
                Some(changed_by_another::WORD),
            ),
            (self.change_of(model, owner, None, &[]), None),
        ];
        if let Some(changed) = &changed {
            all.push((self.change_of(model, owner, Some(changed), &[]), None));
            all.push((
                self.change_of(model, stranger, Some(changed), &[]),
                Some(changed_by_another::WORD),
            ));
            all.extend(names_its_author.then(|| {
                (
                    self.change_of(model, stranger, Some(changed), &as_the_stranger),
                    Some(changed_by_another::WORD),
                )
            }));
        }
        let mut due = Vec::new();
        for (forgery, check) in all {
            let check = check.filter(|_| !write.content.is_private);
            let is_by_a_stranger = forgery.by != write.author;
            let trial = self
                .trial(&forgery, write)
                .filter(|it| it.is_by_a_stranger || !is_by_a_stranger);
            let (Some(is_accepted), Some(subject)) = (
                trial.and_then(|it| it.is_accepted),
                write.content.subject.clone(),
            ) else {
                continue;
            };
            self.played.remarks.chances.extend(check);
            let attempt = Attempt {
                subject,
                kind: forgery.kind,
                is_by_a_stranger,
            };
            match is_accepted && check.is_some() && self.is_due(forgery.kind.word(), write) {
                true => due.push((forgery, Some(attempt))),
                false => *self.knowledge.permissions.entry(attempt).or_default() |= is_accepted,
            }
        }
        due.extend(self.stray_link(model, owner).map(|it| (it, None)));
        due
    }

    /// The same link to a target of another kind, if peers would accept that.
    fn stray_link(&mut self, model: Model<'_>, owner: usize) -> Option<ForgedWrite> {
        let ([_, target], _) = model
            .write
            .link()
            .filter(|_| model.write.paths[1].is_none())?;
        let stray = match hash_in(&target)?.0 {
            zome_probe::HashKind::ActionHash => Term::literal("nowhere"),
            _ => self.pool.term_of(&model.write.hash.get_raw_39().into()),
        };
        let forgery = ForgedWrite {
            target: Some(stray),
            ..self.copy_of(model, owner, None, &[])
        };
        let is_accepted = self.trial(&forgery, model.write)?.is_accepted?;
        (is_accepted && self.is_due("a stray link", model.write)).then_some(forgery)
    }

    /// Reads what `made` has written, before the forgeries and after each that adds a link.
    fn forge_and_read(
        &mut self,
        mut due: Vec<(ForgedWrite, Option<Attempt>)>,
        made: &Done,
        reader: usize,
    ) -> Option<()> {
        due.first()?;
        due.sort_by_key(|it| it.0.of.is_some());
        let readers = self.some_of(self.readers_of(made.call.function), READS);
        let reads = Vec::from_iter(
            readers
                .into_iter()
                .filter_map(|it| self.call(it, reader, about(made.call.id), 0)),
        );
        for (forgery, attempt) in due {
            let is_a_link = forgery.kind == WriteKind::CreateLink;
            let (was_over, is_accepted) = (self.is_over, self.forge(forgery).is_some());
            if let Some(attempt) = attempt.filter(|_| !was_over) {
                *self.knowledge.permissions.entry(attempt).or_default() |= is_accepted;
            }
            reads
                .iter()
                .filter(|_| is_a_link)
                .for_each(|it| _ = self.again(&it.call));
        }
        reads.iter().for_each(|it| _ = self.again(&it.call));
        self.is_over = true;
        Some(())
    }
}
