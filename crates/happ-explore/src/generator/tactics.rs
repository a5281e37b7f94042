//! The runs of steps from which a case is made. Most give one check its chance.

use std::time::Instant;

use happ_cases::steps::Partition;

use super::choosing::seldom_done;
use super::prerequisites::about;
use super::state::{Generator, Played};
use crate::input::InputHints;
use crate::knowledge::{FunctionProfile, rarity};

type Tactic = fn(&mut Generator<'_>) -> Option<()>;

/// Each with its weight. Most make way for others once they have little more to find.
const ALONE: [(Tactic, usize); 5] = [
    (|it| it.any_call(), 45),
    (|it| it.reach(), 100),
    (|it| it.lifecycle(), 10),
    (|it| it.sweep(), 90),
    (|it| it.update_around_rule(), 40),
];
const WITH_PEERS: [(Tactic, usize); 5] = [
    (|it| it.change_by_another(), 12),
    (|it| it.first_race(), 18),
    (|it| it.race(), 3),
    (|it| it.delivery(), 3),
    (|it| it.partition(), 2),
];
/// These need a case in which little else has happened, so they come first in theirs.
const LAWS: [(Tactic, usize); 11] = [
    (|it| it.lifecycle(), 12),
    (|it| it.update_again_and_again(), 10),
    (|it| it.add_and_remove(), 10),
    (|it| it.add_twice(), 12),
    (|it| it.set_twice(), 10),
    (|it| it.look_up(), 10),
    (|it| it.page_through(), 15),
    (|it| it.watch_costs(), 6),
    (|it| it.watch_order(), 10),
    (|it| it.let_time_pass(), 6),
    (|it| it.call_twice_at_once(), 4),
];
const FORGERIES: [(Tactic, usize); 3] = [
    (|it| it.try_permissions(), 70),
    (|it| it.refusal_by_the_function(), 10),
    (|it| it.usurp(), 8),
];

const INTRUSIONS: [(Tactic, usize); 2] =
    [(|it| it.knock(), 10), (|it| it.call_an_open_function(), 15)];
/// How many tactics are asked whether they have something to do, before a case goes without.
const ASKED: usize = 6;

impl Generator<'_> {
    /// The case of this number. A tactic that has begun is finished, so it may have a few more steps.
    pub(crate) fn run(mut self, number: u64, steps: usize) -> Played {
        self.uses_examples = number.is_multiple_of(2);
        let has_peers = self.explored.agents.len() > 1;
        // A forgery meets only the integrity zomes, so it cannot tell two builds of one network apart.
        let may_forge = has_peers && self.explored.old.as_ref().is_none_or(|it| !it.can_upgrade);
        if self.begin_rarely(number).is_none() {
            let forgeries = if may_forge { &FORGERIES[..] } else { &[] };
            let firsts = [
                &LAWS[..],
                forgeries,
                if has_peers { &INTRUSIONS } else { &[] },
            ]
            .concat();
            let tactics = match self.dice.below(10) {
                0 => vec![((|it| it.build_on_an_opening()) as Tactic, 1)],
                1..=4 if self.explored.old.is_some() => vec![((|it| it.tour()) as Tactic, 1)],
                6 | 7 if self.explored.old.is_some() => firsts,
                1..=5 => firsts,
                _ => Vec::new(),
            };
            self.keeps_to_itself = tactics.len() > 1 && self.dice.percent(70);
            for _ in 0..ASKED {
                if let Some(tactic) = self
                    .dice
                    .weighted(&tactics)
                    .filter(|_| self.played.plan.is_empty())
                {
                    tactic(&mut self);
                }
            }
        }
        self.keeps_to_itself = false;
        // Half of the cases have far fewer steps, since some faults show only while there is little data.
        let is_short =
            self.cloned_role.is_none() && (!self.played.plan.is_empty() || self.dice.percent(50));
        self.go_on(
            if is_short { steps / 4 } else { steps },
            may_forge && self.cloned_role.is_none(),
        );
        if self.has_scheduled
            && (self.seldom_used([("schedule", 0, 0)]).is_some() || self.dice.percent(10))
        {
            self.climb();
            self.agree();
        }
        if self.explored.old.is_some() {
            self.read_back();
        }
        self.finish()
    }

    /// A case in which every write is honest, and every call is to its caller's own cell.
    pub(crate) fn run_plainly(mut self, steps: usize) -> Played {
        self.uses_examples = true;
        self.go_on(steps, false);
        self.finish()
    }

    fn go_on(&mut self, steps: usize, may_cheat: bool) {
        let tactics = [
            &ALONE[..],
            if self.explored.agents.len() > 1 {
                &WITH_PEERS
            } else {
                &[]
            },
        ]
        .concat();
        loop {
            if may_cheat {
                self.follow_leads();
            }
            let (count, is_late) = (
                self.played.plan.len(),
                self.deadline.is_some_and(|it| Instant::now() >= it),
            );
            let has_enough = count > 0 && (is_late || count >= steps);
            let tactic = self
                .dice
                .weighted(&tactics)
                .filter(|_| !self.knowledge.those(|_| true).is_empty());
            match tactic.filter(|_| !self.is_over && !has_enough) {
                Some(tactic) => _ = tactic(self),
                None => break,
            }
        }
        // A delivery costs more than the writes that it carries.
        let has_invariants =
            !self.explored.app().invariants.is_empty() || !self.explored.context.rules.is_empty();
        if has_invariants || self.has_news || self.last_write.is_none() || self.dice.percent(12) {
            self.agree();
            self.compare(self.last_write.clone().as_ref(), 3);
        }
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
