//! What validation must find in the live staged holons.

use std::collections::BTreeSet;

use holons_model::Rule;

use crate::holons::explore::catalog::{Catalog, Relationship, Shape};
use crate::holons::language::{ExpectedFinding, ExpectedFindingSubject};
use crate::holons::model::{DraftId, Model, Node, Phase};

pub(in crate::holons::explore) struct Finding {
    pub(in crate::holons::explore) draft: DraftId,
    pub(in crate::holons::explore) rule: Rule,
    /// The property or relationship at fault.
    pub(in crate::holons::explore) member: Option<String>,
}

impl Finding {
    pub(super) fn expected(&self) -> ExpectedFinding {
        let finding = ExpectedFinding::new(self.rule);
        match &self.member {
            Some(name) if self.rule != Rule::NoUndescribedProperties => {
                finding.about(ExpectedFindingSubject::Member(name.clone()))
            }
            _ => finding,
        }
    }
}

pub(super) fn findings(catalog: &Catalog, model: &Model) -> Vec<Finding> {
    let mut found = Vec::new();
    for draft in live(model) {
        let mut check = Check {
            catalog,
            model,
            draft,
            found: &mut found,
        };
        check.run();
    }
    found
}

/// The entries that a commit may yet write for: not abandoned, and not of a deleted lineage.
fn writers(model: &Model) -> impl Iterator<Item = DraftId> {
    model.nursery().filter(|draft| {
        let has_ended = matches!(lineage(model, Node::Draft(*draft)), Node::Version(root) if model.is_deleted(root));
        model.drafts[*draft].phase != Phase::Abandoned && !has_ended
    })
}

fn live(model: &Model) -> impl Iterator<Item = DraftId> {
    writers(model).filter(|draft| model.drafts[*draft].phase == Phase::Live)
}

/// The distinct holons that a draft's relationship will link to after the commit.
fn members(model: &Model, draft: DraftId, name: &str) -> BTreeSet<Node> {
    let holon = model.identity(Node::Draft(draft));
    let own = |draft| linkable(model, model.targets(Node::Draft(draft), name));
    let Some(source) = model.drafts[draft].source.map(Node::Version) else {
        return own(draft);
    };
    if holon != source {
        let mut members = own(draft);
        if name == "Predecessor" && !members.is_empty() {
            members.insert(source);
        }
        return members;
    }
    if name == "Predecessor" {
        return own(draft);
    }
    // Every update that keeps this id changes the same saved links, in turn.
    let mut members = linkable(model, model.targets(source, name));
    for update in writers(model).filter(|it| model.identity(Node::Draft(*it)) == source) {
        // The entry that made this version writes all its links, the copied ones too.
        let entry = &model.drafts[update];
        let keeps_its_id = entry.source.map(Node::Version) == Some(source);
        let copied = entry.copied.get(name).filter(|_| keeps_its_id);
        let copied = copied.into_iter().flatten();
        let (before, after) = (
            linkable(model, copied.map(|it| Node::Version(*it))),
            own(update),
        );
        members.retain(|it| after.contains(it) || !before.contains(it));
        members.extend(after.difference(&before));
    }
    members
}

fn linkable(model: &Model, holons: impl Iterator<Item = Node>) -> BTreeSet<Node> {
    holons
        .map(|holon| model.identity(holon))
        .filter(|holon| !matches!(holon, Node::Version(id) if model.is_deleted(*id)))
        .collect()
}

/// The entry that an incomplete commit saved as `holon`, whose links are still to come, or else
/// the holon itself.
fn as_staged(model: &Model, holon: Node) -> Node {
    let wrote_it = |draft: &DraftId| {
        let draft = &model.drafts[*draft];
        matches!(draft.phase, Phase::Committed(it) if holon == Node::Version(it) && draft.source != Some(it))
    };
    model.nursery().find(wrote_it).map_or(holon, Node::Draft)
}

/// The root of a holon's lineage, or the holon itself if it starts one.
fn lineage(model: &Model, holon: Node) -> Node {
    let version = match model.settled(holon) {
        Node::Version(version) => Some(version),
        Node::Draft(draft) => model.drafts[draft].source,
    };
    version.map_or(holon, |it| Node::Version(model.versions[it].root))
}

struct Check<'a> {
    catalog: &'a Catalog,
    model: &'a Model,
    draft: DraftId,
    found: &'a mut Vec<Finding>,
}

