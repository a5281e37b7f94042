//! The states of holons and the outcomes of commits, loads and dances.

use serde::{Deserialize, Serialize};

use crate::LocalId;

named_enum! {
    /// How a commit ended.
    CommitStatus {
        /// Every node and link was written, and the transaction is closed.
        Complete,
        /// Something failed; what was written stays, and the transaction is open.
        Incomplete,
        /// Validation made a finding; nothing was written, and the transaction is open.
        Rejected,
    }
}

named_enum! {
    /// How a load ended.
    LoadStatus {
        /// Everything was written, and the transaction is closed.
        Complete,
        /// The commit wrote only a part.
        Incomplete,
        /// The load was empty or had errors, and never reached its commit.
        Skipped,
        /// Validation made a finding; nothing was written.
        Rejected,
    }
}

named_enum! {
    /// What the last commit attempt made of a staged holon.
    ValidationState {
        /// It has no descriptor to be checked against.
        NoDescriptor,
        /// It has not been checked.
        ValidationRequired,
        /// It broke no rule.
        Validated,
        /// It has findings.
        Invalid,
    }
}

named_enum! {
    /// The phase of the holon that a collection belongs to.
    CollectionState {
        /// Read from the space.
        Fetched,
        /// On a transient holon.
        Transient,
        /// On a live staged holon.
        Staged,
        /// On a committed holon.
        Saved,
        /// On an abandoned holon.
        Abandoned,
    }
}

named_enum! {
    /// The class of a dance's result, after HTTP.
    #[non_exhaustive]
    ResponseStatusCode {
        /// 200.
        OK,
        /// 400.
        BadRequest,
        /// 404.
        NotFound,
        /// 409.
        Conflict,
        /// 422.
        UnprocessableEntity,
        /// 500.
        ServerError,
        /// 501.
        NotImplemented,
        /// 503.
        ServiceUnavailable,
    }
}

/// Where a staged holon stands.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum StagedState {
    /// It will start a lineage.
    #[default]
    ForCreate,
    /// An update that nothing has changed yet.
    ForUpdate,
    /// An update that changes only non-definitional links, and so keeps its id.
    ForUpdateGraphOnly,
    /// An update that will be saved as a new version.
    ForUpdateNewVersion,
    /// It will not be committed.
    Abandoned,
    /// It was saved under this id.
    Committed(LocalId),
}

impl StagedState {
    /// Whether the holon can still be edited, abandoned and committed.
    pub fn is_live(&self) -> bool {
        !matches!(self, Self::Abandoned | Self::Committed(_))
    }

    /// Whether committing the holon writes a node.
    pub fn writes_node(&self) -> bool {
        matches!(self, Self::ForCreate | Self::ForUpdateNewVersion)
    }
}
