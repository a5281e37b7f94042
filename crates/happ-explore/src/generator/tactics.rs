//! The runs of steps from which a case is made. Each but the first gives one check its chance.

use std::time::Instant;

use happ_cases::steps::Partition;

use super::choosing::seldom_done;
use super::prerequisites::about;
use super::state::{Generator, Played};
use crate::input::InputHints;
use crate::knowledge::{FunctionProfile, rarity};
use crate::planned_step::PlannedStep;

#[derive(Clone, Copy)]
enum Tactic {
    Call,
    Reach,
    Lifecycle,
    Sweep,
    UpdateAroundRule,
    ChangeByAnother,
    FirstRace,
    Race,
    Delivery,
    Partition,
}

/// How many of the tactics, from the first, need no second agent.
const ALONE: usize = 5;
const TACTICS: [(Tactic, usize); 10] = [
    (Tactic::Call, 45),
    (Tactic::Reach, 100),
    (Tactic::Lifecycle, 10),
    (Tactic::Sweep, 90),
    (Tactic::UpdateAroundRule, 40),
    (Tactic::ChangeByAnother, 12),
    (Tactic::FirstRace, 18),
    (Tactic::Race, 3),
    (Tactic::Delivery, 3),
    (Tactic::Partition, 2),
];

impl Generator<'_> {
    /// A tactic that has begun is finished, so a case may have a few more steps. Half of the cases
    /// have far fewer, since some faults show only while there is little data.
    pub(crate) fn run(mut self, steps: usize) -> Played {
        let steps = if self.dice.percent(50) {
            steps / 4
        } else {
            steps
        };
        let opening = self.dice.pick(&self.knowledge.openings).cloned();
        for planned in opening
            .filter(|_| self.dice.percent(15))
            .unwrap_or_default()
        {
            match planned {
                PlannedStep::Call(call) => drop(self.make(call, None)),
                PlannedStep::Other(step) => self.network(step),
            }
        }
        self.texts_made = 5 * self.played.plan.len();
        let tactics = &TACTICS[..if self.explored.agents.len() > 1 {
            TACTICS.len()
        } else {
            ALONE
        }];
        let least = self.played.plan.len() + 1;
        while !self.is_over && !self.knowledge.those(|_| true).is_empty() {
            let is_late = self.deadline.is_some_and(|it| Instant::now() >= it);
            let count = self.played.plan.len();
            if count >= least && (is_late || count >= steps) {
                break;
            }
            let lives_alone = count == 0 && self.dice.percent(20);
            let tactic = self.dice.weighted(tactics).filter(|_| !lives_alone);
            match tactic.unwrap_or(Tactic::Lifecycle) {
                Tactic::Call => self.any_call(),
                Tactic::UpdateAroundRule => self.update_around_rule(),
                Tactic::Sweep => self.sweep(),
                Tactic::Reach => self.reach(),
                Tactic::Lifecycle => self.lifecycle(),
                Tactic::ChangeByAnother => self.change_by_another(),
                Tactic::FirstRace => self.first_race(),
                Tactic::Race => self.race(),
                Tactic::Delivery => self.delivery(),
                Tactic::Partition => self.partition(),
            };
        }
        // A delivery costs more than the writes that it carries.
        let has_invariants =
            !self.explored.app().invariants.is_empty() || !self.explored.context.rules.is_empty();
        if has_invariants || self.has_news || self.dice.percent(25) {
            self.agree();
            self.compare(self.last_write.clone().as_ref(), 3);
        }
        self.played
    }

    /// A plain call of a function that has yet to get anywhere. After a few, it is left to chance.
    fn reach(&mut self) -> Option<()> {
        let functions = self.knowledge.those(|it| !it.has_written && !it.has_told);
        let weight = |it: usize| {
            let profile = &self.knowledge.functions[it];
            (
                it,
                rarity(((profile.misses + profile.successes) / 3) as usize),
            )
        };
        let weights = Vec::from_iter(functions.into_iter().map(weight));
        let function = seldom_done(&mut self.dice, &weights)?;
        let by = self.agent_for(&[function]);
        let draft = self.prepare(function, by, InputHints::default(), 0);
        if draft.is_a_guess() && self.dice.percent(90) {
            return None;
        }
        self.make(self.plan_call(function, by, &draft), Some(&draft))
            .map(drop)
    }

    fn any_call(&mut self) -> Option<()> {
        let weights =
            Vec::from_iter((0..).zip(self.knowledge.functions.iter().map(FunctionProfile::weight)));
        let function = self.dice.weighted(&weights)?;
        let follows = self.last_write.clone().filter(|_| self.dice.percent(35));
        let (by, mut hints) = match follows {
            Some(last) if self.dice.percent(70) => (last.by, about(last.id)),
            Some(last) => (self.any_agent(), about(last.id)),
            None => (self.agent_for(&[function]), InputHints::default()),
        };
        let profile = &self.knowledge.functions[function];
        let chance = match (profile.successes, profile.untried) {
            (0, _) => 15,
            (_, 0) => 40,
            _ => 80,
        };
        if self.dice.percent(chance) {
            hints = self.made_odd(function, by, hints, |_| true);
        }
        let draft = self.prepare(function, by, hints, 0);
        // Another function may yet give what it needs.
        if draft.is_a_guess() && self.dice.percent(80) {
            return None;
        }
        let done = self.make(self.plan_call(function, by, &draft), Some(&draft))?;
        if done.has_written() {
            // What was stored may be more than a reader, or a later write, can take.
            let count = if draft.is_odd() || done.is_new { 3 } else { 2 };
            for read in self.related(Some(done.call.function), FunctionProfile::is_a_read, count) {
                self.call(read, by, about(done.call.id), 0);
            }
            if self.dice.percent(15) {
                self.make(self.plan_call(function, by, &draft), None);
            } else if self.dice.percent(20) {
                let writer = self
                    .related(Some(done.call.function), |it| it.has_written, 1)
                    .pop()?;
                self.call(writer, by, about(done.call.id), 0);
            }
        }
        Some(())
    }

    /// Cuts one agent off, or some, for a few calls.
    fn partition(&mut self) -> Option<()> {
        let (count, first) = (self.explored.agents.len(), self.any_agent());
        let size = 1 + self.dice.below(count - 1);
        let (near, far) = (0..count).partition(|it| (it + count - first) % count < size);
        let named = |group: Vec<usize>| {
            group
                .iter()
                .map(|it| self.explored.agents[*it].clone())
                .collect()
        };
        self.network(Partition([near, far].map(named).into()));
        (0..3).for_each(|_| _ = self.any_call());
        Some(())
    }
}
