//! What validation must find in the live staged holons.

use holon_cases::model::{DraftId, Model, Node, VersionId};
use holon_cases::steps::{ExpectedFinding, ExpectedFindingSubject};
use holons_model::Rule;

use super::after_commit::{as_staged, heads, lineage, live, members, occurrences, sources};
use crate::catalog::{Catalog, Relationship, Shape};

pub(crate) struct Finding {
    pub(crate) draft: DraftId,
    pub(crate) rule: Rule,
    /// The property or relationship at fault.
    pub(crate) member: Option<String>,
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
        if self
            .model
            .reader()
            .is_bootstrap_space(Node::Draft(self.draft))
            == Ok(true)
        {
            return;
        }
        if shape.is_abstract {
            self.note(Rule::ConcreteDescribingType, None);
        }
        self.properties(shape);
        self.relationships(shape);
        self.own_sources(shape);
        self.former_members();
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
            let count = occurrences(model, self.draft, declared.name.as_str()).len();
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
        let count = || {
            sources(
                self.model,
                declared.name.as_str(),
                &declared.inverse,
                member,
            )
            .len()
        };
        if declared
            .most_sources
            .is_some_and(|most| count() as i64 > most)
        {
            self.note(Rule::RelationshipCardinality, name);
        }
    }

    fn own_sources(&mut self, shape: &Shape) {
        for required in &shape.required_sources {
            let (name, holon) = (required.name.as_str(), Node::Draft(self.draft));
            if (sources(self.model, name, &required.inverse, holon).len() as i64) < required.least {
                self.note(
                    Rule::RelationshipCardinality,
                    Some(required.inverse.as_str()),
                );
            }
        }
    }

    fn former_members(&mut self) {
        let model = self.model;
        for (name, copied) in &model.drafts[self.draft].copied {
            for &member in copied.iter().filter(|it| !model.is_deleted(**it)) {
                if self.leaves_short(name.as_str(), member) {
                    self.note(Rule::RelationshipCardinality, Some(name.as_str()));
                }
            }
        }
    }

    /// Whether the update's lineage gives up a member that then has too few sources.
    fn leaves_short(&self, name: &str, member: VersionId) -> bool {
        let (model, member) = (self.model, Node::Version(member));
        let source = model.drafts[self.draft].source.map(Node::Version);
        let inverse = source.and_then(|it| model.declaration(it, name)?.inverse);
        let heads = heads(model, member)
            .into_iter()
            .map(|it| as_staged(model, it));
        let instances = heads.filter(|it| !model.belongs_to_schema(*it));
        let types = instances.filter_map(|it| {
            let mut types = model.targets(it, "DescribedBy");
            types.next().filter(|_| types.next().is_none())
        });
        types
            .flat_map(|it| model.required_sources(it))
            .any(|required| {
                if required.name.as_str() != name || Some(&required.inverse) != inverse.as_ref() {
                    return false;
                }
                let sources = sources(model, name, &required.inverse, member);
                (sources.len() as i64) < required.least
                    && !sources.contains(&lineage(model, Node::Draft(self.draft)))
            })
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
