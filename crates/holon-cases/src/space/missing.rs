//! What an agent lacks when a network does not agree.

use holons_model::{LocalId, RelationshipName};

/// An action that an agent has not received, or not finished validating.
pub(crate) struct MissingAction {
    pub(crate) agent: String,
    pub(crate) author: String,
    pub(crate) action: ActionSummary,
}

#[cfg_attr(
    not(feature = "conductor"),
    allow(dead_code, reason = "only a conductor reports these")
)]
pub(crate) enum ActionSummary {
    Node(LocalId),
    /// The link that lists a holon or finds it by key.
    Index(LocalId),
    /// With no name, its tag is not a SmartLink's.
    Link(LocalId, Option<RelationshipName>, LocalId),
    /// The removal of a link from this holon.
    Removal(LocalId),
    Deletion(LocalId),
    /// Holochain's name for the kind of action.
    Other(String),
}
