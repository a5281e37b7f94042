//! Generated cases: planned from a seed, predicted by the model, played, and shrunk if they fail.

mod catalog;
mod explain;
mod fixture;
mod generate;
mod lanes;
mod literals;
mod moves;
mod predict;
mod reached;
mod report;
mod run;
mod sample;
mod saved;
mod setup;
mod shrink;
mod symptoms;
mod tally;
mod value_rule;

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;

use generate::CaseSettings;
use holon_cases::bootstrap::Bootstrap;
use holon_cases::play::StepExecutor;
pub use moves::Move;
pub use reached::Reached;
pub use report::{Counterexample, ExplorationReport, ExploreError};
pub use sample::sample_schema;

/// Generates cases from the schemas of a [`Bootstrap`], plays them, and tells each distinct failure.
#[derive(Clone)]
#[must_use = "an exploration does nothing until it is run"]
pub struct Exploration {
    bootstrap: Bootstrap,
    settings: CaseSettings,
    agents: usize,
    cases: u64,
    most_failures: usize,
    threads: usize,
    is_differential: bool,
    failures: Option<PathBuf>,
    on_progress: Arc<dyn Fn(u64) + Send + Sync>,
}

impl Exploration {
    /// 1,000 cases of 40 steps and one agent from seed 0, on every core.
    pub fn new(bootstrap: Bootstrap) -> Self {
        Self {
            bootstrap,
            settings: CaseSettings {
                seed: 0,
                steps: 40,
                weights: Move::WEIGHTS.into(),
                invariants: Vec::new(),
                agents: Vec::new(),
            },
            agents: 1,
            cases: 1000,
            most_failures: 10,
            threads: std::thread::available_parallelism().map_or(1, NonZero::get),
            is_differential: false,
            failures: None,
            on_progress: Arc::new(|_| ()),
        }
    }

    /// Decides the cases. With the same schemas and settings they are the same on every machine.
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.seed = seed;
        self
    }

    /// Plays this many cases.
    pub fn cases(mut self, cases: u64) -> Self {
        self.cases = cases;
        self
    }

    /// Gives each case about this many statements, from 3 to 1,000. A move that has begun is
    /// finished, so a case may have a few more.
    pub fn steps(mut self, steps: usize) -> Self {
        self.settings.steps = steps;
        self
    }

    /// Lets this many agents act in each case, from 1 to 32. Several need the conductor lane, and
    /// have the names of a [`Bootstrap::network`], or else `alice`, `bob` and so on.
    pub fn agents(mut self, agents: usize) -> Self {
        self.agents = agents;
        self
    }

    /// Stops once it has this many distinct failures. The default is 10.
    pub fn stop_after(mut self, failures: usize) -> Self {
        self.most_failures = failures;
        self
    }

    /// Plays this many cases at once. The result does not depend on it.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    /// Makes a move more or less frequent. The default weights are from 1 to 22; 0 leaves it out.
    pub fn weight(mut self, kind: Move, weight: u16) -> Self {
        self.settings.weights.insert(kind, weight);
        self
    }

    /// Runs `check` after each commit, load and delete, as a custom step of this name.
    pub fn invariant(
        mut self,
        name: impl Into<String>,
        check: impl StepExecutor + 'static,
    ) -> Self {
        let name = name.into();
        self.bootstrap = self.bootstrap.with_step(&name, check);
        self.settings.invariants.retain(|other| *other != name);
        self.settings.invariants.push(name);
        self
    }

    /// Plays each case on the memory lane and on a leased conductor, which must agree.
    pub fn differential(mut self) -> Self {
        self.is_differential = true;
        self
    }

    /// Saves each distinct failure as a case file in this folder, and first replays those that are there.
    pub fn failures_in(mut self, folder: impl Into<PathBuf>) -> Self {
        self.failures = Some(folder.into());
        self
    }

    /// Tells `observer` how many generated cases have passed, each time that one does.
    pub fn on_progress(mut self, observer: impl Fn(u64) + Send + Sync + 'static) -> Self {
        self.on_progress = Arc::new(observer);
        self
    }
}
