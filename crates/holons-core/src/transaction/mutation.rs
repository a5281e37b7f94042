//! Creating, staging, abandoning and deleting holons.

use std::sync::Arc;

use holons_model::{
    BaseValue, CorePropertyTypeName, HolonError, HolonReferenceWire, LocalId, MapString,
    PropertyMap, RelationshipsWire, StagedState, TemporaryId,
};
use tracing::debug;

use super::TransactionContext;
use super::edit::immutable;
use super::reading::relationships_from;
use crate::pool::{Links, Phase, PooledHolon, links_from};
use crate::reference::Place;
use crate::{HolonReference, StagedReference, TransientReference};

/// Adds holons to a transaction, and takes them out of it or of the space.
///
/// All but [`new_holon`](Self::new_holon) need an open transaction. A holon of the wrong phase
/// gives `InvalidHolonReference`.
#[derive(Clone, Copy, Debug)]
pub struct Mutation<'a>(pub(super) &'a Arc<TransactionContext>);

impl Mutation<'_> {
    /// A transient holon with no property but its key, if it has one.
    pub fn new_holon(&self, key: Option<MapString>) -> Result<TransientReference, HolonError> {
        let mut properties = PropertyMap::new();
        if let Some(key) = key {
            set_key(&mut properties, key);
        }
        Ok(self.0.add_transient(properties, Links::new()))
    }

    /// Stages a copy of a transient holon, without its transient and abandoned members.
    pub fn stage_new_holon(
        &self,
        source: impl Into<HolonReference>,
    ) -> Result<StagedReference, HolonError> {
        let (_writer, source) = (self.0.begin_write()?, source.into());
        let Place::Pooled(Phase::Transient, id) = self.0.place_of(&source, &"the holon")? else {
            return Err(wrong_phase(&source, "only a transient holon can be staged"));
        };
        let (properties, relationships) = self.0.read(Phase::Transient, id, |holon| {
            (holon.properties.clone(), holon.relationships())
        })?;
        Ok(self.stage(properties, relationships, |_| ()))
    }

    /// Stages a copy of a staged or saved holon under a new key, to start a lineage of its own.
    pub fn stage_new_from_clone(
        &self,
        original: impl Into<HolonReference>,
        new_key: MapString,
    ) -> Result<StagedReference, HolonError> {
        let (_writer, original) = (self.0.begin_write()?, original.into());
        let place = self.0.place_of(&original, &"the original")?;
        if let Place::Pooled(Phase::Transient, _) = place {
            let rule = "only a staged or saved holon can be staged as a clone";
            return Err(wrong_phase(&original, rule));
        }
        let (mut properties, relationships) = self.0.copy(place)?;
        set_key(&mut properties, new_key);
        Ok(self.stage(properties, relationships, |_| ()))
    }

    /// Stages an update of a saved holon. Its edits decide whether it becomes a new version.
    pub fn stage_new_version(
        &self,
        current_version: impl Into<HolonReference>,
    ) -> Result<StagedReference, HolonError> {
        let _writer = self.0.begin_write()?;
        let rule = "only a saved holon can have a new version";
        let source = self.saved_id(&current_version.into(), rule)?;
        let properties = self.0.saved_holon(&source)?.property_map.clone();
        let links = self.0.forward_links(&source)?;
        Ok(self.stage(properties, relationships_from(&links), |holon| {
            holon.state = StagedState::ForUpdate;
            holon.source = Some(source);
            holon.copied_links = links;
        }))
    }

    /// Keeps a live staged holon out of the commit, and takes it out of every staged holon's
    /// relationships. It can still be read.
    pub fn abandon(&self, holon: impl Into<HolonReference>) -> Result<(), HolonError> {
        let (_writer, holon) = (self.0.begin_write()?, holon.into());
        let id = match self.0.place_of(&holon, &"the holon")? {
            Place::Pooled(Phase::Staged, id) => id,
            Place::Saved(_) => return Err(immutable("Abandon")),
            _ => return Err(wrong_phase(&holon, "only a staged holon can be abandoned")),
        };
        let nursery = &mut self.0.state.lock().nursery;
        let state = &mut nursery.get_mut(id)?.state;
        if !state.is_live() {
            return Err(immutable("Abandon"));
        }
        *state = StagedState::Abandoned;
        let member = holon.to_wire();
        for (referrer, name) in nursery.referrers(self.0.tx_id, id) {
            let links = &mut nursery.get_mut(&referrer)?.links;
            let members = links.get_mut(&name);
            if members.is_some_and(|members| members.remove(&member) && members.is_empty()) {
                links.remove(&name);
            }
        }
        Ok(())
    }

    /// Ends the lineage of a saved holon, at once and without a commit.
    pub fn delete_holon(&self, holon: impl Into<HolonReference>) -> Result<(), HolonError> {
        let _writer = self.0.begin_write()?;
        let id = self.saved_id(&holon.into(), "only a saved holon can be deleted")?;
        let deleted = self.0.space.service.delete_holon(self.0, &id);
        // Even a failure can mean that what is cached is out of date.
        self.0.space.clear_caches();
        deleted.inspect(|()| debug!(tx = self.0.tx_id.0, %id, "deleted a holon"))
    }

    /// The id of a saved holon, or of an entry that an incomplete commit has saved.
    fn saved_id(&self, holon: &HolonReference, rule: &str) -> Result<LocalId, HolonError> {
        let place = self.0.place_of(holon, &"the holon")?;
        let id = self.0.committed_id(place)?;
        id.ok_or_else(|| wrong_phase(holon, rule))
    }

    fn stage(
        &self,
        properties: PropertyMap,
        mut relationships: RelationshipsWire,
        complete: impl FnOnce(&mut PooledHolon),
    ) -> StagedReference {
        let nursery = &mut self.0.state.lock().nursery;
        relationships.retain(|_, members| {
            members.retain(|member| match member {
                HolonReferenceWire::Transient { .. } => false,
                HolonReferenceWire::Staged { id, .. } => nursery
                    .get(id)
                    .is_ok_and(|holon| holon.state != StagedState::Abandoned),
                HolonReferenceWire::Smart(_) => true,
            });
            !members.is_empty()
        });
        let id = nursery.mint_id();
        let mut holon = PooledHolon::new(id.clone(), properties, links_from(relationships));
        complete(&mut holon);
        nursery.insert(holon);
        self.0.staged(id)
    }
}

