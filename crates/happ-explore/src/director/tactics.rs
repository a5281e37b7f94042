//! The runs of steps from which a case is made. Each but the first gives one check its chance.

use std::time::Instant;

use super::choosing::seldom_done;
use super::state::{Director, Played};
use super::supply::about;
use crate::act::Act;
use crate::draft::Wish;
use crate::lore::{Habits, rarity};

#[derive(Clone, Copy)]
enum Tactic {
    Call,
    Reach,
    Life,
    Sweep,
    Detour,
    Trespass,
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
    (Tactic::Life, 10),
    (Tactic::Sweep, 90),
    (Tactic::Detour, 40),
    (Tactic::Trespass, 12),
    (Tactic::FirstRace, 18),
    (Tactic::Race, 3),
    (Tactic::Delivery, 3),
    (Tactic::Partition, 2),
];

impl Director<'_> {
    /// A tactic that has begun is finished, so a case may have a few more steps. Half of the cases
    /// have far fewer, since some faults show only while there is little data.
    pub(crate) fn run(mut self, steps: usize) -> Played {
        let steps = if self.dice.percent(50) {
            steps / 4
        } else {
            steps
        };
        let opening = self.dice.pick(&self.lore.openings).cloned();
        for act in opening
            .filter(|_| self.dice.percent(15))
            .unwrap_or_default()
        {
            match act {
                Act::Call(turn) => drop(self.make(turn, None)),
                Act::Agree | Act::Deliver { .. } | Act::Partition(_) | Act::Heal => {
                    self.network(act)
                }
            }
        }
        self.coined = 5 * self.played.acts.len();
        let tactics = &TACTICS[..if self.ground.agents.len() > 1 {
            TACTICS.len()
        } else {
            ALONE
        }];
        let least = self.played.acts.len() + 1;
        while !self.is_over && !self.lore.those(|_| true).is_empty() {
            let is_late = self.deadline.is_some_and(|it| Instant::now() >= it);
            let count = self.played.acts.len();
            if count >= least && (is_late || count >= steps) {
                break;
            }
            let lives_alone = count == 0 && self.dice.percent(20);
            let tactic = self.dice.weighted(tactics).filter(|_| !lives_alone);
            match tactic.unwrap_or(Tactic::Life) {
                Tactic::Call => self.any_call(),
                Tactic::Detour => self.detour(),
                Tactic::Sweep => self.sweep(),
                Tactic::Reach => self.reach(),
                Tactic::Life => self.life(),
                Tactic::Trespass => self.trespass(),
                Tactic::FirstRace => self.first_race(),
                Tactic::Race => self.race(),
                Tactic::Delivery => self.delivery(),
                Tactic::Partition => self.partition(),
            };
        }
        // A delivery costs more than the writes that it carries.
        let has_invariants =
            !self.ground.app().invariants.is_empty() || !self.ground.venue.rules.is_empty();
        if has_invariants || self.has_news || self.dice.percent(25) {
            self.agree();
            self.compare(self.last_write.clone().as_ref(), 3);
        }
        self.played
    }

    /// A plain call of a function that has yet to get anywhere. After a few, it is left to chance.
    fn reach(&mut self) -> Option<()> {
        let functions = self.lore.those(|it| !it.has_written && !it.has_told);
        let weight = |it: usize| {
            let habits = &self.lore.functions[it];
            (
                it,
                rarity(((habits.misses + habits.successes) / 3) as usize),
            )
        };
        let weights = Vec::from_iter(functions.into_iter().map(weight));
        let function = seldom_done(&mut self.dice, &weights)?;
        let by = self.agent_for(&[function]);
        let draft = self.prepare(function, by, Wish::default(), 0);
        if draft.is_a_guess() && self.dice.percent(90) {
            return None;
        }
        self.make(self.turn(function, by, &draft), Some(&draft))
            .map(drop)
    }

    fn any_call(&mut self) -> Option<()> {
        let weights = Vec::from_iter((0..).zip(self.lore.functions.iter().map(Habits::weight)));
        let function = self.dice.weighted(&weights)?;
        let follows = self.last_write.clone().filter(|_| self.dice.percent(35));
        let (by, mut wish) = match follows {
            Some(last) if self.dice.percent(70) => (last.by, about(last.id)),
            Some(last) => (self.any_agent(), about(last.id)),
            None => (self.agent_for(&[function]), Wish::default()),
        };
        let habits = &self.lore.functions[function];
        let chance = match (habits.successes, habits.untried) {
            (0, _) => 15,
            (_, 0) => 40,
            _ => 80,
        };
        if self.dice.percent(chance) {
            wish = self.made_odd(function, by, wish, |_| true);
        }
        let draft = self.prepare(function, by, wish, 0);
        // Another function may yet give what it needs.
        if draft.is_a_guess() && self.dice.percent(80) {
            return None;
        }
        let done = self.make(self.turn(function, by, &draft), Some(&draft))?;
        if done.has_written() {
            // What was stored may be more than a reader, or a later write, can take.
            let count = if draft.is_odd() || done.is_new { 3 } else { 2 };
            for read in self.related(Some(done.turn.function), Habits::is_a_read, count) {
                self.call(read, by, about(done.turn.id), 0);
            }
            if self.dice.percent(15) {
                self.make(self.turn(function, by, &draft), None);
            } else if self.dice.percent(20) {
                let writer = self
                    .related(Some(done.turn.function), |it| it.has_written, 1)
                    .pop()?;
                self.call(writer, by, about(done.turn.id), 0);
            }
        }
        Some(())
    }

    /// Cuts one agent off, or some, for a few calls.
    fn partition(&mut self) -> Option<()> {
        let (count, first) = (self.ground.agents.len(), self.any_agent());
        let size = 1 + self.dice.below(count - 1);
        let (near, far) = (0..count).partition(|it| (it + count - first) % count < size);
        self.network(Act::Partition(vec![near, far]));
        (0..3).for_each(|_| _ = self.any_call());
        Some(())
    }
}
