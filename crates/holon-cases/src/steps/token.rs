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

macro_rules! snapshot {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub struct $name {
            pub(crate) id: SnapshotId,
            pub(crate) holon: usize,
            pub(crate) state: TestHolonState,
        }

        impl $name {
            /// Which snapshot this is.
            pub fn id(&self) -> SnapshotId {
                self.id
            }

            /// The holon's phase in it.
            pub fn state(&self) -> TestHolonState {
                self.state
            }
        }
    };
}

snapshot! {
    /// What a step acts on.
    SourceSnapshot
}

snapshot! {
    /// What a step should leave.
    ExpectedSnapshot
}

/// An opaque name for a holon, minted by an adder. However old, it means that holon as it is now.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TestReference {
    /// Tells the ledgers of one process apart, so it means nothing once stored.
    #[serde(skip)]
    pub(crate) ledger: u64,
    pub(crate) source: SourceSnapshot,
    pub(crate) expected: ExpectedSnapshot,
}

impl TestReference {
    /// What the step that minted the token acts on.
    pub fn source_snapshot(&self) -> &SourceSnapshot {
        &self.source
    }

    /// What that step should leave.
    pub fn expected_snapshot(&self) -> &ExpectedSnapshot {
        &self.expected
    }

    /// The logical holon that the token names.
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

/// Leads from any snapshot of a holon to its last.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct FixtureHeadIndex(pub(crate) Vec<Option<SnapshotId>>);

impl FixtureHeadIndex {
    /// The last snapshot of the holon that `snapshot` belongs to. The result of a step that is
    /// expected to fail belongs to none.
    pub fn head_of(&self, snapshot: SnapshotId) -> Option<SnapshotId> {
        self.0.get(snapshot.0).copied().flatten()
    }
}
