//! The events of a case.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::timeline::Timeline;
use super::{CoreUsed, Failure, HolonGraph, StepReport, StepStatus, Verdict};
use crate::engine::Lane;

/// Something that happened to a case. Every report is made from these.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub enum CaseEvent {
    /// Always the first event.
    #[non_exhaustive]
    Planned {
        /// The case's name.
        name: String,
        /// What it shows.
        description: String,
        /// Where it is to run.
        lane: Option<Lane>,
        /// Its steps, none of them run.
        steps: Vec<StepReport>,
        /// The Core Schema that it is to run on.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        core: Option<CoreUsed>,
    },
    /// The space is provisioned, and the case's deadline starts.
    #[non_exhaustive]
    SpaceReady {},
    /// A step begins.
    #[non_exhaustive]
    StepStarted {
        /// Which, from 1.
        number: usize,
    },
    /// A step ends.
    #[non_exhaustive]
    StepEnded {
        /// Which, from 1.
        number: usize,
        /// How.
        status: StepStatus,
        /// How long it took.
        elapsed: Duration,
        /// How many zome calls it made.
        zome_calls: u64,
    },
    /// The case logged a line.
    #[non_exhaustive]
    Logged {
        /// The line.
        line: String,
    },
    /// The case cannot go on.
    #[non_exhaustive]
    Failed {
        /// Why.
        failure: Failure,
    },
    /// The space was read after the last step played.
    #[non_exhaustive]
    GraphRead {
        /// What it held.
        graph: HolonGraph,
    },
    /// Always the last event.
    #[non_exhaustive]
    Finished {
        /// How the case ended.
        verdict: Verdict,
        /// Why it was not played.
        reason: Option<String>,
        /// How long it took.
        elapsed: Duration,
    },
    /// A case that is not planned beforehand has come to another step.
    #[non_exhaustive]
    StepAdded {
        /// The step, not yet run.
        step: StepReport,
    },
    /// The agents of a hApp did something.
    #[non_exhaustive]
    Happened {
        /// What they did since the last such event.
        timeline: Timeline,
    },
    /// The case does something that is legal, but almost surely a slip.
    #[non_exhaustive]
    Warned {
        /// What, and where.
        warning: Failure,
    },
}
