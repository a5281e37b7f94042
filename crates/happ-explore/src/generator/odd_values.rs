//! The tactics that try odd values: in each place of one function, in an update, and for a forgery.

use happ_cases::app::TypeId;
use happ_cases::play::WriteKind;

use super::choosing::seldom_done;
use super::prerequisites::about;
use super::state::{Done, Generator};
use crate::input::InputHints;
use crate::knowledge::{FunctionProfile, rarity};
use crate::pick::Pick;

const CALLS: usize = 8;

impl Generator<'_> {
    /// Gives one function the odd texts and numbers that it has not had, on the same hashes.
    pub(super) fn sweep(&mut self) -> Option<()> {
        let functions = self
            .knowledge
            .those(|it| it.successes > 0 && it.unswept > 0);
        let weight = |it: usize| (it, rarity(self.knowledge.functions[it].sweeps / 2));
        let function = seldom_done(
            &mut self.dice,
            &Vec::from_iter(functions.into_iter().map(weight)),
        )?;
        self.knowledge.functions[function].sweeps += 1;
        let by = self.agent_for(&[function]);
        let plain = self.prepare(function, by, InputHints::default(), 0);
        let kept = plain.without(Pick::is_a_plain_value);
        for _ in 0..CALLS {
            let hints = InputHints {
                kept: kept.clone(),
                ..InputHints::default()
            };
            let hints = self.made_odd(function, by, hints, Pick::is_a_plain_value);
            let draft = self.draft(function, by, &hints);

            let done = self.make(self.plan_call(function, by, &draft), Some(&draft))?;
            if done.has_written() {
                for read in self.related(Some(function), FunctionProfile::is_a_read, 2) {
                    self.call(read, by, about(done.call.id), 0);
                }
            }
            let profile = &self.knowledge.functions[function];
            let is_in_vain =
                (done.answer.result.as_ref()).is_err_and(|it| profile.is_usual(&it.reason));

            if is_in_vain || profile.unswept == 0 {
                break;
            }
        }
        Some(())
    }

    /// A call that the function has refused for an odd value, and the same with a plain one.
    pub(super) fn refusal_by_the_function(&mut self) -> Option<()> {
        let mut all = Vec::new();
        for function in self.knowledge.those(|it| it.has_refused && it.has_written) {
            let barred = self.knowledge.functions[function].barred.iter();
            all.extend(
                barred
                    .filter(|it| it.1.0.is_refused_by_the_function)
                    .map(|(key, it)| ((function, key), rarity(it.1))),
            );
        }
        let (function, key) = seldom_done(&mut self.dice, &all)?;
        self.refused_and_accepted(function, &key.clone()).map(drop)
    }

    /// Gives the second call.
    fn refused_and_accepted(&mut self, function: usize, key: &(String, String)) -> Option<Done> {
        let by = self.agent_for(&[function]);
        let barred = self.knowledge.functions[function].barred.get_mut(key)?;
        barred.1 += 1;
        let kept = vec![barred.0.clone()];
        let draft = self.prepare(
            function,
            by,
            InputHints {
                kept,
                ..InputHints::default()
            },
            0,
        );
        self.make(self.plan_call(function, by, &draft), None)?
            .answer
            .result
            .err()?;
        let kept = draft.without(|it| it.is_odd);
        let control = self.draft(
            function,
            by,
            &InputHints {
                kept,
                ..InputHints::default()
            },
        );
        self.make(self.plan_call(function, by, &control), Some(&control))
    }

    /// A create that has been refused before, one that is accepted, and an update to what was refused.
    pub(super) fn update_around_rule(&mut self) -> Option<()> {
        let mut all = Vec::new();
        for function in self.knowledge.those(|it| !it.barred.is_empty()) {
            let profile = &self.knowledge.functions[function];
            let is_updated = |it: &TypeId| {
                !self
                    .knowledge
                    .those(|other| other.does(WriteKind::Update, it))
                    .is_empty()
            };
            let created = profile
                .writes
                .iter()
                .filter(|it| it.0 == WriteKind::Create && is_updated(&it.1));
            for (_, subject) in created {
                all.extend(
                    profile
                        .barred
                        .iter()
                        .map(|(key, it)| ((function, subject, key), rarity(it.1))),
                );
            }
        }
        let (function, subject, key) = seldom_done(&mut self.dice, &all)?;
        let (subject, key) = (subject.clone(), key.clone());
        let control = self.refused_and_accepted(function, &key)?;
        let by = control.call.by;
        let hints = InputHints {
            entry: Some(control.answer.learnt.barred?),
            ..about(control.call.id)
        };
        self.write((WriteKind::Update, &subject), by, hints, 0)
            .map(drop)
    }
}
