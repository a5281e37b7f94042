//! Which entries of a Nursery mention a given holon.

use std::collections::HashMap;

use holons_model::{HolonReferenceWire, LocalId, RelationshipName, TemporaryId};

use super::PooledHolon;

/// Nothing is taken out of these lists, so a reader checks each hit against the pool.
#[derive(Debug, Default)]
pub(super) struct Backlinks {
    /// For each staged holon, the slots and relationships that it was added to.
    pub referrers: HashMap<TemporaryId, Vec<(usize, RelationshipName)>>,
    /// For each saved holon, the slots of the entries that stood for it.
    pub stand_ins: HashMap<LocalId, Vec<usize>>,
}

impl Backlinks {
    pub fn of(holons: &[PooledHolon]) -> Self {
        let mut backlinks = Self::default();
        for (slot, holon) in holons.iter().enumerate() {
            backlinks.note_holon(slot, holon);
        }
        backlinks
    }

    pub fn note_holon(&mut self, slot: usize, holon: &PooledHolon) {
        if let Some(id) = holon.saved_id() {
            self.stand_ins.entry(id.clone()).or_default().push(slot);
        }
        for (name, members) in &holon.links {
            for member in members.iter() {
                self.note_member(slot, name, member);
            }
        }
    }

    pub fn note_member(&mut self, slot: usize, name: &RelationshipName, to: &HolonReferenceWire) {
        if let HolonReferenceWire::Staged { id, .. } = to {
            let referrers = self.referrers.entry(id.clone()).or_default();
            referrers.push((slot, name.clone()));
        }
    }
}
