//! Exact comparisons of real holons with the model's, which list every difference.

use std::collections::{BTreeMap, BTreeSet};

use dance_report::Difference;
use holons_core::{HolonReference, ReadableHolon};
use holons_model::{HolonReferenceWire, MapString, RelationshipName, StagedState};

use super::{Checked, ExecutionHolons};
use crate::model::{Change, DraftId, Node, Phase};

/// Past this many members, a difference shows only those that differ.
pub(super) const LISTED_IN_FULL: usize = 12;

/// A real holon, as far as the model knows it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Member {
    Known(Node),
    /// No step accounts for it; this is all that can be said of it.
    Stranger(String),
}

pub(super) type Members = BTreeMap<RelationshipName, Vec<Member>>;

pub(super) fn figure<T: PartialEq + ToString>(
    name: &str,
    expected: T,
    found: T,
) -> Option<Difference> {
    (expected != found).then(|| Difference::new(name, expected, found))
}

impl ExecutionHolons {
    pub(super) fn member(&self, reference: &HolonReference) -> Member {
        match self.node(&reference.to_wire()) {
            Some(node) => Member::Known(node),
            None => stranger(reference.key().ok().flatten().as_ref()),
        }
    }

    pub(super) fn members(&self, references: &[HolonReference]) -> Vec<Member> {
        references
            .iter()
            .map(|reference| self.member(reference))
            .collect()
    }

    /// The far end of a saved link, whose tag must carry that holon's key.
    pub(super) fn linked_member(
        &self,
        target: &HolonReferenceWire,
        key: Option<&MapString>,
    ) -> Member {
        let Some(node) = self.node(target) else {
            return stranger(key);
        };
        let tagged = key.map_or("", MapString::as_str);
        if self.model.key(node).unwrap_or_default() == tagged {
            return Member::Known(node);
        }
        let name = self.model.name(node);
        Member::Stranger(match key {
            Some(key) => format!("{name} (linked under the key {key})"),
            None => format!("{name} (linked without its key)"),
        })
    }

    /// The author's name for a holon, with its phase where that tells it from a namesake.
    pub(super) fn label(&self, member: &Member) -> String {
        let node = match member {
            Member::Known(node) => *node,
            Member::Stranger(label) => return label.clone(),
        };
        let note = match node {
            Node::Version(version) if self.model.versions[version].is_hidden => " (out of sight)",
            Node::Version(version) if self.model.is_deleted(version) => " (deleted)",
            Node::Version(_) => "",
            Node::Draft(draft) => match (
                self.model.drafts[draft].phase,
                self.model.drafts[draft].source,
            ) {
                (Phase::Transient, _) => " (transient)",
                (Phase::Abandoned, _) => " (abandoned)",
                (_, Some(_)) => " (update)",
                (_, None) => "",
            },
        };
        format!("{}{note}", self.model.name(node))
    }

    pub(super) fn list(&self, members: &[Member]) -> String {
        format!(
            "{:?}",
            members
                .iter()
                .map(|member| self.label(member))
                .collect::<Vec<_>>()
        )
    }

    /// Compares two lists of holons, as multisets unless `is_ordered`.
    pub(super) fn member_difference(
        &self,
        name: &str,
        expected: impl IntoIterator<Item = Node>,
        mut found: Vec<Member>,
        is_ordered: bool,
    ) -> Option<Difference> {
        let mut expected: Vec<Member> = expected.into_iter().map(Member::Known).collect();
        if !is_ordered {
            expected.sort();
            found.sort();
        }
        if expected == found {
            return None;
        }
        let mut balance: BTreeMap<&Member, isize> = BTreeMap::new();
        expected
            .iter()
            .for_each(|member| *balance.entry(member).or_default() += 1);
        found
            .iter()
            .for_each(|member| *balance.entry(member).or_default() -= 1);
        let surplus = |sign: isize| -> Vec<Member> {
            let own = balance.iter().flat_map(|(member, count)| {
                vec![(*member).clone(); (count * sign).max(0) as usize]
            });
            own.collect()
        };
        let (missing, unexpected) = (surplus(1), surplus(-1));
        let in_full = is_ordered || expected.len().max(found.len()) <= LISTED_IN_FULL;
        let side = |all: &[Member], own: &[Member]| match (in_full, all.len() - own.len()) {
            (true, _) | (_, 0) => self.list(all),
            (_, shared) if own.is_empty() => format!("the {shared} in common"),
            (_, shared) => format!("{} and the {shared} in common", self.list(own)),
        };
        let labels = |own: &[Member]| own.iter().map(|it| self.label(it)).collect();
        Some(Difference {
            missing: labels(&missing),
            unexpected: labels(&unexpected),
            ..Difference::new(name, side(&expected, &missing), side(&found, &unexpected))
        })
    }

