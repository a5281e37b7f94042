//! What each agent of a case did and was given. It is part of the stored JSON report.

use serde::{Deserialize, Serialize};

/// The course of a case on a hApp.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timeline {
    /// The agents' names, in the order of their lanes.
    pub agents: Vec<String>,
    /// What happened, in order.
    pub moments: Vec<Moment>,
    /// All that the zomes did in the step that failed, or in every step if that was asked for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub trace: Vec<TraceLine>,
    /// What matters most of the step that failed. It is empty if the whole trace was asked for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub short_trace: Vec<TraceLine>,
}

/// One run of a function or a callback, or one of its calls to the host.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TraceLine {
    /// From 1.
    pub step: usize,
    /// A line is a part of the nearest one before it that is less deep.
    pub depth: usize,
    /// What was called, with what, and what came of it.
    pub text: String,
}

/// One thing that happened.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Moment {
    /// From 1.
    pub step: usize,
    /// What sort of thing it was.
    pub kind: MomentKind,
    /// Where it happened; nowhere in particular, if it concerns all.
    pub agent: Option<String>,
    /// Whose writes were delivered, or who called another's cell.
    pub from: Option<String>,
    /// What happened, in words.
    pub text: String,
}

/// The sorts of [`Moment`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MomentKind {
    /// A zome function was called.
    Call,
    /// A call returned.
    Result,
    /// An agent wrote to its source chain.
    Write,
    /// An agent received another's writes.
    Delivery,
    /// An agent got a signal.
    Signal,
    /// A call that failed, or a write that a peer refused or could not judge.
    Refusal,
    /// A change in who reaches whom, or in what runs.
    Network,
}

impl Timeline {
    pub(crate) fn is_empty(&self) -> bool {
        self.agents.is_empty()
    }

    pub(crate) fn extend(&mut self, later: Self) {
        self.agents = later.agents;
        self.moments.extend(later.moments);
        self.trace.extend(later.trace);
        self.short_trace.extend(later.short_trace);
    }
}
