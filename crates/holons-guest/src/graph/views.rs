//! The graph as descriptors and validation see it.

use std::collections::HashMap;

use holons_core::{HolonGraph, SpaceGraph};
use holons_model::{BaseValue, HolonError, HolonReferenceWire, key_of};

use super::{Graph, Holon, Members};

impl HolonGraph for Graph<'_> {
    type Holon = Holon;

    fn property(&self, holon: Holon, name: &str) -> Result<Option<BaseValue>, HolonError> {
        Ok(match holon {
            Holon::Entry(position) => self.entries[position].property_map.get(name).cloned(),
            Holon::Saved(position) => self.node(position)?.property_map.get(name).cloned(),
        })
    }

    fn related(&self, holon: Holon, name: &str) -> Result<Members, HolonError> {
        self.members(holon, name)
    }

    fn referrers(
        &self,
        holon: Holon,
        name: &str,
        inverse_name: &str,
    ) -> Result<Vec<Holon>, HolonError> {
        let mut sources = self.saved_links(holon, inverse_name)?.to_vec();
        // What an edit leaves of a saved relationship is among the staged referrers.
        sources.retain(|source| !self.edited.contains_key(&(*source, name.to_owned())));
        let staged = self.referrers.get_or_init(|| self.staged_referrers());
        for &source in staged.get(&(holon, name.to_owned())).into_iter().flatten() {
            if !matches!(source, Holon::Entry(position) if self.has_ended(position)?) {
                sources.push(source);
            }
        }
        Ok(sources)
    }

    fn identity(&self, holon: Holon) -> String {
        match holon {
            Holon::Entry(position) => {
                let entry = &self.entries[position];
                key_of(&entry.property_map)
                    .map_or(&entry.id.0, |key| &key.0)
                    .clone()
            }
            Holon::Saved(position) => self.saved_identity(position),
        }
    }

    fn reference(&self, holon: Holon) -> HolonReferenceWire {
        match holon {
            Holon::Entry(position) => HolonReferenceWire::Staged {
                tx_id: self.tx_id,
                id: self.entries[position].id.clone(),
            },
            Holon::Saved(position) => HolonReferenceWire::Smart(self.saved.borrow().id(position)),
        }
    }
}

impl SpaceGraph for Graph<'_> {
    fn lineage(&self, holon: Holon) -> Result<Holon, HolonError> {
        let root = match holon {
            Holon::Saved(position) => self.node(position)?.original_id.clone(),
            Holon::Entry(position) => match &self.entries[position].versioned_source_id {
                Some(source) => self.store.get(source)?.map(|it| it.lineage_id().clone()),
                None => None,
            },
        };
        Ok(root.map_or(holon, |root| self.saved(&root)))
    }

    fn is_key_taken(&self, key: &str, holon: Holon) -> Result<bool, HolonError> {
        let staged_keys = match self.staged_keys.get() {
            Some(known) => known,
            None => {
                let gathered = self.gather_staged_keys()?;
                self.staged_keys.get_or_init(|| gathered)
            }
        };
        let lineage = self.lineage(holon)?;
        if staged_keys
            .get(key)
            .is_some_and(|owner| *owner != Some(lineage))
        {
            return Ok(true);
        }
        if self.unused_keys.contains(key) {
            return Ok(false);
        }
        let own_root = self.saved_id(lineage);
        let holders = self.store.key_holders(key)?;
        Ok(holders
            .iter()
            .any(|it| Some(&it.lineage_id) != own_root.as_ref()))
    }

    fn is_space(&self, holon: Holon) -> bool {
        self.saved_id(holon).as_ref() == Some(self.space)
    }

    fn versions(&self, holon: Holon) -> Result<Vec<Holon>, HolonError> {
        self.versions_from(self.lineage(holon)?)
    }

    fn is_superseded(&self, holon: Holon) -> Result<bool, HolonError> {
        self.has_successor(holon)
    }

    fn copied(&self, holon: Holon, name: &str) -> Result<Vec<Holon>, HolonError> {
        match holon {
            Holon::Entry(position) => self.copied_members(position, name),
            Holon::Saved(_) => Ok(Vec::new()),
        }
    }
}

impl Graph<'_> {
    fn staged_referrers(&self) -> HashMap<(Holon, String), Vec<Holon>> {
        let mut referrers: HashMap<_, Vec<_>> = HashMap::new();
        for position in 0..self.entries.len() {
            let Some(source) = self.stand_in(position) else {
                continue;
            };
            let edited = self.edits(position).iter().map(|edit| &edit.name);
            let own = match source == Holon::Entry(position) {
                true => self.relationships(position),
                false => &[],
            };
            for name in edited.chain(own.iter().map(|(name, _)| name)) {
                let members = match self.edited.get(&(source, name.to_string())) {
                    Some(members) => members.clone(),
                    None => self.own_members(position, name.as_str()),
                };
                for &target in members.iter() {
                    referrers
                        .entry((target, name.to_string()))
                        .or_default()
                        .push(source);
                }
            }
        }
        referrers
    }

    fn gather_staged_keys(&self) -> Result<HashMap<String, Option<Holon>>, HolonError> {
        let mut owners = HashMap::with_capacity(self.entries.len());
        for (position, entry) in self.entries.iter().enumerate() {
            if entry.staged_state.writes_node()
                && !self.has_ended(position)?
                && let Some(key) = key_of(&entry.property_map)
            {
                let lineage = Some(self.lineage(Holon::Entry(position))?);
                let owner = owners.entry(key.0.clone()).or_insert(lineage);
                if *owner != lineage {
                    *owner = None;
                }
            }
        }
        Ok(owners)
    }
}
