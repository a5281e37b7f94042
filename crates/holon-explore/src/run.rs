//! Runs an exploration: saved failures first, then generated cases on every thread.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use parking_lot::Mutex;

use crate::explain::shrunk;
use crate::fixture::write_fixture;
use crate::generate::generate;
use crate::lanes::{Fault, Lanes};
use crate::report::Halt;
use crate::setup::Setup;
use crate::tally::Tally;
use crate::{Exploration, ExplorationReport, ExploreError, Reached, saved};

/// Cases that play at once, up to the next new failure.
struct Round<'a> {
    tally: &'a mut Tally,
    /// The results of cases that ended before an earlier one did.
    waiting: BTreeMap<u64, Result<Reached, Fault>>,
    new_fault: Option<Fault>,
}

impl Exploration {
    /// Replays the saved failures, then plays generated cases. It goes on after a failure, and
    /// shrinks each distinct one.
    pub fn run(&self) -> Result<ExplorationReport, ExploreError> {
        let setup = self.setup()?;
        let lanes = self.lanes(&setup)?;
        let mut tally = Tally::default();
        if let Some(folder) = &self.failures {
            saved::replay(folder, &lanes, &mut tally, self.most_failures)?;
        }
        let started = Instant::now();
        while tally.halt.is_none()
            && let Some(fault) = self.play_on(&setup, &lanes, &mut tally)
        {
            // One case may meet several faults, of which shrinking keeps one at a time.
            while tally.halt != Some(Halt::Enough)
                && let Some(symptom) = tally.new_symptom(&fault)
            {
                let shrunk = shrunk(&setup, &lanes, tally.played, &fault, symptom);
                if !tally.absorbs(&shrunk.fault) {
                    let symptoms = shrunk.fault.symptoms.clone();
                    tally.keep(self.explain(&setup, shrunk), symptoms, self.most_failures);
                }
            }
        }
        Ok(ExplorationReport {
            seed: self.settings.seed,
            core: setup.bootstrap.core_summary(),
            types_from: setup.types_from,
            types: Vec::from_iter(setup.catalog.shapes.values().map(|it| it.key.clone())),
            left_out: setup.catalog.left_out,
            counterexamples: tally.take_counterexamples(),
            replayed: tally.replayed,
            unplayable: tally.unplayable,
            passed_first: tally.passed_first,
            passed_in_all: tally.passed,
            played: tally.played,
            failed: tally.played - tally.passed + tally.unmended,
            halt: tally.halt.filter(|_| tally.played < self.cases),
            reached: tally.reached,
            elapsed: started.elapsed(),
            threads: self.threads,
        })
    }

    /// The Rust source of case `number`, counted from 1. Nothing is played.
    pub fn fixture(&self, number: u64) -> Result<String, ExploreError> {
        let setup = self.setup()?;
        let mut plan = generate(&setup.catalog, &setup.settings, number);
        Ok(write_fixture(&mut plan.script))
    }

    /// Plays the next cases until one fails in a new way, which is then the last that `tally` has
    /// counted. What other threads played beyond it is dropped, so no result depends on them.
    fn play_on(&self, setup: &Setup, lanes: &Lanes, tally: &mut Tally) -> Option<Fault> {
        let (next, last) = (AtomicU64::new(tally.played + 1), AtomicU64::new(self.cases));
        let round = Mutex::new(Round {
            tally,
            waiting: BTreeMap::new(),
            new_fault: None,
        });
        let work = || {
            loop {
                let number = next.fetch_add(1, Ordering::Relaxed);
                if number > last.load(Ordering::Relaxed) {
                    return;
                }
                let plan = generate(&setup.catalog, &setup.settings, number);
                let result = lanes.fault(&plan.case).map_or(Ok(plan.reached), Err);
                let round = &mut *round.lock();
                let ends_it =
                    |it: &Fault| it.has_timed_out() || round.tally.new_symptom(it).is_some();
                let is_last = result.as_ref().is_err_and(ends_it);
                round.waiting.insert(number, result);
                round.count(&*self.on_progress);
                if is_last || round.is_over() {
                    last.fetch_min(number, Ordering::Relaxed);
                }
            }
        };
        std::thread::scope(|scope| {
            for _ in 1..self.threads {
                // Should a thread not start, the others take its share.
                let _ = std::thread::Builder::new().spawn_scoped(scope, work);
            }
            work();
        });
        round.into_inner().new_fault
    }
}

impl Round<'_> {
    fn is_over(&self) -> bool {
        self.new_fault.is_some() || self.tally.halt.is_some()
    }

    /// Counts the results whose turn has come.
    fn count(&mut self, on_progress: &dyn Fn(u64)) {
        while !self.is_over()
            && let Some(result) = self.waiting.remove(&(self.tally.played + 1))
        {
            match result {
                Ok(reached) => {
                    self.tally.note_pass(reached);
                    on_progress(self.tally.passed);
                }
                Err(fault) => {
                    self.tally.note_fault(&fault);
                    self.new_fault = self.tally.new_symptom(&fault).is_some().then_some(fault);
                }
            }
        }
    }
}
