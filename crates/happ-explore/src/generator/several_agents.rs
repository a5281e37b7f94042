//! The tactics that need several agents.

use happ_cases::app::TypeId;
use happ_cases::checks::is_named_as_personal;
use happ_cases::play::WriteKind;
use happ_cases::steps::{AwaitAgreement, Deliver, Heal};
use happ_cases::term::Term;

use super::choosing::seldom_done;
use super::prerequisites::about;
use super::state::{Done, Generator};
use crate::input::InputHints;
use crate::knowledge::{FunctionProfile, rarity};
use crate::planned_step::PlannedCall;

impl Generator<'_> {
    /// One agent makes a thing, and another calls what changes such things, or builds on them.
    pub(super) fn change_by_another(&mut self) -> Option<()> {
        let agents = 0..self.explored.agents.len();
        let mut all = Vec::new();
        for function in self.knowledge.those(|it| it.has_written) {
            for subject in self.knowledge.functions[function].works_on() {
                all.extend(agents.clone().map(|by| (function, subject.clone(), by)));
            }
        }
        let (first, subject, other) = self.rarest_change(&all)?;
        let owner = self.other_than(other);
        let making = subject.making();
        all.retain(|it| it.0 != first && it.1 == subject && it.2 == other);
        let mut plan = vec![first];
        for _ in 0..2 {
            plan.extend(self.rarest_change(&all).map(|it| it.0));
            all.retain(|it| !plan.contains(&it.0));
        }
        plan.sort_by_key(|it| self.knowledge.functions[*it].does(WriteKind::Delete, &subject));
        let made = self
            .write((making, &subject), owner, InputHints::default(), 0)?
            .call;
        self.agree();
        // Taking back one's own may take the other's with it.
        if subject.is_link && self.dice.percent(30) {
            self.write((making, &subject), other, about(made.id), 0);
        }
        let mut has_written = false;
        for function in plan {
            // A call that is refused may have told the owner already.
            let barred = self.knowledge.functions[function]
                .barred
                .values()
                .map(|it| &it.0);
            let barred = Vec::from_iter(barred.filter(|it| it.is_a_plain_value()));
            let odd = (self.dice.pick(&barred)).map(|it| InputHints {
                kept: vec![(*it).clone()],
                ..about(made.id)
            });
            for hints in odd.into_iter().chain([about(made.id)]) {
                has_written |= self
                    .call(function, other, hints, 0)
                    .is_some_and(|it| it.has_written());
            }
        }
        if has_written {
            self.agree();
            self.compare(Some(&made), 4);
        }
        Some(())
    }

    fn rarest_change(&mut self, all: &[(usize, TypeId, usize)]) -> Option<(usize, TypeId, usize)> {
        let weight = |it| {
            (
                it,
                rarity(
                    self.knowledge
                        .changes_by_another
                        .get(it)
                        .copied()
                        .unwrap_or(0),
                ),
            )
        };
        let chosen = self
            .dice
            .weighted(&Vec::from_iter(all.iter().map(weight)))?;
        *self
            .knowledge
            .changes_by_another
            .entry(chosen.clone())
            .or_default() += 1;
        Some(chosen.clone())
    }

    /// Writes that are made apart, or that arrive in another order, and then reads by all.
    pub(super) fn race(&mut self) -> Option<()> {
        let function = self.related(None, |it| it.has_written, 1).pop()?;
        let way = self.dice.below(3);
        self.race_of(function, way)
    }

    /// Has each function meet itself early.
    pub(super) fn first_race(&mut self) -> Option<()> {
        let ways = |it: usize| {
            [0, 1].map(|way| {
                (
                    (it, way),
                    rarity(self.knowledge.functions[it].races[way] / 2 + way),
                )
            })
        };
        let all = Vec::from_iter(
            self.knowledge
                .those(|it| it.has_written)
                .into_iter()
                .flat_map(ways),
        );
        let (function, way) = seldom_done(&mut self.dice, &all)?;
        // One that did not come about may have met only the wrong state.
        let raced = self.race_of(function, way);
        self.knowledge.functions[function].races[way] += if raced.is_some() { 6 } else { 1 };
        raced
    }

    /// The rival makes the same call, or that with new texts and numbers, or else a related one.
    fn race_of(&mut self, function: usize, way: usize) -> Option<()> {
        let first = self.agent_for(&[function]);
        let draft = self.prepare(function, first, InputHints::default(), 0);
        self.catch_up();
        let made = self.make(self.plan_call(function, first, &draft), Some(&draft));
        let made = made.filter(Done::has_written)?.call;
        let second = if way == 0 || self.dice.percent(60) {
            self.other_than(first)
        } else {
            first
        };
        let (rival, hints) = match way {
            0 => (
                function,
                InputHints {
                    kept: draft.picks.clone(),
                    ..InputHints::default()
                },
            ),
            1 => {
                let is_content = |it: &Term| it.as_literal().is_some();
                let kept = draft.without(|it| it.term.as_ref().is_some_and(is_content));
                (
                    function,
                    InputHints {
                        kept,
                        ..InputHints::default()
                    },
                )
            }
            _ => (
                self.related(Some(made.function), |it| it.has_written, 1)
                    .pop()?,
                about(made.id),
            ),
        };
        let rival = self
            .call(rival, second, hints, 0)
            .filter(Done::has_written)?
            .call;
        if second == first {
            let (from, to, only) = (first, self.other_than(first), vec![rival.id]);
            self.deliver(from, to, only);
        }
        self.agree();
        self.compare(Some(&made), 4);
        Some(())
    }

    pub(super) fn delivery(&mut self) -> Option<()> {
        let (call, from) = *self.dice.pick(&self.undelivered)?;
        let to = self.other_than(from);
        match self.dice.below(3) {
            0 => _ = self.network(AwaitAgreement),
            1 => self.deliver(from, to, Vec::new()),
            _ => self.deliver(from, to, vec![call]),
        }
        // The receiver may now hold a link whose target it lacks.
        for read in self.related(
            self.last_write.as_ref().map(|it| it.function),
            FunctionProfile::is_a_read,
            2,
        ) {
            self.call(read, to, about(call), 0);
        }
        Some(())
    }

    fn deliver(&mut self, from: usize, to: usize, only: Vec<usize>) {
        if self.is_parted {
            self.network(Heal);
        }
        let [from, to] = [from, to].map(|it| self.explored.agents[it].clone());
        let only = Some(only).filter(|it| !it.is_empty());
        self.network(Deliver { from, to, only });
    }

    /// Has every agent make some reads. They must agree first.
    pub(super) fn compare(&mut self, after: Option<&PlannedCall>, count: usize) {
        let is_shared = |it: &FunctionProfile| it.is_a_read() && it.has_told && !it.is_personal();
        let count = if self.explored.agents.len() > 1 {
            count
        } else {
            0
        };
        for function in self.related(after.map(|it| it.function), is_shared, count) {
            if is_named_as_personal(&self.explored.functions[function].name) {
                self.knowledge.functions[function].set_personal();
                continue;
            }
            let hints = InputHints {
                about: after.map(|it| it.id),
                is_public: true,
                ..InputHints::default()
            };
            let by = after.map_or(0, |it| it.by);
            let draft = self.draft(function, by, &hints);
            let call = PlannedCall {
                is_compared: true,
                ..self.plan_call(function, by, &draft)
            };
            self.make(call, Some(&draft));
        }
    }
}
