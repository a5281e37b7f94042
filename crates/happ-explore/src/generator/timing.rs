//! The tactics that move the clock, and that make calls at once.

use std::time::Duration;

use happ_cases::steps::AdvanceTime;
use sweet_stage::CallError;

use super::prerequisites::about;
use super::state::Generator;
use crate::input::InputHints;
use crate::knowledge::FunctionProfile;
use crate::planned_step::{PlannedCall, PlannedStep};

pub(super) const HOUR: u64 = 3600;
pub(super) const DAY: u64 = 24 * HOUR;
/// In seconds. None is more than sixty times the one before it.
const LADDER: [u64; 6] = [2, 60, HOUR, DAY, 31 * DAY, 366 * DAY];
/// After a move in which the clock has run so many functions, a longer one would take too long.
const MOST_RUNS: usize = 2;

impl Generator<'_> {
    /// Gives how many scheduled functions ran.
    pub(super) fn advance(&mut self, seconds: u64) -> Option<usize> {
        let runs = self
            .network(AdvanceTime(Duration::from_secs(seconds)))?
            .scheduled_runs;
        if self.take_probes(None) {
            self.novelties.push(self.played.plan.len() - 1);
        }
        Some(runs)
    }

    /// Moves the clock by up to a year, in steps if that may run many functions.
    pub(super) fn climb(&mut self) -> Option<()> {
        let reach = 3 + self.dice.below(LADDER.len() - 2);
        let first = if self.knowledge.has_schedules {
            0
        } else {
            reach - 1
        };
        for seconds in &LADDER[first..reach] {
            if self.advance(*seconds)? > MOST_RUNS {
                break;
            }
        }
        Some(())
    }

    /// Writes something, lets time pass, and calls what concerns it.
    pub(super) fn let_time_pass(&mut self) -> Option<()> {
        let writers = self.knowledge.those(|it| it.has_written);
        let (function, _) = self.seldom_used(writers.into_iter().map(|it| ("time", it, 0)))?;
        let by = self.agent_for(&[function]);
        let made = self.call(function, by, InputHints::default(), 0)?.call;
        self.climb()?;
        let reads = self.related(Some(function), FunctionProfile::is_a_read, 3);
        for function in
            reads
                .into_iter()
                .chain(self.related(Some(function), |it| it.has_written, 1))
        {
            self.call(function, by, about(made.id), 0);
        }
        Some(())
    }

    /// Two calls of one function at once, and then the second alone if they have collided.
    pub(super) fn call_twice_at_once(&mut self) -> Option<()> {
        let writers = self.knowledge.those(|it| it.has_written && !it.collides);
        // Only in these is a collision a finding, so each has its turn before the rest.
        let is_due = |it: &usize| {
            self.knowledge.functions[*it].is_relaxed
                && !self.knowledge.uses.contains_key(&("at once", *it, 0))
        };
        let writers = writers
            .iter()
            .copied()
            .find(is_due)
            .map_or(writers.clone(), |it| vec![it]);
        let (function, _) = self.seldom_used(writers.into_iter().map(|it| ("at once", it, 0)))?;
        let by = self.agent_for(&[function]);
        let calls = [(); 2].map(|()| self.prepare(function, by, InputHints::default(), 0).input);
        let calls = calls.map(|it| self.plan_with(function, by, it));
        let second: PlannedCall = calls[1].clone();
        let answer = self.play_aside(PlannedStep::AtOnce(calls.into()), &second)?;
        if answer.error == Some(CallError::HeadMoved) {
            match answer.observed.is_relaxed {
                true => _ = self.again(&second),
                false => self.knowledge.functions[function].collides = true,
            }
        }
        self.agree();
        Some(())
    }
}
