//! What is legal in a case but almost surely a mistake, and what a case says about it.

use std::collections::BTreeSet;

use dance_report::Failure;
use serde::{Deserialize, Serialize};

/// A kind of warning about a case. A case that does such a thing on purpose allows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Slip {
    /// A holon or an edit reaches no commit, so nothing validates it.
    Uncommitted,
    /// A holon is committed with no type, though the space has a schema.
    Untyped,
    /// A step changes nothing, or what it sets is replaced before anything sees it.
    NoEffect,
    /// A check, or the whole case, would pass whatever the schema and the runtime did.
    CannotFail,
    /// An expected error seems to come for another reason than the one that was meant.
    OtherCause,
    /// A holon is saved under another key than the key rule of its type makes.
    OtherKey,
}

impl Slip {
    pub(crate) const ALL: [Self; 6] = [
        Self::Uncommitted,
        Self::Untyped,
        Self::NoEffect,
        Self::CannotFail,
        Self::OtherCause,
        Self::OtherKey,
    ];

    /// What a case file calls it.
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Uncommitted => "uncommitted",
            Self::Untyped => "untyped",
            Self::NoEffect => "no_effect",
            Self::CannotFail => "cannot_fail",
            Self::OtherCause => "other_cause",
            Self::OtherKey => "other_key",
        }
    }

    pub(crate) fn warning(
        self,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> SlipWarning {
        SlipWarning {
            slip: self,
            warning: Failure::new(message).with_hint(help),
        }
    }
}

/// One slip, in words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SlipWarning {
    pub(crate) slip: Slip,
    pub(crate) warning: Failure,
}

impl SlipWarning {
    pub(crate) fn suggesting(mut self, nearest: Option<&str>) -> Self {
        self.warning = self.warning.suggesting(nearest);
        self
    }
}

/// What only the way a case was written tells about its slips. A position counts statements in a
/// script, and steps in a planned case, from 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remarks {
    pub(crate) allowed: BTreeSet<Slip>,
    /// The slips that left no trace in a step, each with the position of the nearest.
    #[serde(rename = "doubts")]
    pub(crate) slips: Vec<(usize, SlipWarning)>,
    /// The position at which shared set-up ends.
    pub(crate) setup_end: usize,
    /// The edits that say "none" or "absent", and so need not change anything.
    pub(crate) may_be_idle: BTreeSet<usize>,
}

impl Remarks {
    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// A script's remarks for its case, given how many steps come before each statement, and then
    /// how many there are in all.
    pub(crate) fn for_steps(&self, starts: &[usize]) -> Self {
        let start = |at: usize| starts.get(at).or(starts.last()).copied().unwrap_or(0);
        // A statement's own step comes after the lookups that it needs.
        let own = |at: &usize| start(at + 1).saturating_sub(1);
        let slips = self.slips.iter().map(|(at, it)| (own(at), it.clone()));
        Self {
            allowed: self.allowed.clone(),
            slips: slips.collect(),
            setup_end: start(self.setup_end),
            may_be_idle: self.may_be_idle.iter().map(own).collect(),
        }
    }
}
