//! A transient or staged holon as a pool holds it.

use std::collections::BTreeMap;

use holons_model::{
    Finding, HolonError, LocalId, MapString, PropertyMap, RelationshipName, RelationshipsWire,
    StagedHolon, StagedState, TemporaryId, TransientHolon, ValidationState, key_of,
};

use super::Members;

pub(crate) type Links = BTreeMap<RelationshipName, Members>;

/// The wire forms with indexed members. A transient holon leaves the staging fields alone.
#[derive(Clone, Debug)]
pub(crate) struct PooledHolon {
    pub id: TemporaryId,
    pub properties: PropertyMap,
    pub links: Links,
    pub state: StagedState,
    pub source: Option<LocalId>,
    pub copied_links: BTreeMap<RelationshipName, Vec<LocalId>>,
    pub validation_state: ValidationState,
    pub findings: Vec<Finding>,
    pub errors: Vec<HolonError>,
    /// Its place among the holons of its pool that share its key; 0 until it has one.
    pub key_number: u64,
    pub is_imported: bool,
}

impl PooledHolon {
    pub fn new(id: TemporaryId, properties: PropertyMap, links: Links) -> Self {
        Self {
            links,
            ..StagedHolon::for_create(id, properties).into()
        }
    }

    pub fn key(&self) -> Option<&MapString> {
        key_of(&self.properties)
    }

    /// How messages name the holon.
    pub fn label(&self) -> String {
        match self.key() {
            Some(key) => format!("{:?}", key.as_str()),
            None => format!("the keyless holon {}", self.id),
        }
    }

    /// The saved holon that this one stands for.
    pub fn saved_id(&self) -> Option<&LocalId> {
        match &self.state {
            StagedState::Committed(id) => Some(id),
            StagedState::ForUpdate | StagedState::ForUpdateGraphOnly => self.source.as_ref(),
            _ => None,
        }
    }

    /// Moves an update on after an edit. The state never moves back.
    pub fn note_edit(&mut self, is_definitional: bool) {
        if let StagedState::ForUpdate | StagedState::ForUpdateGraphOnly = self.state {
            self.state = if is_definitional {
                StagedState::ForUpdateNewVersion
            } else {
                StagedState::ForUpdateGraphOnly
            };
        }
    }

    pub fn relationships(&self) -> RelationshipsWire {
        self.links
            .iter()
            .map(|(name, members)| (name.clone(), members.to_vec()))
            .collect()
    }

    pub fn to_transient(&self) -> TransientHolon {
        TransientHolon {
            id: self.id.clone(),
            property_map: self.properties.clone(),
            relationships: self.relationships(),
        }
    }

    pub fn to_staged(&self) -> StagedHolon {
        StagedHolon {
            id: self.id.clone(),
            property_map: self.properties.clone(),
            relationships: self.relationships(),
            staged_state: self.state.clone(),
            versioned_source_id: self.source.clone(),
            copied_links: self.copied_links.clone(),
            validation_state: self.validation_state,
            findings: self.findings.clone(),
            errors: self.errors.clone(),
        }
    }
}

pub(crate) fn links_from(relationships: RelationshipsWire) -> Links {
    relationships
        .into_iter()
        .map(|(name, members)| (name, members.into_iter().collect()))
        .collect()
}

impl From<TransientHolon> for PooledHolon {
    fn from(holon: TransientHolon) -> Self {
        Self::new(
            holon.id,
            holon.property_map,
            links_from(holon.relationships),
        )
    }
}

impl From<StagedHolon> for PooledHolon {
    fn from(holon: StagedHolon) -> Self {
        Self {
            id: holon.id,
            properties: holon.property_map,
            links: links_from(holon.relationships),
            state: holon.staged_state,
            source: holon.versioned_source_id,
            copied_links: holon.copied_links,
            validation_state: holon.validation_state,
            findings: holon.findings,
            errors: holon.errors,
            key_number: 0,
            is_imported: false,
        }
    }
}
