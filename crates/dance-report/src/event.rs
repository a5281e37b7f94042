//! The events of a case.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::timeline::Timeline;
use crate::{CoreUsed, Failure, HolonGraph, Lane, StepReport, StepStatus, Verdict};

/// Something that happened to a case. Every report is made from these.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum CaseEvent {
    /// Always the first event.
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
    SpaceReady {},
    /// A step begins.
    StepStarted {
        /// Which, from 1.
        number: usize,
    },
    /// A step ends.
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
    Logged {
        /// The line.
        line: String,
    },
    /// The case cannot go on.
    Failed {
        /// Why.
        failure: Failure,
    },
    /// The space was read after the last step played.
    GraphRead {
        /// What it held.
        graph: HolonGraph,
    },
    /// Always the last event.
    Finished {
        /// How the case ended.
        verdict: Verdict,
        /// Why it was not played.
        reason: Option<String>,
        /// How long it took.
        elapsed: Duration,
    },
    /// A case that is not planned beforehand has come to another step.
    StepAdded {
        /// The step, not yet run.
        step: StepReport,
    },
    /// The agents of a hApp did something.
    Happened {
        /// What they did since the last such event.
        timeline: Timeline,
    },
    /// The case does something that is legal, but almost surely a slip.
    Warned {
        /// What, and where.
        warning: Failure,
    },
}
