//! Transient and staged holons, and the edits that a client makes to them.

use std::collections::HashSet;

use holons_model::{
    BaseValue, CoreRelationshipTypeName, MapString, PropertyMap, RelationshipName, ToPropertyName,
    key_of,
};

use super::{DraftId, Links, Model, Node, VersionId};

/// Where a draft stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// It is never saved.
    Transient,
    /// It is staged, and awaits a commit.
    Live,
    /// It was staged, then given up.
    Abandoned,
    /// It was saved as this version.
    Committed(VersionId),
    /// An untouched update, whose transaction has closed.
    Unchanged(VersionId),
}

/// How far an update has moved from its source. It never moves back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// It saves nothing.
    Nothing,
    /// It changes links, and keeps the holon's id.
    Links,
    /// It saves a new version.
    Definition,
}

#[derive(Clone, Debug)]
pub struct Draft {
    pub tx: u32,
    pub phase: Phase,
    pub properties: PropertyMap,
    /// An emptied relationship stays, since it makes an undescribed holon's commit incomplete.
    pub relationships: Links<Node>,
    /// For an update, the version that it was staged from.
    pub source: Option<VersionId>,
    /// For an update, the links that it started with.
    pub copied: Links<VersionId>,
    pub change: Change,
    pub(crate) keyless_name: String,
}

impl Model {
    pub(super) fn add_draft(&mut self, phase: Phase, properties: PropertyMap) -> DraftId {
        let id = self.drafts.len();
        let keyless_name = match key_of(&properties) {
            Some(key) => format!("the former {key}"),
            None => {
                // Staging makes a holon's second draft, which should have its first one's number.
                let count = match phase {
                    Phase::Transient => &mut self.keyless_transients,
                    _ => &mut self.keyless_staged,
                };
                *count += 1;
                format!("keyless holon {count}")
            }
        };
        self.drafts.push(Draft {
            tx: self.tx,
            phase,
            properties,
            relationships: Links::new(),
            source: None,
            copied: Links::new(),
            change: Change::Nothing,
            keyless_name,
        });
        id
    }

    /// The staged holons of the active transaction, oldest first, whatever became of them.
    pub fn nursery(&self) -> impl Iterator<Item = DraftId> {
        (0..self.drafts.len()).filter(|id| {
            self.drafts[*id].tx == self.tx && self.drafts[*id].phase != Phase::Transient
        })
    }

    /// Stages a copy of `original`, without members that a staged holon cannot have.
    pub(super) fn stage_copy(&mut self, original: Node) -> DraftId {
        let can_be_member = |member: &Node| match member {
            Node::Draft(draft) => !matches!(
                self.drafts[*draft].phase,
                Phase::Transient | Phase::Abandoned
            ),
            Node::Version(_) => true,
        };
        let mut relationships: Links<Node> = match original {
            Node::Draft(draft) => self.drafts[draft].relationships.clone(),
            Node::Version(version) => {
                let names = self.versions[version].forward.keys();
                names
                    .map(|name| {
                        (
                            name.clone(),
                            self.targets(original, name.as_str()).collect(),
                        )
                    })
                    .collect()
            }
        };
        relationships.retain(|_, members| {
            members.retain(can_be_member);
            !members.is_empty()
        });
        let copy = self.add_draft(Phase::Live, self.properties(original).clone());
        self.drafts[copy].relationships = relationships;
        copy
    }

    pub(super) fn stage_clone(&mut self, original: Node, key: &MapString) -> DraftId {
        let clone = self.stage_copy(original);
        let draft = &mut self.drafts[clone];
        draft.relationships.remove("Predecessor");
        draft.properties.insert(
            "Key".to_property_name(),
            BaseValue::StringValue(key.clone()),
        );
        clone
    }

    pub(super) fn stage_update(&mut self, original: Node) -> DraftId {
        let update = self.stage_copy(original);
        if let Node::Version(source) = original {
            self.drafts[update].relationships.remove("Predecessor");
            self.drafts[update].source = Some(source);
            self.drafts[update].keyless_name =
                self.versions[self.versions[source].root].name.clone();
            self.drafts[update].copied = self.saved_members(update);
        }
        update
    }

    pub(super) fn edit_properties(&mut self, draft: DraftId, edit: impl FnOnce(&mut PropertyMap)) {
        edit(&mut self.drafts[draft].properties);
        self.drafts[draft].change = Change::Definition;
    }

    /// Those of `targets` that are not already members, each once. A deleted member still is one.
    pub fn newcomers(&self, holon: Node, name: &str, targets: &[Node]) -> Vec<Node> {
        let members = self.members(holon, name).into_iter();
        let mut present: HashSet<Node> = members.map(|it| self.identity(it)).collect();
        let targets = targets.iter().copied();
        targets
            .filter(|it| present.insert(self.identity(*it)))
            .collect()
    }

