//! Reads of saved data, through the cache and in batches.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use holons_model::{
    EffectiveDescriptor, HolonError, HolonReferenceWire, LocalId, MapString, RelationshipName,
    SavedHolon, key_of,
};

use super::{Cache, SavedLinks};
use crate::{HolonReference, HolonService, TransactionContext};

/// The most ids that one request names.
const BATCH: usize = 1000;

type Ctx = Arc<TransactionContext>;

impl TransactionContext {
    /// Fetches the properties of the saved holons among `holons`, a thousand a dance, so that
    /// reading them takes no more dances.
    pub fn prefetch_holons(self: &Ctx, holons: &[HolonReference]) -> Result<(), HolonError> {
        let ids = self.unknown(saved_ids(holons), |cache, id| cache.holons.contains_key(id));
        self.fetch_holons(&ids).map(drop)
    }

    /// Like [`prefetch_holons`](Self::prefetch_holons), and fetches all their links too.
    pub fn prefetch(self: &Ctx, holons: &[HolonReference]) -> Result<(), HolonError> {
        self.prefetch_holons(holons)?;
        let ids = self.unknown(saved_ids(holons), |cache, id| {
            cache.all_links.contains_key(id) || !cache.holons.contains_key(id)
        });
        ids.chunks(BATCH)
            .try_for_each(|ids| self.fetch_links(ids, None).map(drop))
    }

    pub(crate) fn saved_holon(self: &Ctx, id: &LocalId) -> Result<Arc<SavedHolon>, HolonError> {
        if let Some(holon) = self.cached(|cache| cache.holons.get(id).cloned()) {
            return Ok(holon);
        }
        let fetched = self.fetch_holons(std::slice::from_ref(id))?.pop();
        fetched.ok_or_else(|| HolonError::HolonNotFound(format!("{id} is missing or deleted")))
    }

    pub(crate) fn saved_key(self: &Ctx, id: &LocalId) -> Result<Option<MapString>, HolonError> {
        match self.cached(|cache| cache.live_keys.get(id).cloned()) {
            Some(key) => Ok(key),
            None => Ok(key_of(&self.saved_holon(id)?.property_map).cloned()),
        }
    }

    /// Those of `ids` that are not deleted, with their keys, in no particular order.
    pub(crate) fn live_keys(
        self: &Ctx,
        ids: &[LocalId],
    ) -> Result<Vec<(LocalId, Option<MapString>)>, HolonError> {
        let (mut live, mut unknown) = (Vec::new(), Vec::new());
        self.cached(|cache| {
            for id in ids {
                match cache.live_keys.get(id) {
                    Some(key) => live.push((id.clone(), key.clone())),
                    None => unknown.push(id.clone()),
                }
            }
        });
        for holon in self.fetch_holons(&unknown)? {
            live.push((holon.saved_id.clone(), key_of(&holon.property_map).cloned()));
        }
        Ok(live)
    }

