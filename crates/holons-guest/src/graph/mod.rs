//! The Nursery and the space as one graph: what will be saved if the transaction commits.

mod binding;
mod edits;
mod lineages;
mod saved;
mod views;

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use binding::NamedVersions;
pub(crate) use edits::Edit;
use holons_model::{
    HolonError, HolonReferenceWire, LocalId, RelationshipName, StagedHolon, StagedState, TxId,
};
use lineages::StagedVersions;
use saved::SavedTable;

use crate::storage::HolonStore;

/// A holon, by its position in the Nursery or among the saved holons met so far.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Holon {
    Entry(usize),
    Saved(usize),
}

impl std::hash::Hash for Holon {
    // One write, where the derived form makes two: this is the hottest code of a large load.
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_usize(match *self {
            Self::Entry(position) => position,
            Self::Saved(position) => !position,
        });
    }
}

pub(crate) type Members = Rc<[Holon]>;

pub(crate) struct Graph<'a> {
    store: &'a HolonStore<'a>,
    tx_id: TxId,
    space: &'a LocalId,
    /// Properties and states may change through this; ids and relationships may not.
    pub entries: &'a mut [StagedHolon],
    /// By temporary id, what each entry stands for. Abandoned and deleted ones are left out.
    stand_ins: HashMap<String, Holon>,
    /// For each entry, its relationships in name order.
    relationships: Vec<Vec<(RelationshipName, Members)>>,
    named_versions: NamedVersions,
    /// By entry, what each graph-only update changes.
    edits: HashMap<usize, Vec<Edit>>,
    /// The relationships of saved holons, as those changes will leave them.
    edited: HashMap<(Holon, String), Members>,
    saved: RefCell<SavedTable>,
    referrers: OnceCell<HashMap<(Holon, String), Vec<Holon>>>,
    /// By key, the staged lineage that has it, or `None` if several do.
    staged_keys: OnceCell<HashMap<String, Option<Holon>>>,
    staged_versions: OnceCell<StagedVersions>,
    /// Keys that no saved holon has ever had.
    unused_keys: HashSet<String>,
    no_members: Members,
}

/// Whether the entry is, or was committed as, an update that keeps its id.
pub(crate) fn is_graph_only(entry: &StagedHolon) -> bool {
    match &entry.staged_state {
        StagedState::Committed(id) => entry.versioned_source_id.as_ref() == Some(id),
        state => *state == StagedState::ForUpdateGraphOnly,
    }
}

impl<'a> Graph<'a> {
    pub fn new(
        store: &'a HolonStore<'a>,
        tx_id: TxId,
        space: &'a LocalId,
        entries: &'a mut [StagedHolon],
    ) -> Result<Self, HolonError> {
        let mut graph = Self {
            store,
            tx_id,
            space,
            stand_ins: HashMap::with_capacity(entries.len()),
            relationships: Vec::with_capacity(entries.len()),
            entries,
            named_versions: HashMap::new(),
            edits: HashMap::new(),
            edited: HashMap::new(),
            saved: RefCell::default(),
            referrers: OnceCell::new(),
            staged_keys: OnceCell::new(),
            staged_versions: OnceCell::new(),
            unused_keys: HashSet::new(),
            no_members: Rc::new([]),
        };
        graph.place_entries()?;
        let mut repeated = HashMap::new();
        for position in 0..graph.entries.len() {
            let mut relationships = graph.resolve_relationships(&graph.entries[position])?;
            for (place, (_, members)) in relationships.iter_mut().enumerate() {
                if has_repeats(members) {
                    let once = distinct(members);
                    repeated.insert((position, place), std::mem::replace(members, once));
                }
            }
            graph.relationships.push(relationships);
        }
        graph.fetch_known()?;
        graph.bind_members(&repeated)?;
        graph.gather_edits()?;
        Ok(graph)
    }

    /// Spares the key index a second question about keys that the caller found unused.
    pub fn trust_unused(&mut self, keys: HashSet<String>) {
        self.unused_keys = keys;
    }

