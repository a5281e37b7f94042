//! SmartLinks, and the messages of the `smartlink_*` zome functions.

use serde::{Deserialize, Serialize};

use crate::{LocalId, MapString, PropertyMap, RelationshipName};

/// One member of one relationship of a saved version.
///
/// Source, target, name and occurrence are its identity.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SmartLink {
    /// The version that has the relationship.
    pub source_id: LocalId,
    /// The member.
    pub target_id: LocalId,
    /// The relationship.
    pub relationship_name: RelationshipName,
    /// The member's key, or empty if it has none.
    pub canonical_key: MapString,
    /// For a member in another space, the holon that stands for that space.
    #[serde(default)]
    pub proxy_id: Option<LocalId>,
    /// Tells repeats of one member apart.
    #[serde(default)]
    pub occurrence_id: Option<OccurrenceId>,
    /// Properties of the link itself.
    #[serde(default)]
    pub relationship_properties: PropertyMap,
    /// Copies of the member's properties. The tag keeps those that fit, in name order.
    #[serde(default)]
    pub cached_target_properties: PropertyMap,
}

impl SmartLink {
    /// A link with no properties and no occurrence id, as a commit writes them.
    pub fn new(
        source_id: LocalId,
        relationship_name: RelationshipName,
        target_id: LocalId,
        target_key: Option<&MapString>,
    ) -> Self {
        Self {
            source_id,
            target_id,
            relationship_name,
            canonical_key: target_key.cloned().unwrap_or_default(),
            proxy_id: None,
            occurrence_id: None,
            relationship_properties: PropertyMap::new(),
            cached_target_properties: PropertyMap::new(),
        }
    }

    /// The member's key, if it has one.
    pub fn target_key(&self) -> Option<&MapString> {
        Some(&self.canonical_key).filter(|key| !key.0.is_empty())
    }

    /// Whether both are the same member of the same relationship.
    pub fn has_identity_of(&self, other: &Self) -> bool {
        self.relationship_name == other.relationship_name
            && self.source_id == other.source_id
            && self.target_id == other.target_id
            && self.proxy_id == other.proxy_id
            && self.occurrence_id == other.occurrence_id
    }

    /// Whether both say the same about their member. Cached properties do not count.
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.canonical_key == other.canonical_key
            && self.relationship_properties == other.relationship_properties
    }
}

/// Tells repeats of one member of a relationship apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct OccurrenceId(#[serde(with = "serde_bytes")] pub [u8; 16]);

/// A saved link.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredSmartLink {
    /// The hash of the action that wrote it.
    pub link_id: LocalId,
    /// What it says.
    pub link: SmartLink,
}

/// What `smartlink_put` did, with the id of the link that is now saved.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PutOutcome {
    /// It wrote the link.
    Inserted(LocalId),
    /// The same link was there.
    AlreadyPresent(LocalId),
    /// A link with this identity but another key or other properties was there.
    Conflict(LocalId),
}

/// What `smartlink_delete` did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DeleteOutcome {
    /// It deleted the link.
    Deleted,
    /// The link was gone, or never there.
    AlreadyAbsent,
}

/// The input of `smartlink_expand`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExpandRequest {
    /// The version whose links to read.
    pub source_id: LocalId,
    /// The relationship to follow.
    pub relationship_name: RelationshipName,
}

/// The input of `smartlink_expand_by_key`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExpandByKeyRequest {
    /// The version whose links to read.
    pub source_id: LocalId,
    /// The relationship to follow.
    pub relationship_name: RelationshipName,
    /// The members to keep.
    pub key_match: KeyMatch,
}

/// A filter on the keys of a relationship's members.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum KeyMatch {
    /// This key, which may be empty.
    Exact(MapString),
    /// Any key with this prefix, which may not be empty.
    StartsWith(MapString),
}
