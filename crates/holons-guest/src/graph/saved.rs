//! The saved holons that one dance has met, each read at most once.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use holons_model::{HolonError, LocalId, MapString, RelationshipName, SavedHolon, key_of};

use super::{Graph, Holon, Members};
use crate::storage::{not_found, version_behind};

#[derive(Default)]
pub(super) struct SavedTable {
    by_id: HashMap<LocalId, Holon>,
    met: Vec<KnownHolon>,
}

struct KnownHolon {
    id: LocalId,
    /// The key that a link to it carried. Enough for a message, but never written.
    tagged_key: Option<MapString>,
    node: Option<Rc<SavedHolon>>,
    links: BTreeMap<String, Members>,
}

impl SavedTable {
    pub fn id(&self, position: usize) -> LocalId {
        self.met[position].id.clone()
    }

    pub fn alias(&mut self, id: &LocalId, holon: Holon) {
        self.by_id.insert(id.clone(), holon);
    }

    pub fn intern(&mut self, id: &LocalId, tagged_key: Option<&MapString>) -> Holon {
        if let Some(known) = self.by_id.get(id) {
            return *known;
        }
        let holon = Holon::Saved(self.met.len());
        self.alias(id, holon);
        self.met.push(KnownHolon {
            id: id.clone(),
            tagged_key: tagged_key.cloned(),
            node: None,
            links: BTreeMap::new(),
        });
        holon
    }
}

impl Graph<'_> {
    /// Reads in one go the saved holons that the Nursery names. One that never existed is an error.
    pub(super) fn fetch_known(&mut self) -> Result<(), HolonError> {
        let met = &mut self.saved.get_mut().met;
        if met.is_empty() {
            return Ok(());
        }
        let ids: Vec<_> = met.iter().map(|it| it.id.clone()).collect();
        for (met, node) in met.iter_mut().zip(self.store.get_many(&ids)?) {
            met.node = Some(Rc::new(node.ok_or_else(|| not_found(&met.id))?));
        }
        Ok(())
    }

    pub(super) fn node(&self, position: usize) -> Result<Rc<SavedHolon>, HolonError> {
        let met = &mut self.saved.borrow_mut().met[position];
        if let Some(node) = &met.node {
            return Ok(node.clone());
        }
        let node = self.store.get(&met.id)?.ok_or_else(|| not_found(&met.id))?;
        Ok(met.node.insert(Rc::new(node)).clone())
    }

    /// The holon that was saved as `id`.
    pub fn saved(&self, id: &LocalId) -> Holon {
        self.saved.borrow_mut().intern(id, None)
    }

    /// The names of the links that are saved on `holon`, in either direction.
    pub fn link_names(&self, holon: Holon) -> Result<BTreeSet<RelationshipName>, HolonError> {
        let Some(id) = self.saved_id(holon) else {
            return Ok(BTreeSet::new());
        };
        let links = self.store.all_links(&id)?.into_iter();
        Ok(links.map(|it| it.link.relationship_name).collect())
    }

    /// The id under which `holon` was saved before this dance, if it was.
    pub fn saved_id(&self, holon: Holon) -> Option<LocalId> {
        match holon {
            Holon::Entry(position) => self.entries[position].saved_id().cloned(),
            Holon::Saved(position) => Some(self.saved.borrow().id(position)),
        }
    }

    pub fn key(&self, holon: Holon) -> Result<Option<MapString>, HolonError> {
        Ok(match holon {
            Holon::Entry(position) => key_of(&self.entries[position].property_map).cloned(),
            Holon::Saved(position) => key_of(&self.node(position)?.property_map).cloned(),
        })
    }

    pub(super) fn saved_identity(&self, position: usize) -> String {
        let met = &self.saved.borrow().met[position];
        let key = match &met.node {
            Some(node) => key_of(&node.property_map),
            None => met.tagged_key.as_ref(),
        };
        key.map_or_else(|| met.id.to_string(), |key| key.0.clone())
    }

    /// The targets of the links of one name that are saved on `holon`.
    pub(super) fn saved_links(&self, holon: Holon, name: &str) -> Result<Members, HolonError> {
        if let Holon::Saved(position) = holon
            && let Some(known) = self.saved.borrow().met[position].links.get(name)
        {
            return Ok(known.clone());
        }
        let Some(id) = self.saved_id(holon) else {
            return Ok(self.no_members.clone());
        };
        let links = self.store.links(&id, &RelationshipName(name.into()))?;
        let mut table = self.saved.borrow_mut();
        let targets = links.iter().map(|it| match version_behind(&it.link) {
            Some(version) => table.intern(&version, None),
            None => table.intern(&it.link.target_id, it.link.target_key()),
        });
        let members: Members = targets.collect();
        if let Holon::Saved(position) = holon {
            table.met[position]
                .links
                .insert(name.to_owned(), members.clone());
        }
        Ok(members)
    }
}