    fn place_entries(&mut self) -> Result<(), HolonError> {
        // A committed entry may not have its links yet, so it is read from the Nursery.
        for (position, entry) in self.entries.iter().enumerate() {
            if let StagedState::Committed(id) = &entry.staged_state
                && !is_graph_only(entry)
            {
                self.saved.get_mut().alias(id, Holon::Entry(position));
            }
        }
        for (position, entry) in self.entries.iter().enumerate() {
            if entry.staged_state == StagedState::Abandoned {
                continue;
            }
            if let Some(source) = &entry.versioned_source_id {
                self.surviving(source)?;
            }
            let stand_in = match entry.saved_id() {
                Some(id) => self.surviving(id)?,
                None => Some(Holon::Entry(position)),
            };
            if let Some(stand_in) = stand_in {
                self.stand_ins.insert(entry.id.0.clone(), stand_in);
            }
        }
        Ok(())
    }

    fn resolve_relationships(
        &self,
        entry: &StagedHolon,
    ) -> Result<Vec<(RelationshipName, Members)>, HolonError> {
        if entry.staged_state == StagedState::Abandoned {
            return Ok(Vec::new());
        }
        let mut relationships = Vec::with_capacity(entry.relationships.len());
        for (name, references) in &entry.relationships {
            let mut members = Vec::with_capacity(references.len());
            for reference in references {
                if let Some(member) = self.resolve(reference)? {
                    members.push(member);
                }
            }
            // A new version also follows its source, whatever predecessor its author gave it.
            if name.as_str() == "Predecessor"
                && !members.is_empty()
                && !is_graph_only(entry)
                && let Some(source) = &entry.versioned_source_id
            {
                members.extend(self.surviving(source)?);
            }
            relationships.push((name.clone(), members.into()));
        }
        Ok(relationships)
    }

    /// The holon that `reference` stands for, unless it was abandoned or deleted.
    pub fn resolve(&self, reference: &HolonReferenceWire) -> Result<Option<Holon>, HolonError> {
        match reference {
            HolonReferenceWire::Smart(id) => self.surviving(id),
            HolonReferenceWire::Staged { id, .. } => Ok(self.stand_ins.get(&id.0).copied()),
            HolonReferenceWire::Transient { .. } => Ok(None),
        }
    }

    /// The saved holon `id`, unless it was deleted.
    pub fn surviving(&self, id: &LocalId) -> Result<Option<Holon>, HolonError> {
        Ok(match self.store.is_deleted(id)? {
            true => None,
            false => Some(self.saved(id)),
        })
    }

    /// The holon that the entry at `position` stands for, unless it was abandoned or deleted.
    pub fn stand_in(&self, position: usize) -> Option<Holon> {
        self.stand_ins.get(&self.entries[position].id.0).copied()
    }

    /// Whether the entry at `position` is an update of a deleted lineage. It will never be saved, so
    /// it breaks no rule and stands in nobody's way.
    pub fn has_ended(&self, position: usize) -> Result<bool, HolonError> {
        match &self.entries[position].versioned_source_id {
            Some(source) => self.store.is_deleted(source),
            None => Ok(false),
        }
    }

    /// The relationships of the entry at `position`, emptied ones included.
    pub fn relationships(&self, position: usize) -> &[(RelationshipName, Members)] {
        &self.relationships[position]
    }

    fn own_members(&self, position: usize, name: &str) -> Members {
        let relationships = self.relationships(position);
        match relationships.binary_search_by(|(own, _)| own.as_str().cmp(name)) {
            Ok(found) => relationships[found].1.clone(),
            Err(_) => self.no_members.clone(),
        }
    }
}

fn has_repeats(members: &[Holon]) -> bool {
    members.len() > 1 && HashSet::<&Holon>::from_iter(members).len() < members.len()
}

fn distinct(members: &[Holon]) -> Members {
    let mut seen = HashSet::with_capacity(members.len());
    members
        .iter()
        .copied()
        .filter(|it| seen.insert(*it))
        .collect()
}
