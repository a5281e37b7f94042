//! How a case ended, and what became of each step.

use std::time::Duration;

use dance_source::Origin;
use serde::{Deserialize, Serialize};

/// How a case ended. Only `Passed` is a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Verdict {
    /// Every step was played and checked.
    Passed,
    /// A step went otherwise than planned, or the case could not be played.
    Failed,
    /// The author said not to play it.
    Skipped,
    /// It ran past its deadline.
    TimedOut,
    /// It cannot be played on the memory lane.
    NeedsConductor,
}

/// What became of one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StepStatus {
    /// The case ended before it.
    NotRun,
    /// It went as planned.
    Passed,
    /// The case ended in it.
    Failed,
}

/// One step of a case, and what became of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StepReport {
    /// The name of its `DanceTestStep` variant; on a hApp, its word.
    pub kind: String,
    /// What it does.
    pub description: String,
    /// Where the author wrote it.
    pub origin: Origin,
    /// What became of it.
    pub status: StepStatus,
    /// How long it took.
    pub elapsed: Duration,
    /// How many zome calls it made, those of its checks included.
    pub zome_calls: u64,
}
