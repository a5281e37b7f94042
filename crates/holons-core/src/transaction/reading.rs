//! Reads that work alike on holons of every phase.

use std::sync::Arc;

use holons_model::{
    HolonError, HolonReferenceWire, LocalId, MapString, PropertyMap, RelationshipName,
    RelationshipsWire, TemporaryId,
};

use super::TransactionContext;
use crate::pool::{Members, Phase, PooledHolon};
use crate::reference::Place;
use crate::space::SavedLinks;

impl TransactionContext {
    pub(crate) fn read<T>(
        &self,
        phase: Phase,
        id: &TemporaryId,
        read: impl FnOnce(&PooledHolon) -> T,
    ) -> Result<T, HolonError> {
        self.state.lock().pool(phase).get(id).map(read)
    }

    pub(crate) fn read_properties<T>(
        self: &Arc<Self>,
        place: Place<'_>,
        read: impl FnOnce(&PropertyMap) -> T,
    ) -> Result<T, HolonError> {
        match place {
            Place::Pooled(phase, id) => self.read(phase, id, |holon| read(&holon.properties)),
            Place::Saved(id) => Ok(read(&self.saved_holon(id)?.property_map)),
        }
    }

    pub(crate) fn key_at(
        self: &Arc<Self>,
        place: Place<'_>,
    ) -> Result<Option<MapString>, HolonError> {
        match place {
            Place::Pooled(phase, id) => self.read(phase, id, |holon| holon.key().cloned()),
            Place::Saved(id) => self.saved_key(id),
        }
    }

    /// How messages name a holon. Naming one never takes a dance.
    pub(crate) fn label(&self, place: Place<'_>) -> String {
        match place {
            Place::Pooled(phase, id) => self
                .read(phase, id, PooledHolon::label)
                .unwrap_or_else(|_| id.to_string()),
            Place::Saved(id) => match self.space.cache.lock().live_keys.get(id) {
                Some(Some(key)) => format!("{:?}", key.as_str()),
                _ => id.to_string(),
            },
        }
    }

    pub(crate) fn versioned_key(
        &self,
        phase: Phase,
        id: &TemporaryId,
    ) -> Result<MapString, HolonError> {
        let mut state = self.state.lock();
        let pool = state.pool(phase);
        Ok(pool.versioned_key(pool.get(id)?))
    }

    pub(crate) fn members_at(
        self: &Arc<Self>,
        place: Place<'_>,
        name: &RelationshipName,
    ) -> Result<Vec<HolonReferenceWire>, HolonError> {
        match place {
            Place::Pooled(phase, id) => self.read(phase, id, |holon| {
                let members = holon.links.get(name);
                members.map(Members::to_vec).unwrap_or_default()
            }),
            Place::Saved(id) => Ok(smart_wires(&self.saved_members(id, name)?)),
        }
    }

    pub(crate) fn relationships_at(
        self: &Arc<Self>,
        place: Place<'_>,
    ) -> Result<RelationshipsWire, HolonError> {
        match place {
            Place::Pooled(phase, id) => self.read(phase, id, PooledHolon::relationships),
            Place::Saved(id) => Ok(relationships_from(&*self.saved_links(id)?)),
        }
    }
}

pub(super) fn relationships_from(links: &SavedLinks) -> RelationshipsWire {
    let wires = |(name, ids): (&RelationshipName, &Vec<_>)| (name.clone(), smart_wires(ids));
    links.iter().map(wires).collect()
}

fn smart_wires(ids: &[LocalId]) -> Vec<HolonReferenceWire> {
    ids.iter().cloned().map(HolonReferenceWire::Smart).collect()
}