impl Check<'_> {
    fn run(&mut self) {
        let types = members(self.model, self.draft, "DescribedBy");
        if types.len() > 1 {
            return self.note(Rule::ExactlyOneDescribedBy, None);
        }
        let Some(shape) = types.first().and_then(|it| self.catalog.shape(*it)) else {
            return;
        };
        if shape.is_abstract {
            self.note(Rule::ConcreteDescribingType, None);
        }
        self.properties(shape);
        self.relationships(shape);
        if self.has_taken_key() {
            self.note(Rule::KeyUniqueness, None);
        }
    }

    fn note(&mut self, rule: Rule, member: Option<&str>) {
        self.found.push(Finding {
            draft: self.draft,
            rule,
            member: member.map(str::to_owned),
        });
    }

    fn properties(&mut self, shape: &Shape) {
        let properties = &self.model.drafts[self.draft].properties;
        for declared in &shape.properties {
            if declared.is_required && !properties.contains_key(&declared.name) {
                self.note(Rule::RequiredPropertyPresence, Some(declared.name.as_str()));
            }
        }
        for (name, value) in properties {
            let broken = match shape.property(name.as_str()) {
                Some(declared) => declared.rule.broken_by(value),
                None if name.as_str() == "Key" || shape.allows_other_properties => None,
                None => Some(Rule::NoUndescribedProperties),
            };
            if let Some(rule) = broken {
                self.note(rule, Some(name.as_str()));
            }
        }
    }

    fn relationships(&mut self, shape: &Shape) {
        let model = self.model;
        for name in model.drafts[self.draft].relationships.keys() {
            let name = name.as_str();
            let members = members(model, self.draft, name);
            match shape.relationship(name) {
                Some(declared) => members.iter().for_each(|it| self.member(declared, *it)),
                None if members.is_empty() => {}
                None if shape.inverse_names.contains(name) => {
                    self.note(Rule::RelationshipOccurrenceBinding, Some(name));
                }
                None if shape.allows_other_relationships => {}
                None => self.note(Rule::AdditionalRelationshipPolicy, Some(name)),
            }
        }
        for declared in &shape.relationships {
            let count = members(model, self.draft, declared.name.as_str()).len();
            if !declared.cardinality.contains(&(count as i64)) {
                self.note(Rule::RelationshipCardinality, Some(declared.name.as_str()));
            }
        }
    }

    fn member(&mut self, declared: &Relationship, member: Node) {
        let name = Some(declared.name.as_str());
        if !declared.fits(self.model, as_staged(self.model, member)) {
            self.note(Rule::RelationshipEndpointCompatibility, name);
        }
        if declared
            .most_sources
            .is_some_and(|most| self.sources(declared, member).len() as i64 > most)
        {
            self.note(Rule::RelationshipCardinality, name);
        }
    }

    /// The lineages that will have `member` in the relationship, once the commit is complete.
    fn sources(&self, declared: &Relationship, member: Node) -> BTreeSet<Node> {
        let (model, name) = (self.model, declared.name.as_str());
        let inverse_of = |holon| model.declaration(holon, name)?.inverse;
        let Some(inverse) = inverse_of(Node::Draft(self.draft)) else {
            return BTreeSet::new();
        };
        let mut sources = match member {
            Node::Version(_) => model.members(member, inverse.as_str()),
            Node::Draft(_) => Vec::new(),
        };
        for draft in writers(model) {
            let writer = model.identity(Node::Draft(draft));
            let has_one_type = members(model, draft, "DescribedBy").len() == 1;
            if has_one_type && inverse_of(Node::Draft(draft)).as_ref() == Some(&inverse) {
                sources.retain(|source| *source != writer);
                sources.extend(
                    members(model, draft, name)
                        .contains(&member)
                        .then_some(writer),
                );
            }
        }
        sources.into_iter().map(|it| lineage(model, it)).collect()
    }

    fn has_taken_key(&self) -> bool {
        let (model, holon) = (self.model, Node::Draft(self.draft));
        let Some(key) = model.key(holon) else {
            return false;
        };
        let staged = live(model).map(Node::Draft);
        staged
            .filter(|other| model.key(*other) == Some(key))
            .chain(model.key_holders(key).map(Node::Version))
            .any(|other| lineage(model, other) != lineage(model, holon))
    }
}
