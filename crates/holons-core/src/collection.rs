//! The members of relationships, as a reader gets them.

use std::collections::BTreeMap;

use holons_model::{CollectionState, HolonError, RelationshipName};

use crate::HolonReference;

/// Holons in order, as they were when they were read. A member may repeat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HolonCollection {
    state: CollectionState,
    members: Vec<HolonReference>,
}

impl HolonCollection {
    pub(crate) fn new(state: CollectionState, members: Vec<HolonReference>) -> Self {
        Self { state, members }
    }

    /// The members.
    pub fn members(&self) -> &[HolonReference] {
        &self.members
    }

    /// The members, taken out.
    pub fn into_members(self) -> Vec<HolonReference> {
        self.members
    }

    /// How many members there are.
    pub fn len(&self) -> usize {
        self.members.len()
    }

    /// Whether there are no members.
    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }
}

/// Every relationship of one holon, ordered by name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RelationshipMap(pub(crate) BTreeMap<RelationshipName, HolonCollection>);

impl RelationshipMap {
    /// Each relationship with its members. One that an edit emptied is included.
    pub fn iter(&self) -> impl Iterator<Item = (&RelationshipName, &HolonCollection)> {
        self.0.iter()
    }
}

/// Relationships as a plain value that a test can build, and compare with a holon's.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct EssentialRelationshipMap(RelationshipMap);

impl EssentialRelationshipMap {
    /// Appends `holons` to a relationship, which starts in `state` if it is new.
    pub fn add_related_holons(
        &mut self,
        state: CollectionState,
        name: RelationshipName,
        holons: Vec<HolonReference>,
    ) -> Result<(), HolonError> {
        if !holons.is_empty() {
            let empty = HolonCollection::new(state, Vec::new());
            self.0.0.entry(name).or_insert(empty).members.extend(holons);
        }
        Ok(())
    }

    /// Removes every occurrence of `holons`. An emptied relationship stays.
    pub fn remove_related_holons(
        &mut self,
        name: &RelationshipName,
        holons: Vec<HolonReference>,
    ) -> Result<(), HolonError> {
        let collection = self.0.0.get_mut(name).ok_or_else(|| {
            HolonError::InvalidRelationship(format!("there is no {name} to remove from"))
        })?;
        collection.members.retain(|it| !holons.contains(it));
        Ok(())
    }
}

impl From<RelationshipMap> for EssentialRelationshipMap {
    fn from(relationships: RelationshipMap) -> Self {
        Self(relationships)
    }
}
