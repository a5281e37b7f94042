//! Which members of a relationship repeat, and which version of each its links lead to.

use std::collections::HashSet;
use std::hash::Hash;

use super::{DraftId, Model, Node, VersionId};

pub(super) fn has_repeats<T: Eq + Hash>(members: &[T]) -> bool {
    members.len() > 1 && HashSet::<&T>::from_iter(members).len() < members.len()
}

pub(super) fn once_each<T: Copy + Eq + Hash>(members: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = HashSet::new();
    members.into_iter().filter(|it| seen.insert(*it)).collect()
}

impl Model {
    /// The surviving holons that the draft's links of one name will lead to, in order.
    pub fn bound_members(&self, draft: DraftId, name: &str) -> Vec<Node> {
        let holon = Node::Draft(draft);
        let members = self.targets(holon, name).map(|it| self.identity(it));
        let is_gone = |it: &Node| matches!(it, Node::Version(id) if self.is_deleted(*id));
        let mut members = Vec::from_iter(members.filter(|it| !is_gone(it)));
        let root = |it: Node| self.root_of(it).map_or(it, Node::Version);
        if !has_repeats(&members) && members.iter().all(|it| root(*it) == *it) {
            return members;
        }
        let declaration = self.declaration(holon, name);
        if declaration.as_ref().is_some_and(|it| it.binds_lineage) {
            members.iter_mut().for_each(|it| *it = root(*it));
        }
        match declaration.is_some_and(|it| it.allows_duplicates) {
            true => members,
            false => once_each(members),
        }
    }

    /// The first version of a lineage that the draft names in one relationship.
    pub(super) fn named_version(&self, draft: DraftId, name: &str, root: VersionId) -> VersionId {
        let members = self.targets(Node::Draft(draft), name);
        let mut versions = members.filter_map(|it| self.link_target(it));
        versions
            .find(|it| self.versions[*it].root == root)
            .unwrap_or(root)
    }

    /// What a client reads. The model keeps the version behind each link back, and a client may be
    /// shown its root.
    pub(super) fn read_members(&self, version: VersionId, name: &str) -> Vec<Node> {
        let mut members = Vec::from_iter(self.linked(version, name));
        let is_later = |it: &VersionId| self.versions[*it].root != *it;
        if self.versions[version].inverse.contains_key(name) && members.iter().any(is_later) {
            members = once_each(members.into_iter().map(|it| self.shown_as(it, name)));
        }
        members.into_iter().map(Node::Version).collect()
    }

    /// The version that a link back to `source` leads to.
    pub(super) fn shown_as(&self, source: VersionId, inverse: &str) -> VersionId {
        let root = self.versions[source].root;
        let types = self
            .type_of(Node::Version(source))
            .filter(|_| root != source);
        let relationships = types
            .into_iter()
            .flat_map(|it| self.declared(it, "InstanceRelationships"));
        let mut inverses = relationships.flat_map(|it| self.targets(it.1, "HasInverse"));
        match inverses.any(|it| self.type_name(it) == Some(inverse) && self.binds_lineage(it)) {
            true => root,
            false => source,
        }
    }

    /// Whether the relationship's links lead to the root of a lineage, and not to one version.
    pub fn binds_lineage(&self, relationship: Node) -> bool {
        self.reader().binds_lineage(relationship) == Ok(true)
    }
}
