//! What a write changes.

use holons_model::RelationshipName;

use super::VersionId;

/// A link, with the link back that is written beside it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Link {
    pub(crate) source: VersionId,
    pub(crate) name: RelationshipName,
    pub(crate) inverse: Option<RelationshipName>,
    pub(crate) target: VersionId,
    /// The version of the target at which the link back starts.
    pub(crate) named: VersionId,
    /// How many links to the same target stand before it.
    pub(crate) occurrence: usize,
}

impl Link {
    pub(super) fn new(
        source: VersionId,
        name: &RelationshipName,
        inverse: Option<&RelationshipName>,
        target: VersionId,
    ) -> Self {
        Self {
            source,
            name: name.clone(),
            inverse: inverse.cloned(),
            target,
            named: target,
            occurrence: 0,
        }
    }

    pub(super) fn joins_the_same(&self, other: &Self) -> bool {
        (self.source, &self.name, self.target) == (other.source, &other.name, other.target)
    }
}

/// One change to the space.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    Saved {
        version: VersionId,
        source: Option<VersionId>,
    },
    Linked(Link),
    /// With the earlier writes of that link that it undoes: those that its author held.
    Unlinked(Link, Vec<usize>),
    /// The lineage of this root ended.
    Deleted(VersionId),
    /// Whatever a zome call, a dance or a custom step wrote.
    Unknown,
}
