//! What each agent of a case did and was given. It is part of the stored JSON report.

use serde::{Deserialize, Serialize};

/// The course of a case on a hApp.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timeline {
    pub agents: Vec<String>,
    pub moments: Vec<Moment>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Moment {
    /// From 1.
    pub step: usize,
    pub kind: MomentKind,
    /// Where it happened; nowhere in particular, if it concerns all.
    pub agent: Option<String>,
    /// Whose writes were delivered, or who called another's cell.
    pub from: Option<String>,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MomentKind {
    Call,
    Result,
    Write,
    Delivery,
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
    }
}
