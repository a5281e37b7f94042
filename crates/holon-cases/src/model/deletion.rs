//! How far a delete reaches, by the `DeletionSemantic` of relationships and of their inverses.

use std::collections::BTreeSet;

use super::{Model, Node, VersionId};

/// Whatever a Core says of these, they hold no holon back.
const BUILT_IN: [&str; 4] = ["DescribedBy", "OwnedBy", "Predecessor", "Successor"];

/// What a delete comes to, as roots of lineages.
pub struct Deletion {
    /// The holon's own lineage, and those that it cascades to.
    pub ended: BTreeSet<VersionId>,
    /// The members that any of those has under `Block`.
    blockers: BTreeSet<VersionId>,
    /// The type of each latest version among them that allows no deletion.
    pub(crate) bans: Vec<Node>,
}

impl Deletion {
    pub fn is_blocked(&self) -> bool {
        !self.bans.is_empty() || !self.blockers.is_subset(&self.ended)
    }
}

/// A relationship of a holon that is marked `Block` or `Cascade`.
pub(super) struct DeletionRule<'a> {
    pub(super) name: &'a str,
    /// For an inverse, the name under which its members have the holon.
    declared_as: Option<&'a str>,
    cascades: bool,
}

impl Model {
    /// What deleting `version` would end, and what stands in its way.
    pub fn deletion(&self, version: VersionId) -> Deletion {
        let mut unvisited = vec![self.versions[version].root];
        let (mut ended, mut blockers) = (BTreeSet::new(), BTreeSet::new());
        while let Some(root) = unvisited.pop() {
            if !ended.insert(root) {
                continue;
            }
            for version in self.lineage(root) {
                for rule in self.deletion_rules(version) {
                    let members = self.linked(version, rule.name);
                    let bound = members.filter(|it| self.holds(&rule, version, *it));
                    let roots = bound.map(|it| self.versions[it].root);
                    match rule.cascades {
                        true => unvisited.extend(roots),
                        false => blockers.extend(roots),
                    }
                }
            }
        }
        let versions = ended.iter().flat_map(|it| self.lineage(*it));
        let heads =
            versions.filter(|it| !self.versions[*it].is_superseded && !self.is_deleted(*it));
        let types = heads.filter_map(|it| self.type_of(Node::Version(it)));
        let bans = types.filter(|it| self.forbids_deletion(*it)).collect();
        Deletion {
            ended,
            blockers,
            bans,
        }
    }

    pub(super) fn forbids_deletion(&self, descriptor: Node) -> bool {
        matches!(self.reader().deletion_ban(descriptor), Ok(Some(_)))
    }

    /// A link holds until a later version replaces the one that wrote it.
    fn holds(&self, rule: &DeletionRule, version: VersionId, member: VersionId) -> bool {
        let Some(name) = rule.declared_as else {
            return !self.versions[version].is_superseded;
        };
        let inverse = self
            .declaration(Node::Version(member), name)
            .and_then(|it| it.inverse);
        !self.versions[member].is_superseded && inverse.is_some_and(|it| it.as_str() == rule.name)
    }

    pub(super) fn deletion_rules(&self, version: VersionId) -> Vec<DeletionRule<'_>> {
        let holon = Node::Version(version);
        let Some(descriptor) = self
            .type_of(holon)
            .filter(|_| !self.belongs_to_schema(holon))
        else {
            return Vec::new();
        };
        let own = self
            .declared(descriptor, "InstanceRelationships")
            .map(|(_, it)| (it, None));
        let incoming = self.chain(descriptor).flat_map(|it| self.incoming(it));
        let inverses = incoming.map(|(declared, inverse)| (inverse, self.type_name(declared)));
        let rule = |(relationship, declared_as)| {
            let semantic = self
                .properties(relationship)
                .get("DeletionSemantic")?
                .to_string();
            let name = self
                .type_name(relationship)
                .filter(|it| !BUILT_IN.contains(it))?;
            let cascades = semantic == "Cascade";
            (cascades || semantic == "Block").then_some(DeletionRule {
                name,
                declared_as,
                cascades,
            })
        };
        own.chain(inverses).filter_map(rule).collect()
    }
}
