//! Steps that only read.

use super::{Planner, Step};
use crate::engine::yaml::{Fields, Node};
use crate::holons::case_file::vocabulary::EDGES;
use crate::holons::language::{Claim, DescriptorClaim, ExpectedDescriptor};
use crate::holons::script::{Action, Ref};

impl Planner<'_> {
    /// Each claim is a statement of its own, so that a failure names its line.
    pub(super) fn expect(&mut self, step: &Step<'_>) -> Option<()> {
        let holon = self.holon(&step.subject);
        let claims = self.claims(&step.fields);
        let holon = holon?;
        for (at, claim) in claims {
            self.push(at, Action::Expect(holon.clone(), claim));
        }
        Some(())
    }

    fn claims<'n>(&self, fields: &Fields<'n>) -> Vec<(&'n Node, Claim<Ref>)> {
        let reader = self.reader;
        let mut claims = Vec::new();
        for (name, key, value) in reader.by_property(fields.pairs("has")) {
            claims.extend(
                reader
                    .value(value)
                    .map(|it| (key, Claim::Property(name, it))),
            );
        }
        for node in fields.items("lacks") {
            let name = reader.property(node);
            claims.extend(name.map(|it| (node, Claim::Property(it, None))));
        }
        for (name, key, members) in reader.by_relationship(fields.pairs("related")) {
            claims.push((key, Claim::Related(name, self.all(members.items()))));
        }
        for (field, presence) in EDGES {
            for (name, key, members) in reader.by_relationship(fields.pairs(field)) {
                if members.items().is_empty() && !members.is_null() {
                    reader.error(
                        key,
                        format!("`{field}` lists no holon, so it states nothing"),
                    );
                }
                let members = self.all(members.items()).into_iter();
                claims.extend(members.map(|it| (key, Claim::Edge(name.clone(), it, presence))));
            }
        }
        for (field, is_same) in [("is", true), ("is_not", false)] {
            for node in fields.items(field) {
                let other = self.holon(node);
                claims.extend(other.map(|it| (node, Claim::SameVersion(it, is_same))));
            }
        }
        for (field, claim) in [("listed", Claim::Enumerated), ("gone", Claim::Absent)] {
            let Some(node) = fields.get(field) else {
                continue;
            };
            match reader.boolean(node) {
                Some(true) => claims.push((node, claim)),
                Some(false) => reader.error(node, format!("`{field}` can only be `true`")),
                None => {}
            }
        }
        claims
    }

    pub(super) fn expect_type(&self, step: &Step<'_>) -> Option<Action> {
        let descriptor = self.descriptor(&step.subject);
        let claims = self.type_claims(&step.fields);
        let descriptor = descriptor.filter(|_| !claims.is_empty())?;
        Some(Action::ExpectType(
            descriptor,
            ExpectedDescriptor { claims },
        ))
    }

    fn type_claims(&self, fields: &Fields<'_>) -> Vec<DescriptorClaim> {
        let reader = self.reader;
        let mut claims = Vec::new();
        if let Some(names) = fields.get("properties") {
            let names = names.items().iter().filter_map(|it| reader.property(it));
            claims.push(DescriptorClaim::Properties(names.collect()));
        }
        if let Some(names) = fields.get("relationships") {
            let names = names
                .items()
                .iter()
                .filter_map(|it| reader.relationship(it));
            claims.push(DescriptorClaim::Relationships(names.collect()));
        }
        for (name, _, value) in reader.by_property(fields.pairs("value_types")) {
            let key = self.type_key(value);
            claims.extend(key.map(|value_type| DescriptorClaim::Property { name, value_type }));
        }
        for (property, _, value) in reader.by_property(fields.pairs("variants")) {
            let variants = reader.texts(value.items());
            claims.push(DescriptorClaim::Variants { property, variants });
        }
        for (name, _, value) in reader.by_relationship(fields.pairs("targets")) {
            let Some(target) = reader.fields(value, &["type", "inverse"]) else {
                continue;
            };
            let key = target.need("type").and_then(|it| self.type_key(it));
            let inverse = target
                .need("inverse")
                .and_then(|it| reader.relationship(it));
            if let Some((target_type, inverse)) = key.zip(inverse) {
                claims.push(DescriptorClaim::Relationship {
                    name,
                    target_type,
                    inverse,
                });
            }
        }
        for (name, _, value) in reader.by_relationship(fields.pairs("definitional")) {
            let truth = reader.boolean(value);
            claims.extend(truth.map(|it| DescriptorClaim::Definitional(name, it)));
        }
        let is_abstract = fields.get("abstract").and_then(|it| reader.boolean(it));
        claims.extend(is_abstract.map(DescriptorClaim::Abstract));
        claims.extend(
            fields
                .get("allows_additional")
                .and_then(|it| self.openness(it)),
        );
        claims
    }

    fn type_key(&self, node: &Node) -> Option<String> {
        let key = self.reader.text(node)?;
        Some(key.strip_prefix('#').unwrap_or(key).to_owned())
    }

    fn openness(&self, node: &Node) -> Option<DescriptorClaim> {
        let fields = self.reader.fields(node, &["properties", "relationships"])?;
        let allows = |name| self.reader.boolean(fields.need(name)?);
        let (properties, relationships) = allows("properties").zip(allows("relationships"))?;
        Some(DescriptorClaim::AllowsAdditional {
            properties,
            relationships,
        })
    }

    pub(super) fn query(&self, step: &Step<'_>) -> Option<Action> {
        let source = self.holon(&step.subject);
        let name = step.fields.need("follow");
        let name = name.and_then(|it| self.reader.relationship(it));
        let members = step.fields.get("returns").map(|it| self.all(it.items()));
        Some(Action::Query(source?, name?, members))
    }
}
