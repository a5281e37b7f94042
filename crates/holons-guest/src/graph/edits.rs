//! What graph-only updates change on the saved holons that they stand for.

use std::collections::{BTreeSet, HashSet};

use holons_model::{HolonError, RelationshipName};

use super::{Graph, Holon, Members, distinct, has_repeats, is_graph_only};

/// The links of one name that an entry adds and removes.
#[derive(Clone)]
pub(crate) struct Edit {
    pub name: RelationshipName,
    pub added: Members,
    pub removed: Vec<Holon>,
    /// Whether the removed ones go first, so that the added ones are the whole list anew.
    pub replaces: bool,
}

impl Edit {
    pub fn adding(name: &RelationshipName, added: Members) -> Self {
        Self {
            name: name.clone(),
            added,
            removed: Vec::new(),
            replaces: false,
        }
    }

    /// What turns `copied` into `current`. A list with repeats is replaced, unless whole members
    /// only leave it or join its end.
    fn between(name: &RelationshipName, copied: &[Holon], current: &Members) -> Self {
        let (added, removed) = (without(current, copied), without(copied, current));
        let mut edit = Self::adding(name, distinct(&added));
        edit.removed = distinct(&removed).to_vec();
        if (has_repeats(copied) || has_repeats(current)) && edit.applied_to(copied) != *current {
            edit.removed = distinct(&[copied, current].concat()).to_vec();
            (edit.added, edit.replaces) = (current.clone(), true);
        }
        edit
    }

    fn applied_to(&self, members: &[Holon]) -> Members {
        let mut members = without(members, &self.removed);
        members.extend(without(&self.added, &members));
        members.into()
    }
}

/// The end of an ordered relationship, which an entry links afresh.
pub(crate) struct Reordering {
    pub tail: Members,
    /// Those of the tail that were members before.
    pub moved: HashSet<Holon>,
}

impl Graph<'_> {
    /// The difference between a graph-only entry and the links that it copied.
    pub fn edits(&self, position: usize) -> &[Edit] {
        self.edits.get(&position).map_or(&[], Vec::as_slice)
    }

    pub(super) fn gather_edits(&mut self) -> Result<(), HolonError> {
        for position in 0..self.entries.len() {
            if is_graph_only(&self.entries[position])
                && let Some(source) = self.stand_in(position)
            {
                let edits = self.difference(position)?;
                for edit in &edits {
                    let members = edit.applied_to(&self.members(source, edit.name.as_str())?);
                    self.edited.insert((source, edit.name.to_string()), members);
                }
                self.edits.insert(position, edits);
            }
        }
        Ok(())
    }

    /// The surviving members that the entry at `position` started with.
    pub(super) fn copied_members(
        &self,
        position: usize,
        name: &str,
    ) -> Result<Vec<Holon>, HolonError> {
        let mut copied = Vec::new();
        for id in self.entries[position]
            .copied_links
            .get(name)
            .into_iter()
            .flatten()
        {
            copied.extend(self.surviving(id)?);
        }
        Ok(copied)
    }

    /// Links are read oldest first. So for a graph-only entry to keep its order, these members must
    /// be linked in turn: all from the first that is new or out of place. `None` if none has moved.
    pub fn reordering(
        &self,
        position: usize,
        name: &str,
    ) -> Result<Option<Reordering>, HolonError> {
        let (copied, current) = (
            self.copied_members(position, name)?,
            self.own_members(position, name),
        );
        let mut unmatched = copied.iter();
        let in_place = current
            .iter()
            .take_while(|member| unmatched.any(|it| it == *member))
            .count();
        let (tail, copied) = (&current[in_place..], HashSet::<&Holon>::from_iter(&copied));
        let moved: HashSet<Holon> = tail
            .iter()
            .filter(|it| copied.contains(it))
            .copied()
            .collect();
        Ok((!moved.is_empty()).then(|| Reordering {
            tail: tail.into(),
            moved,
        }))
    }

    fn difference(&self, position: usize) -> Result<Vec<Edit>, HolonError> {
        let entry = &self.entries[position];
        let names = entry.relationships.keys().chain(entry.copied_links.keys());
        let mut edits = Vec::new();
        for name in names.collect::<BTreeSet<_>>() {
            let copied = self.copied_members(position, name.as_str())?;
            let current = self.own_members(position, name.as_str());
            let edit = Edit::between(name, &copied, &current);
            if !edit.added.is_empty() || !edit.removed.is_empty() {
                edits.push(edit);
            }
        }
        Ok(edits)
    }

    /// The members of a relationship once every edit gathered so far is applied.
    pub(super) fn members(&self, holon: Holon, name: &str) -> Result<Members, HolonError> {
        let stand_in = match holon {
            Holon::Entry(position) => self.stand_in(position).unwrap_or(holon),
            Holon::Saved(_) => holon,
        };
        if !self.edited.is_empty()
            && let Some(members) = self.edited.get(&(stand_in, name.to_owned()))
        {
            return Ok(members.clone());
        }
        match (holon, stand_in) {
            (Holon::Saved(_), _) => self.saved_links(holon, name),
            // The update keeps an id that an incomplete commit saved, and could not copy links
            // that were still to come.
            (Holon::Entry(update), Holon::Entry(saved_by))
                if self.entries[update].versioned_source_id.is_some() =>
            {
                Ok(self.own_members(saved_by, name))
            }
            (Holon::Entry(position), _) => Ok(self.own_members(position, name)),
        }
    }
}

fn without(members: &[Holon], others: &[Holon]) -> Vec<Holon> {
    let others: HashSet<_> = others.iter().collect();
    members
        .iter()
        .filter(|it| !others.contains(it))
        .copied()
        .collect()
}