    pub(super) fn add_members(
        &mut self,
        draft: DraftId,
        name: &RelationshipName,
        targets: Vec<Node>,
    ) {
        let holon = Node::Draft(draft);
        let keeps_repeats = self.drafts[draft].phase == Phase::Transient
            || self
                .declaration(holon, name.as_str())
                .map_or(self.type_of(holon).is_none(), |it| it.allows_duplicates);
        let added = match keeps_repeats {
            true => targets,
            false => self.newcomers(holon, name.as_str(), &targets),
        };
        if !added.is_empty() {
            self.note_link_change(draft, name);
            self.drafts[draft]
                .relationships
                .entry(name.clone())
                .or_default()
                .extend(added);
        }
    }

    /// The root of the surviving lineage that `node` is a version or an update of.
    pub fn root_of(&self, node: Node) -> Option<VersionId> {
        let version = match self.settled(node) {
            Node::Version(version) => version,
            Node::Draft(draft) if self.drafts[draft].phase == Phase::Abandoned => return None,
            Node::Draft(draft) => self.drafts[draft].source?,
        };
        (!self.is_deleted(version)).then_some(self.versions[version].root)
    }

    /// Those of `targets` that are not members themselves.
    pub(crate) fn strangers(&self, holon: Node, name: &str, targets: &[Node]) -> Vec<Node> {
        let members = self.members(holon, name).into_iter();
        let members: HashSet<Node> = members.map(|it| self.identity(it)).collect();
        let targets = targets.iter().copied();
        targets
            .filter(|it| !members.contains(&self.identity(*it)))
            .collect()
    }

    /// A target that is not a member itself takes the members of its lineage.
    pub(super) fn remove_members(
        &mut self,
        draft: DraftId,
        name: &RelationshipName,
        targets: Vec<Node>,
    ) {
        let strangers = self.strangers(Node::Draft(draft), name.as_str(), &targets);
        let roots: HashSet<_> = strangers
            .iter()
            .filter_map(|it| self.root_of(*it))
            .collect();
        let removed: HashSet<Node> = targets.into_iter().map(|it| self.identity(it)).collect();
        let Some(members) = self.drafts[draft].relationships.get(name) else {
            return;
        };
        let kept: Vec<Node> = members
            .iter()
            .copied()
            .filter(|it| !removed.contains(&self.identity(*it)))
            .filter(|it| self.root_of(*it).is_none_or(|root| !roots.contains(&root)))
            .collect();
        if kept.len() < members.len() {
            self.note_link_change(draft, name);
            self.drafts[draft].relationships.insert(name.clone(), kept);
        }
    }

    fn note_link_change(&mut self, draft: DraftId, name: &RelationshipName) {
        let change = match self.declaration(Node::Draft(draft), name.as_str()) {
            Some(declaration) if !declaration.is_definitional => Change::Links,
            _ => Change::Definition,
        };
        self.drafts[draft].change = self.drafts[draft].change.max(change);
    }

    pub(super) fn describe(&mut self, draft: DraftId, descriptor: Node) {
        let name = CoreRelationshipTypeName::DescribedBy.as_relationship_name();
        let current = self.members(Node::Draft(draft), name.as_str());
        let mut is_changed =
            !matches!(current[..], [only] if self.identity(only) == self.identity(descriptor));
        if is_changed {
            self.drafts[draft]
                .relationships
                .insert(name, vec![descriptor]);
        }
        for (property, value) in self.defaults(descriptor) {
            self.drafts[draft]
                .properties
                .entry(property)
                .or_insert_with(|| {
                    is_changed = true;
                    value
                });
        }
        if is_changed {
            self.drafts[draft].change = Change::Definition;
        }
    }

    pub(super) fn abandon(&mut self, abandoned: DraftId) {
        self.drafts[abandoned].phase = Phase::Abandoned;
        for draft in self.nursery().collect::<Vec<_>>() {
            self.drafts[draft].relationships.retain(|_, members| {
                let before = members.len();
                members.retain(|member| *member != Node::Draft(abandoned));
                members.len() == before || !members.is_empty()
            });
        }
    }

    /// What `node` counts as among members: an update that writes no node stands for its source.
    pub fn identity(&self, node: Node) -> Node {
        let Node::Draft(id) = node else { return node };
        match &self.drafts[id] {
            Draft {
                phase: Phase::Live,
                source: Some(source),
                change: Change::Nothing | Change::Links,
                ..
            } => Node::Version(*source),
            _ => self.settled(node),
        }
    }

    /// The surviving version that a link to `node` would point at, if there is one yet.
    pub(crate) fn link_target(&self, node: Node) -> Option<VersionId> {
        match self.identity(node) {
            Node::Version(version) if !self.is_deleted(version) => Some(version),
            _ => None,
        }
    }

    /// The draft's relationships, as the versions that its links would point at.
    pub(super) fn saved_members(&self, draft: DraftId) -> Links<VersionId> {
        let names = self.drafts[draft].relationships.keys();
        let saved = |name: &RelationshipName| {
            let members = self.bound_members(draft, name.as_str()).into_iter();
            (
                name.clone(),
                members.filter_map(|it| self.link_target(it)).collect(),
            )
        };
        names.map(saved).collect()
    }
}
