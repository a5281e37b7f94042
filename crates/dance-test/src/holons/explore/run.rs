//! Runs an exploration: saved failures first, then generated cases on every thread.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use parking_lot::Mutex;

use super::catalog::Catalog;
use super::fixture::write_fixture;
use super::generate::generate;
use super::judge::Judge;
use super::predict::Plan;
use super::{
    Counterexample, Exploration, ExplorationReport, ExploreError, Reached, sample_schema, saved,
};
use crate::engine::Lane;
use crate::engine::explore::shrink;
use crate::engine::report::CaseReport;
use crate::holons::bootstrap::{Bootstrap, init_test_runtime};
use crate::holons::language::init_fixture_context;

const MOST_THREADS: usize = 1024;

/// The schemas that cases are made from.
struct Ground {
    bootstrap: Bootstrap,
    catalog: Catalog,
    has_sample: bool,
}

/// Results, added up in the order of the cases, whichever thread is ahead.
#[derive(Default)]
struct Tally {
    passed: u64,
    reached: Reached,
    waiting: BTreeMap<u64, Reached>,
    failures: BTreeMap<u64, CaseReport>,
}

impl Exploration {
    /// Replays the saved failures, then plays generated cases until one fails or all have passed.
    pub fn run(&self) -> Result<ExplorationReport, ExploreError> {
        let ground = self.ground()?;
        let judge = self.judge(&ground.bootstrap)?;
        let (replayed, mut counterexample) = match &self.failures {
            Some(folder) => saved::replay(folder, &judge)?,
            None => (0, None),
        };
        let started = Instant::now();
        let mut tally = match counterexample {
            None => self.play_all(&ground.catalog, &judge),
            Some(_) => Tally::default(),
        };
        let elapsed = started.elapsed();
        if let Some((number, report)) = tally.failures.pop_first() {
            counterexample = Some(self.explain(&ground, &judge, number, report));
        }
        Ok(ExplorationReport {
            seed: self.recipe.seed,
            replayed,
            types: Vec::from_iter(ground.catalog.shapes.values().map(|it| it.key.clone())),
            left_out: ground.catalog.left_out,
            passed: tally.passed,
            reached: tally.reached,
            elapsed,
            threads: self.threads,
            counterexample,
        })
    }

    /// The Rust source of case `number`, counted from 1. Nothing is played.
    pub fn fixture(&self, number: u64) -> Result<String, ExploreError> {
        let mut plan = generate(&self.ground()?.catalog, &self.recipe, number);
        Ok(write_fixture(&mut plan.script))
    }

    fn check(&self) -> Result<(), ExploreError> {
        let fault = if self.cases == 0 {
            "an exploration needs at least one case".to_owned()
        } else if !(3..=1000).contains(&self.recipe.steps) {
            format!(
                "a generated case has from 3 to 1000 steps, not {}",
                self.recipe.steps
            )
        } else if !(1..=MOST_THREADS).contains(&self.threads) {
            format!(
                "an exploration has from 1 to {MOST_THREADS} threads, not {}",
                self.threads
            )
        } else if self.recipe.weights.values().all(|weight| *weight == 0) {
            "every move has the weight 0, so no case would do anything".to_owned()
        } else {
            return Ok(());
        };
        Err(ExploreError::Settings(fault))
    }

    /// The packages' types. With no package, the sample's if it loads on this Core, or else Core's.
    fn ground(&self) -> Result<Ground, ExploreError> {
        self.check()?;
        let read = |bootstrap: Bootstrap, has_sample, with_core_types| {
            let prepared = bootstrap.venue.prepare()?;
            let first = if with_core_types {
                0
            } else {
                1 + prepared.core_size()
            };
            let catalog = Catalog::read(prepared.model(), first);
            Ok::<_, ExploreError>(Ground {
                bootstrap,
                catalog,
                has_sample,
            })
        };
        let own = read(self.bootstrap.clone().pinned()?, false, false)?;
        if !own.catalog.concrete.is_empty() {
            return Ok(own);
        }
        if !own.bootstrap.venue.packages.is_empty() {
            let left_out = own.catalog.left_out.iter();
            let reasons: String = left_out
                .map(|(key, why)| format!("\n  {key}: {why}"))
                .collect();
            let fault = format!("the packages have no type that a case can give a holon{reasons}");
            return Err(ExploreError::Settings(fault));
        }
        let with_sample = own.bootstrap.clone().with_package_files(sample_schema());
        let mut trial = Bootstrap::in_memory();
        (trial.venue.core, trial.venue.packages) = (
            with_sample.venue.core.clone(),
            with_sample.venue.packages.clone(),
        );
        match init_test_runtime(&trial) {
            Ok(_) => read(with_sample, true, false),
            Err(_) => read(own.bootstrap, false, true),
        }
    }