    /// The root of the lineage of each of `ids` that is not deleted.
    pub(crate) fn saved_lineages<'a>(
        self: &Ctx,
        ids: impl Iterator<Item = &'a LocalId>,
    ) -> Result<HashMap<LocalId, LocalId>, HolonError> {
        let (mut holons, mut unknown, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        self.cached(|cache| {
            for id in ids.filter(|id| seen.insert(*id)) {
                match cache.holons.get(id) {
                    Some(holon) => holons.push(holon.clone()),
                    None => unknown.push(id.clone()),
                }
            }
        });
        holons.extend(self.fetch_holons(&unknown)?);
        let entry = |it: &Arc<SavedHolon>| (it.saved_id.clone(), it.lineage_id().clone());
        Ok(holons.iter().map(entry).collect())
    }

    pub(crate) fn saved_head(self: &Ctx, key: &MapString) -> Result<LocalId, HolonError> {
        if let Some(id) = self.cached(|cache| cache.heads.get(key).cloned()) {
            return Ok(id);
        }
        let head = self.fetch(
            |service| service.fetch_holon_by_key(self, key).map(Arc::new),
            |cache, head| {
                cache.keep_holon(head);
                cache.heads.insert(key.clone(), head.saved_id.clone());
            },
        )?;
        Ok(head.saved_id.clone())
    }

    pub(crate) fn saved_members(
        self: &Ctx,
        id: &LocalId,
        name: &RelationshipName,
    ) -> Result<Vec<LocalId>, HolonError> {
        if let Some(members) = self.cached(|cache| cache.links(id, name)) {
            return Ok(members);
        }
        let links = self.fetch_links(std::slice::from_ref(id), Some(name))?;
        let members = links.first().and_then(|links| links.get(name));
        Ok(members.cloned().unwrap_or_default())
    }

    pub(crate) fn saved_links(self: &Ctx, id: &LocalId) -> Result<Arc<SavedLinks>, HolonError> {
        if let Some(links) = self.cached(|cache| cache.all_links.get(id).cloned()) {
            return Ok(links);
        }
        let mut links = self.fetch_links(std::slice::from_ref(id), None)?;
        Ok(links.pop().unwrap_or_default())
    }

    pub(crate) fn saved_descriptor(
        self: &Ctx,
        id: &LocalId,
    ) -> Result<Arc<EffectiveDescriptor>, HolonError> {
        if let Some(descriptor) = self.cached(|cache| cache.descriptors.get(id).cloned()) {
            return Ok(descriptor);
        }
        self.fetch(
            |service| service.fetch_effective_descriptor(self, id).map(Arc::new),
            |cache, found| drop(cache.descriptors.insert(id.clone(), found.clone())),
        )
    }

    pub(crate) fn saved_inverse_names(
        self: &Ctx,
        id: &LocalId,
    ) -> Result<Arc<[RelationshipName]>, HolonError> {
        if let Some(names) = self.cached(|cache| cache.inverse_names.get(id).cloned()) {
            return Ok(names);
        }
        self.fetch(
            |service| service.fetch_inverse_names(self, id).map(Arc::from),
            |cache, names: &Arc<[_]>| drop(cache.inverse_names.insert(id.clone(), names.clone())),
        )
    }

    fn cached<T>(&self, read: impl FnOnce(&Cache) -> T) -> T {
        read(&self.space_manager().cache.lock())
    }

    fn unknown<'a>(
        &self,
        ids: impl Iterator<Item = &'a LocalId>,
        is_known: impl Fn(&Cache, &LocalId) -> bool,
    ) -> Vec<LocalId> {
        let mut seen = HashSet::new();
        self.cached(|cache| {
            let unknown = ids.filter(|id| !is_known(cache, id) && seen.insert(*id));
            unknown.cloned().collect()
        })
    }

    /// Asks the service, and caches the answer unless a write overtook the question.
    fn fetch<T>(
        &self,
        ask: impl FnOnce(&dyn HolonService) -> Result<T, HolonError>,
        keep: impl FnOnce(&mut Cache, &T),
    ) -> Result<T, HolonError> {
        let space = self.space_manager();
        let epoch = space.cache.lock().epoch;
        let answer = ask(&*space.service)?;
        let mut cache = space.cache.lock();
        if cache.epoch == epoch {
            if cache.is_full() {
                cache.clear();
            }
            keep(&mut cache, &answer);
        }
        Ok(answer)
    }

    /// Those of `ids` that exist.
    fn fetch_holons(self: &Ctx, ids: &[LocalId]) -> Result<Vec<Arc<SavedHolon>>, HolonError> {
        let mut found = Vec::new();
        for ids in ids.chunks(BATCH) {
            found.extend(self.fetch(
                |service| {
                    let holons = service.fetch_holons(self, ids)?.into_iter().flatten();
                    Ok(holons.map(Arc::new).collect::<Vec<_>>())
                },
                |cache, holons| holons.iter().for_each(|holon| cache.keep_holon(holon)),
            )?);
        }
        Ok(found)
    }

    fn fetch_links(
        self: &Ctx,
        sources: &[LocalId],
        name: Option<&RelationshipName>,
    ) -> Result<Vec<Arc<SavedLinks>>, HolonError> {
        let ask = |service: &dyn HolonService| {
            let (mut all_links, mut keys) = (Vec::new(), Vec::new());
            for node in service.fetch_related_holons(self, sources, name)? {
                let mut links = SavedLinks::new();
                for (name, members) in node.relationships {
                    let mut ids = Vec::with_capacity(members.len());
                    for member in members {
                        let HolonReferenceWire::Smart(id) = member.reference else {
                            let fault = format!("a saved {name} link leads to an unsaved holon");
                            return Err(HolonError::InvalidWireFormat(fault));
                        };
                        keys.extend(member.key.map(|key| (id.clone(), key)));
                        ids.push(id);
                    }
                    links.insert(name, ids);
                }
                all_links.push(Arc::new(links));
            }
            Ok((all_links, keys))
        };
        let (links, _) = self.fetch(ask, |cache, (all_links, keys)| {
            for (id, key) in keys {
                let known = cache.live_keys.entry(id.clone());
                known.or_insert_with(|| Some(key.clone()));
            }
            for (source, links) in sources.iter().cloned().zip(all_links) {
                if let Some(name) = name {
                    let members = links.get(name).cloned().unwrap_or_default();
                    let known = cache.some_links.entry(source).or_default();
                    known.insert(name.clone(), members);
                } else {
                    cache.all_links.insert(source, links.clone());
                }
            }
        })?;
        Ok(links)
    }
}

fn saved_ids(holons: &[HolonReference]) -> impl Iterator<Item = &LocalId> {
    holons.iter().filter_map(|holon| match holon {
        HolonReference::Smart(saved) => Some(saved.local_id()),
        _ => None,
    })
}