    pub(super) fn is_ordered(&self, holon: Node, name: &str) -> bool {
        self.model
            .declaration(holon, name)
            .is_some_and(|it| it.is_ordered)
    }

    /// Compares all of a holon's relationships. An empty one equals an absent one.
    pub(super) fn relationship_differences(
        &self,
        holon: Node,
        mut found: Members,
    ) -> Vec<Difference> {
        let mut expected = self.model.relationships(holon);
        let names: BTreeSet<RelationshipName> =
            expected.keys().chain(found.keys()).cloned().collect();
        let compare = |name: RelationshipName| {
            let (expected, found) = (
                expected.remove(&name).unwrap_or_default(),
                found.remove(&name).unwrap_or_default(),
            );
            if expected
                .iter()
                .copied()
                .map(Member::Known)
                .eq(found.iter().cloned())
            {
                return None;
            }
            self.member_difference(
                name.as_str(),
                expected,
                found,
                self.is_ordered(holon, name.as_str()),
            )
        };
        names.into_iter().filter_map(compare).collect()
    }

    /// Compares a transient or staged holon: properties, members and state. It takes no dance.
    pub(super) fn draft_differences(&self, draft: DraftId) -> Checked<Vec<Difference>> {
        let (node, Some(reference)) = (Node::Draft(draft), self.draft(draft)) else {
            return Ok(Vec::new());
        };
        let mut differences =
            self.property_differences(node, &reference.into_model()?.property_map);
        let related = reference.all_related_holons()?;
        let found = related
            .iter()
            .map(|(name, members)| (name.clone(), self.members(members.members())));
        differences.extend(self.relationship_differences(node, found.collect()));
        let state = match reference {
            HolonReference::Transient(_) => "Transient".to_owned(),
            HolonReference::Staged(staged) => self.show_state(&staged.staged_state()?),
            HolonReference::Smart(_) => "Saved".to_owned(),
        };
        differences.extend(figure("state", self.expected_state(draft)?, state));
        Ok(differences
            .into_iter()
            .map(|it| it.of(self.model.name(self.model.settled(node))))
            .collect())
    }

    fn expected_state(&self, draft: DraftId) -> Checked<String> {
        let draft = &self.model.drafts[draft];
        Ok(
            self.show_state(&match (draft.phase, draft.source, draft.change) {
                (Phase::Transient, ..) => return Ok("Transient".to_owned()),
                (Phase::Abandoned, ..) => StagedState::Abandoned,
                (Phase::Committed(version), ..) => {
                    StagedState::Committed(self.id(version)?.clone())
                }
                (_, None, _) => StagedState::ForCreate,
                (_, _, Change::Nothing) => StagedState::ForUpdate,
                (_, _, Change::Links) => StagedState::ForUpdateGraphOnly,
                (_, _, Change::Definition) => StagedState::ForUpdateNewVersion,
            }),
        )
    }

    fn show_state(&self, state: &StagedState) -> String {
        let StagedState::Committed(id) = state else {
            return format!("{state:?}");
        };
        match self.node_of_id(id) {
            Some(version) => format!("Committed as {:?}", self.model.name(version)),
            None => "Committed under an id that was not planned".to_owned(),
        }
    }
}

pub(super) fn stranger(key: Option<&MapString>) -> Member {
    Member::Stranger(format!(
        "{} (not planned)",
        key.map_or("a holon", MapString::as_str)
    ))
}