    fn judge(&self, bootstrap: &Bootstrap) -> Result<Judge, ExploreError> {
        let on = |lane| bootstrap.clone().on_lane(lane).with_graph();
        let judge = match self.is_differential {
            true => Judge {
                first: on(Lane::Memory),
                second: Some(on(Lane::Conductor)),
            },
            false => Judge {
                first: bootstrap.clone(),
                second: None,
            },
        };
        // A space that cannot start is no fault of any case.
        for lane in [&judge.first].into_iter().chain(&judge.second) {
            init_test_runtime(lane)?;
        }
        Ok(judge)
    }

    fn play_all(&self, catalog: &Catalog, judge: &Judge) -> Tally {
        let (next, last) = (AtomicU64::new(1), AtomicU64::new(self.cases));
        let tally = Mutex::new(Tally::default());
        let work = || {
            loop {
                let number = next.fetch_add(1, Ordering::Relaxed);
                if number > last.load(Ordering::Relaxed) {
                    return;
                }
                let plan = generate(catalog, &self.recipe, number);
                let fault = judge.fault(plan.case);
                let tally = &mut *tally.lock();
                if let Some(report) = fault {
                    // Earlier cases play on, so the failure that is reported is always the first.
                    last.fetch_min(number, Ordering::Relaxed);
                    tally.failures.insert(number, report);
                    continue;
                }
                tally.waiting.insert(number, plan.reached);
                while let Some(reached) = tally.waiting.remove(&(tally.passed + 1)) {
                    tally.passed += 1;
                    tally.reached.absorb(reached);
                    (self.on_progress)(tally.passed);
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
        tally.into_inner()
    }

    /// Shrinks, prints and saves the case that failed with `report`.
    fn explain(
        &self,
        ground: &Ground,
        judge: &Judge,
        number: u64,
        report: CaseReport,
    ) -> Counterexample {
        let plan = generate(&ground.catalog, &self.recipe, number);
        let before = plan.script.statements.len();
        let fails = |plan: &Plan| judge.fault(plan.case.clone()).is_some();
        let (Plan { mut script, .. }, is_minimal) = shrink(&ground.catalog, plan, &fails);
        let fixture = write_fixture(&mut script);
        let statements = script.statements.len();
        let mut notes = vec![format!("shrunk from {before} statements to {statements}")];
        if !is_minimal {
            notes.push("shrinking ran out of time, so a smaller case may fail too".to_owned());
        }
        let report = judge
            .fault(script.compile(&init_fixture_context()).map_err(Into::into))
            .unwrap_or_else(|| {
                notes
                    .push("it does not fail every time; the failure shown is the first".to_owned());
                report
            });
        if ground.has_sample {
            script.description = "It needs dance_test::sample_schema().".to_owned();
            notes.push(
                "its Bootstrap needs .with_package_files(dance_test::sample_schema())".to_owned(),
            );
        }
        let mut file = None;
        match self
            .failures
            .as_ref()
            .map(|it| saved::save(it, &script, self.recipe.seed, number))
        {
            Some(Ok(path)) => {
                notes.push(format!(
                    "saved as {}, which is replayed first from now on",
                    path.display()
                ));
                file = Some(path);
            }
            Some(Err(why)) => notes.push(why),
            None => {}
        }
        Counterexample {
            report: report.without_rerun(),
            fixture: Some(fixture),
            statements,
            file,
            notes,
        }
    }
}
