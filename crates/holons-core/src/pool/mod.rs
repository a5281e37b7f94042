//! The pools of a transaction: its transient holons and its Nursery.

mod backlinks;
mod holon;
mod members;

use std::collections::{BTreeMap, HashMap};

use backlinks::Backlinks;
pub(crate) use holon::{Links, PooledHolon, links_from};
use holons_model::{
    HolonError, HolonReferenceWire, LocalId, MapString, PropertyName, PropertyValue,
    RelationshipName, TemporaryId, TxId,
};
pub(crate) use members::Members;

/// Which of a transaction's two pools is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Transient,
    Staged,
}

impl Phase {
    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Transient => "transient",
            Self::Staged => "staged",
        }
    }

    pub(crate) fn wire(self, tx_id: TxId, id: TemporaryId) -> HolonReferenceWire {
        match self {
            Self::Transient => HolonReferenceWire::Transient { tx_id, id },
            Self::Staged => HolonReferenceWire::Staged { tx_id, id },
        }
    }
}

/// Holons in the order in which they arrived, indexed by id and by current key.
#[derive(Debug)]
pub(crate) struct Pool {
    phase: Phase,
    id_prefix: String,
    minted: u64,
    holons: Vec<PooledHolon>,
    slots: HashMap<TemporaryId, usize>,
    /// From a key, through each holder's key number, to its slot.
    by_key: HashMap<MapString, BTreeMap<u64, usize>>,
    /// Built on first use: a pool that a commit has just replaced is rarely edited again.
    backlinks: Option<Backlinks>,
}

impl Pool {
    pub fn new(phase: Phase, id_prefix: String) -> Self {
        Self {
            phase,
            id_prefix,
            minted: 0,
            holons: Vec::new(),
            slots: HashMap::new(),
            by_key: HashMap::new(),
            backlinks: None,
        }
    }

    pub fn holons(&self) -> &[PooledHolon] {
        &self.holons
    }

    pub fn contains(&self, id: &TemporaryId) -> bool {
        self.slots.contains_key(id)
    }

    pub fn get(&self, id: &TemporaryId) -> Result<&PooledHolon, HolonError> {
        Ok(&self.holons[self.slot(id)?])
    }

    /// Keys and new members go through [`Self::set_property`] and [`Self::add_members`] instead.
    pub fn get_mut(&mut self, id: &TemporaryId) -> Result<&mut PooledHolon, HolonError> {
        let slot = self.slot(id)?;
        Ok(&mut self.holons[slot])
    }

    /// An id that no holon here has, and that is never given out again.
    pub fn mint_id(&mut self) -> TemporaryId {
        loop {
            self.minted += 1;
            let id = TemporaryId(format!("{}{}", self.id_prefix, self.minted));
            if !self.contains(&id) {
                return id;
            }
        }
    }

    /// Adds a holon whose id is free.
    pub fn insert(&mut self, holon: PooledHolon) {
        let slot = self.holons.len();
        if let Some(backlinks) = &mut self.backlinks {
            backlinks.note_holon(slot, &holon);
        }
        self.slots.insert(holon.id.clone(), slot);
        self.holons.push(holon);
        self.index_key(slot);
    }

    /// Takes `holons` in place of its own. One that keeps its id and key keeps its versioned key.
    pub fn replace(&mut self, mut holons: Vec<PooledHolon>) {
        for holon in &mut holons {
            if let Some(old) = self.slots.get(&holon.id).map(|slot| &self.holons[*slot]) {
                holon.is_imported = old.is_imported;
                if old.key() == holon.key() {
                    holon.key_number = old.key_number;
                }
            }
        }
        self.slots = holons.iter().map(|it| it.id.clone()).zip(0..).collect();
        self.by_key.clear();
        self.backlinks = None;
        let (numbered, new): (Vec<_>, Vec<_>) =
            (0..holons.len()).partition(|slot| holons[*slot].key_number > 0);
        self.holons = holons;
        for slot in numbered.into_iter().chain(new) {
            self.index_key(slot);
        }
    }

    /// Sets a property or, given no value, removes it.
    pub fn set_property(
        &mut self,
        id: &TemporaryId,
        name: PropertyName,
        value: Option<PropertyValue>,
    ) -> Result<(), HolonError> {
        let slot = self.slot(id)?;
        let properties = &self.holons[slot].properties;
        let changes_key = name.as_str() == "Key" && properties.get(&name) != value.as_ref();
        if changes_key {
            self.unindex_key(slot);
        }
        let holon = &mut self.holons[slot];
        match value {
            Some(value) => holon.properties.insert(name, value),
            None => holon.properties.remove(&name),
        };
        holon.note_edit(true);
        if changes_key {
            self.index_key(slot);
        }
        Ok(())
    }