impl TransactionContext {
    pub(crate) fn clone_as_transient(
        self: &Arc<Self>,
        place: Place<'_>,
    ) -> Result<TransientReference, HolonError> {
        let (properties, relationships) = self.copy(place)?;
        Ok(self.add_transient(properties, links_from(relationships)))
    }

    /// The id under which the holon at `place` is in the space, if it is.
    pub(super) fn committed_id(&self, place: Place<'_>) -> Result<Option<LocalId>, HolonError> {
        match place {
            Place::Saved(id) => Ok(Some(id.clone())),
            Place::Pooled(phase, id) => self.read(phase, id, |holon| match &holon.state {
                StagedState::Committed(id) => Some(id.clone()),
                _ => None,
            }),
        }
    }

    /// What a clone starts with.
    fn copy(
        self: &Arc<Self>,
        place: Place<'_>,
    ) -> Result<(PropertyMap, RelationshipsWire), HolonError> {
        let properties = self.read_properties(place, PropertyMap::clone)?;
        let mut relationships = match place {
            Place::Saved(id) => relationships_from(&self.forward_links(id)?),
            Place::Pooled(..) => self.relationships_at(place)?,
        };
        relationships.remove("Predecessor");
        Ok((properties, relationships))
    }

    fn add_transient(
        self: &Arc<Self>,
        properties: PropertyMap,
        links: Links,
    ) -> TransientReference {
        let _writer = self.writer.lock();
        let transients = &mut self.state.lock().transients;
        let id: TemporaryId = transients.mint_id();
        transients.insert(PooledHolon::new(id.clone(), properties, links));
        self.transient(id)
    }
}

fn set_key(properties: &mut PropertyMap, key: MapString) {
    let name = CorePropertyTypeName::Key.as_property_name();
    properties.insert(name, BaseValue::StringValue(key));
}

fn wrong_phase(holon: &HolonReference, rule: &str) -> HolonError {
    let phase = match holon {
        HolonReference::Transient(_) => "transient",
        HolonReference::Staged(_) => "staged",
        HolonReference::Smart(_) => "saved",
    };
    HolonError::InvalidHolonReference(format!("{rule}, and {} is {phase}", holon.label()))
}
