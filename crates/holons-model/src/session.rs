//! Holons and their pools, in the form in which they are both held and sent.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    Finding, HolonError, LocalId, MapString, PropertyMap, RelationshipName, StagedState,
    TemporaryId, TxId, ValidationState,
};

/// A reference as plain data, bound to no context.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum HolonReferenceWire {
    /// To a transient holon.
    Transient {
        /// The transaction whose pool holds it.
        tx_id: TxId,
        /// Its id there.
        id: TemporaryId,
    },
    /// To a staged holon.
    Staged {
        /// The transaction whose Nursery holds it.
        tx_id: TxId,
        /// Its id there.
        id: TemporaryId,
    },
    /// To a saved holon, which belongs to no transaction.
    Smart(LocalId),
}

/// The members of each relationship of a transient or staged holon.
pub type RelationshipsWire = BTreeMap<RelationshipName, Vec<HolonReferenceWire>>;

/// Scratch data that is never saved.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TransientHolon {
    /// Its id in its pool.
    pub id: TemporaryId,
    /// Its properties.
    pub property_map: PropertyMap,
    /// Its relationships.
    #[serde(default)]
    pub relationships: RelationshipsWire,
}

/// A holon in the Nursery. Every field after `property_map` may be left out of a message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StagedHolon {
    /// Its id in the Nursery.
    pub id: TemporaryId,
    /// Its properties.
    pub property_map: PropertyMap,
    /// Its forward relationships.
    #[serde(default)]
    pub relationships: RelationshipsWire,
    /// Where it stands.
    #[serde(default)]
    pub staged_state: StagedState,
    /// For an update, the saved version that it was staged from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub versioned_source_id: Option<LocalId>,
    /// For an update, the links copied from that version. A graph-only commit writes only the
    /// difference between these and `relationships`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub copied_links: BTreeMap<RelationshipName, Vec<LocalId>>,
    /// What the last commit attempt made of it.
    #[serde(default = "unchecked")]
    pub validation_state: ValidationState,
    /// The findings of the last commit attempt.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<Finding>,
    /// The failures of every commit attempt so far, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<HolonError>,
}

fn unchecked() -> ValidationState {
    ValidationState::ValidationRequired
}

impl StagedHolon {
    /// A holon that will start a lineage.
    pub fn for_create(id: TemporaryId, property_map: PropertyMap) -> Self {
        Self {
            id,
            property_map,
            relationships: RelationshipsWire::new(),
            staged_state: StagedState::ForCreate,
            versioned_source_id: None,
            copied_links: BTreeMap::new(),
            validation_state: unchecked(),
            findings: Vec::new(),
            errors: Vec::new(),
        }
    }

    /// The saved holon that this entry stands for: what it was committed as or, for an update
    /// that writes no node, its source.
    pub fn saved_id(&self) -> Option<&LocalId> {
        match &self.staged_state {
            StagedState::Committed(id) => Some(id),
            StagedState::ForUpdate | StagedState::ForUpdateGraphOnly => {
                self.versioned_source_id.as_ref()
            }
            _ => None,
        }
    }
}

/// One saved version of a holon. Its relationships exist only as links.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SavedHolon {
    /// This version.
    pub saved_id: LocalId,
    /// The root of its lineage; a root has none.
    pub original_id: Option<LocalId>,
    /// Its properties.
    pub property_map: PropertyMap,
}

impl SavedHolon {
    /// The root of its lineage, which may be itself.
    pub fn lineage_id(&self) -> &LocalId {
        self.original_id.as_ref().unwrap_or(&self.saved_id)
    }
}

/// A pool of transient holons or, as `SerializableHolonPool<StagedHolon>`, a Nursery.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SerializableHolonPool<H = TransientHolon> {
    /// The holons, oldest first. A commit visits them in this order.
    pub holons: Vec<H>,
    /// Each holon's versioned key, such as `Ada__1_staged`. A holon need not have an entry.
    #[serde(default)]
    pub keyed_index: BTreeMap<MapString, TemporaryId>,
}

impl<H> Default for SerializableHolonPool<H> {
    fn default() -> Self {
        Self {
            holons: Vec::new(),
            keyed_index: BTreeMap::new(),
        }
    }
}

/// The state of a transaction, which travels to the guest and back. The guest keeps none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct SessionStateWire {
    /// The transaction. The guest refuses a session without one.
    pub tx_id: Option<TxId>,
    /// Its transient holons.
    pub transient_holons: SerializableHolonPool,
    /// Its Nursery.
    pub staged_holons: SerializableHolonPool<StagedHolon>,
    /// The space holon, once the client knows it.
    pub local_holon_space: Option<LocalId>,
}