    pub fn add_members(
        &mut self,
        id: &TemporaryId,
        name: &RelationshipName,
        additions: Vec<HolonReferenceWire>,
    ) -> Result<(), HolonError> {
        let slot = self.slot(id)?;
        if additions.is_empty() {
            return Ok(());
        }
        let members = self.holons[slot].links.entry(name.clone()).or_default();
        for member in additions {
            if let Some(backlinks) = &mut self.backlinks {
                backlinks.note_member(slot, name, &member);
            }
            members.push(member);
        }
        Ok(())
    }

    /// The holons whose key is now `key`, in the order in which they took it.
    pub fn with_key(&self, key: &MapString) -> impl ExactSizeIterator<Item = &PooledHolon> {
        static NONE: BTreeMap<u64, usize> = BTreeMap::new();
        let slots = self.by_key.get(key).unwrap_or(&NONE);
        slots.values().map(|slot| &self.holons[*slot])
    }

    /// `{key}__{n}_{phase}` or, for a keyless holon, its id.
    pub fn versioned_key(&self, holon: &PooledHolon) -> MapString {
        MapString(match holon.key() {
            Some(key) => format!("{key}__{}_{}", holon.key_number, self.phase.as_str()),
            None => holon.id.0.clone(),
        })
    }

    pub fn with_versioned_key(&self, versioned_key: &MapString) -> Option<&PooledHolon> {
        let keyed = || {
            let (key, tail) = versioned_key.as_str().rsplit_once("__")?;
            let number = tail.split_once('_')?.0.parse().ok()?;
            self.by_key.get(&key.into())?.get(&number)
        };
        let keyless = || self.slots.get(&TemporaryId(versioned_key.0.clone()));
        let holon = &self.holons[*keyed().or_else(keyless)?];
        (self.versioned_key(holon) == *versioned_key).then_some(holon)
    }

    /// The entries that now stand for the saved holon `id`.
    pub fn stand_ins(&mut self, id: &LocalId) -> Vec<TemporaryId> {
        let slots = self.backlinks().stand_ins.get(id).cloned();
        let holons = slots.into_iter().flatten().map(|slot| &self.holons[slot]);
        holons
            .filter(|holon| holon.saved_id() == Some(id))
            .map(|holon| holon.id.clone())
            .collect()
    }

    /// The entries and relationships that now have the staged holon `id` as a member.
    pub fn referrers(
        &mut self,
        tx_id: TxId,
        id: &TemporaryId,
    ) -> Vec<(TemporaryId, RelationshipName)> {
        let member = Phase::Staged.wire(tx_id, id.clone());
        let candidates = self.backlinks().referrers.get(id).cloned();
        let current = |(slot, name): (usize, RelationshipName)| {
            let holon = &mut self.holons[slot];
            let is_member = holon.links.get_mut(&name)?.contains(&member);
            is_member.then(|| (holon.id.clone(), name))
        };
        candidates
            .into_iter()
            .flatten()
            .filter_map(current)
            .collect()
    }

    fn backlinks(&mut self) -> &Backlinks {
        self.backlinks
            .get_or_insert_with(|| Backlinks::of(&self.holons))
    }

    fn slot(&self, id: &TemporaryId) -> Result<usize, HolonError> {
        self.slots.get(id).copied().ok_or_else(|| {
            let phase = self.phase.as_str();
            HolonError::HolonNotFound(format!("no {phase} holon has the id {id}"))
        })
    }

    fn index_key(&mut self, slot: usize) {
        let holon = &mut self.holons[slot];
        let Some(key) = holon.key() else { return };
        let holders = self.by_key.entry(key.clone()).or_default();
        if holon.key_number == 0 {
            holon.key_number = holders.last_key_value().map_or(1, |(last, _)| last + 1);
        }
        holders.insert(holon.key_number, slot);
    }

    fn unindex_key(&mut self, slot: usize) {
        let holon = &mut self.holons[slot];
        let number = std::mem::take(&mut holon.key_number);
        if let Some(holders) = holon.key().and_then(|key| self.by_key.get_mut(key)) {
            holders.remove(&number);
        }
    }
}
