//! Tokens: names for results that do not exist yet.

use std::fmt;

use serde::{Deserialize, Serialize};

/// One moment in the life of a holon that a case plans.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SnapshotId(pub(crate) usize);

/// The phase that a case expects a holon to be in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TestHolonState {
    /// Scratch data.
    Transient,
    /// In the Nursery.
    Staged,
    /// Saved by a commit of this case.
    Saved,
    /// Found by its key.
    SavedLookup,
    /// Staged, then given up.
    Abandoned,
    /// Saved, then deleted.
    Deleted,
}

/// A planned holon before or after a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Snapshot {
    /// Which snapshot this is.
    pub id: SnapshotId,
    pub(crate) holon: usize,
    /// The holon's phase in it.
    pub state: TestHolonState,
}

/// An opaque name for a holon, minted by an adder. However old, it means that holon as it is now.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TestReference {
    /// Tells the ledgers of one process apart, so it means nothing once stored.
    #[serde(skip)]
    pub(crate) ledger: u64,
    /// What the step that made the token acts on.
    #[doc(hidden)]
    pub source: Snapshot,
    /// What that step should leave.
    #[doc(hidden)]
    pub expected: Snapshot,
}

impl TestReference {
    /// The logical holon that the token names.
    #[doc(hidden)]
    pub fn holon(&self) -> usize {
        self.expected.holon
    }
}

impl fmt::Display for TestReference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "token {} ({:?})",
            self.expected.id.0, self.expected.state
        )
    }
}

/// By snapshot, the last one of the same holon. It is part of a stored case.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct FixtureHeadIndex(pub(crate) Vec<Option<SnapshotId>>);
