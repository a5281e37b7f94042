//! What a client remembers of its space.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use holons_model::{
    EffectiveDescriptor, LocalId, MapString, RelationshipName, SavedHolon, StagedState, key_of,
};

use crate::pool::PooledHolon;

/// The cache starts afresh once it holds this many entries.
const MAX_ENTRIES: usize = 1 << 18;

pub(crate) type SavedLinks = BTreeMap<RelationshipName, Vec<LocalId>>;

/// Plain data only: a reference in here would keep its transaction alive.
#[derive(Debug, Default)]
pub(crate) struct Cache {
    /// Rises whenever something is forgotten, so that a slower read cannot put it back.
    pub epoch: u64,
    pub holons: HashMap<LocalId, Arc<SavedHolon>>,
    /// The versions known to be undeleted, with their keys.
    pub live_keys: HashMap<LocalId, Option<MapString>>,
    pub heads: HashMap<MapString, LocalId>,
    pub all_links: HashMap<LocalId, Arc<SavedLinks>>,
    /// The links of holons that were asked about one name at a time.
    pub some_links: HashMap<LocalId, SavedLinks>,
    pub descriptors: HashMap<LocalId, Arc<EffectiveDescriptor>>,
    pub inverse_names: HashMap<LocalId, Arc<[RelationshipName]>>,
}

impl Cache {
    pub fn clear(&mut self) {
        *self = Self {
            epoch: self.epoch + 1,
            ..Self::default()
        };
    }

    pub fn is_full(&self) -> bool {
        self.live_keys.len() + self.all_links.len() + self.some_links.len() >= MAX_ENTRIES
    }

    pub fn keep_holon(&mut self, holon: &Arc<SavedHolon>) {
        let key = key_of(&holon.property_map).cloned();
        self.live_keys.insert(holon.saved_id.clone(), key);
        self.holons.insert(holon.saved_id.clone(), holon.clone());
    }

    pub fn links(&self, id: &LocalId, name: &RelationshipName) -> Option<Vec<LocalId>> {
        match self.all_links.get(id) {
            Some(links) => Some(links.get(name).cloned().unwrap_or_default()),
            None => self.some_links.get(id)?.get(name).cloned(),
        }
    }

    /// Forgets what committing `nursery` can have changed. Nodes are immutable, so they stay.
    pub fn forget_commit(&mut self, nursery: &[PooledHolon]) {
        self.epoch += 1;
        self.all_links.clear();
        self.some_links.clear();
        let is_written = |it: &&PooledHolon| matches!(it.state, StagedState::Committed(_));
        for holon in nursery.iter().filter(is_written) {
            let old_key = holon.source.as_ref().map(|id| self.live_keys.get(id));
            match old_key {
                Some(Some(Some(key))) => drop(self.heads.remove(key)),
                Some(None) => self.heads.clear(),
                _ => {}
            }
            if let Some(key) = holon.key() {
                self.heads.remove(key);
            }
            if is_schema_content(holon) {
                self.descriptors.clear();
                self.inverse_names.clear();
            }
        }
    }
}

/// Whether an effective descriptor can depend on the holon's links.
fn is_schema_content(holon: &PooledHolon) -> bool {
    let mut names = holon.links.keys().chain(holon.copied_links.keys());
    holon.properties.contains_key("TypeName")
        || names.any(|name| matches!(name.as_str(), "Extends" | "ComponentOf"))
}
