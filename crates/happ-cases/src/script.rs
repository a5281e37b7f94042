//! A case on a hApp, as plain data.

use std::path::{Path, PathBuf};
use std::time::Duration;

use dance_source::Origin;
use sweet_stage::holochain::prelude::Timestamp;

use crate::steps::{Step, StepKind};
use crate::term::Term;

/// The agent of a case that names none.
pub(crate) const FIRST_AGENT: &str = "alice";

/// A case, with no conductor yet.
#[derive(Clone, Debug)]
pub struct Script {
    /// The case's name.
    pub name: String,
    /// What it shows.
    pub description: String,
    /// Where it begins.
    pub origin: Origin,
    /// Why it is not to be played.
    pub skip_reason: Option<String>,
    /// How long its steps may take in all.
    pub deadline: Option<Duration>,
    /// The build on which it starts, if that is not the one under test, and where the case says so.
    pub happ: Option<(PathBuf, Origin)>,
    /// Their names. There is at least one.
    pub agents: Vec<String>,
    /// The agents that write without validating.
    pub unvalidated: Vec<String>,
    /// The agents that have no hApp until they join.
    pub late: Vec<String>,
    /// By role, the DNA properties that take the place of the hApp's.
    pub properties: Vec<(String, Term)>,
    /// The check, or the invariant, that judges the case. Its calls may then fail.
    pub check: Option<String>,
    /// The checks, invariants and warnings that the case breaks on purpose.
    pub allowed: Vec<(String, Origin)>,
    /// Where its clock starts, if not where the hApp's does.
    pub starts_at: Option<Timestamp>,
    /// What its zomes' `random_bytes` draws from, if not from the hApp's seed.
    pub seed: Option<u64>,
    /// Those of the file's set-up, and then its own.
    pub steps: Vec<Step>,
    /// How many of the steps, from the first, are the file's set-up.
    pub setup: usize,
}

impl Script {
    /// A case for one agent, with no steps yet.
    pub fn new(name: String, origin: Origin) -> Self {
        Self {
            name,
            description: String::new(),
            origin,
            skip_reason: None,
            deadline: None,
            happ: None,
            agents: vec![FIRST_AGENT.to_owned()],
            unvalidated: Vec::new(),
            late: Vec::new(),
            properties: Vec::new(),
            check: None,
            allowed: Vec::new(),
            starts_at: None,
            seed: None,
            steps: Vec::new(),
            setup: 0,
        }
    }

    /// The path of the build on which it starts.
    pub fn build(&self) -> Option<&Path> {
        self.happ.as_ref().map(|it| &*it.0)
    }

    /// Whether any step is of a kind for which `is_it` holds.
    pub fn has_step(&self, is_it: impl Fn(&StepKind) -> bool) -> bool {
        self.steps.iter().any(|it| is_it(&it.kind))
    }
}
