//! The tactics that try odd values: in each place of one function, and in an update.

use happ_cases::app::TypeId;
use happ_cases::play::WriteKind;

use super::choosing::seldom_done;
use super::state::Director;
use super::supply::about;
use crate::draft::Wish;
use crate::lore::{Habits, rarity};
use crate::pick::Pick;

const CALLS: usize = 8;

impl Director<'_> {
    /// Gives one function the odd texts and numbers that it has not had, on the same hashes.
    pub(super) fn sweep(&mut self) -> Option<()> {
        let functions = self.lore.those(|it| it.successes > 0 && it.unswept > 0);
        let weight = |it: usize| (it, rarity(self.lore.functions[it].sweeps / 2));
        let function = seldom_done(
            &mut self.dice,
            &Vec::from_iter(functions.into_iter().map(weight)),
        )?;
        self.lore.functions[function].sweeps += 1;
        let by = self.agent_for(&[function]);
        let plain = self.prepare(function, by, Wish::default(), 0);
        let kept = plain.without(Pick::is_a_plain_value);
        for _ in 0..CALLS {
            let wish = Wish {
                kept: kept.clone(),
                ..Wish::default()
            };
            let wish = self.made_odd(function, by, wish, Pick::is_a_plain_value);
            let draft = self.draft(function, by, &wish);

            let done = self.make(self.turn(function, by, &draft), Some(&draft))?;
            if done.has_written() {
                for read in self.related(Some(function), Habits::is_a_read, 2) {
                    self.call(read, by, about(done.turn.id), 0);
                }
            }
            let habits = &self.lore.functions[function];
            let is_in_vain =
                (done.answer.result.as_ref()).is_err_and(|it| habits.is_usual(&it.reason));

            if is_in_vain || habits.unswept == 0 {
                break;
            }
        }
        Some(())
    }

    /// A create that has been refused before, one that is accepted, and an update to what was refused.
    pub(super) fn detour(&mut self) -> Option<()> {
        let mut all = Vec::new();
        for function in self.lore.those(|it| !it.barred.is_empty()) {
            let habits = &self.lore.functions[function];
            let is_updated = |it: &TypeId| {
                !self
                    .lore
                    .those(|other| other.does(WriteKind::Update, it))
                    .is_empty()
            };
            let created = habits
                .writes
                .iter()
                .filter(|it| it.0 == WriteKind::Create && is_updated(&it.1));
            for (_, subject) in created {
                all.extend(
                    habits
                        .barred
                        .iter()
                        .map(|(key, it)| ((function, subject, key), rarity(it.1))),
                );
            }
        }
        let (function, subject, key) = seldom_done(&mut self.dice, &all)?;
        let (subject, key, by) = (subject.clone(), key.clone(), self.agent_for(&[function]));
        let barred = self.lore.functions[function].barred.get_mut(&key)?;
        barred.1 += 1;
        let kept = vec![barred.0.clone()];
        let draft = self.prepare(
            function,
            by,
            Wish {
                kept,
                ..Wish::default()
            },
            0,
        );
        self.make(self.turn(function, by, &draft), None)?
            .answer
            .result
            .err()?;
        let control = self.draft(
            function,
            by,
            &Wish {
                kept: draft.without(|it| it.is_odd),
                ..Wish::default()
            },
        );
        let control = self.make(self.turn(function, by, &control), Some(&control))?;
        let wish = Wish {
            entry: Some(control.answer.barred?),
            ..about(control.turn.id)
        };
        self.write((WriteKind::Update, &subject), by, wish, 0)
            .map(drop)
    }
}
