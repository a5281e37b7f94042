//! The `expect_type` step.

use dance_source::yaml::{Fields, Node, Scalar};

use super::{Planner, Step};
use crate::case_file::values::ReadHolons;
use crate::script::Action;
use crate::steps::{Bounds, DescriptorClaim, ExpectedDescriptor};

impl Planner<'_> {
    pub(super) fn expect_type(&self, step: &Step<'_>) -> Option<Action> {
        let descriptor = self.descriptor(&step.subject);
        let mut claims = self.type_claims(&step.fields);
        claims.extend(self.limit_claims(&step.fields));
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
        let key = self.reader.name(node)?;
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

    /// What the type asks of its instances' values and members.
    fn limit_claims(&self, fields: &Fields<'_>) -> Vec<DescriptorClaim> {
        let reader = self.reader;
        let mut claims = Vec::new();
        for (name, _, value) in reader.by_property(fields.pairs("required")) {
            claims.extend(
                reader
                    .boolean(value)
                    .map(|it| DescriptorClaim::Required(name, it)),
            );
        }
        for (name, _, value) in reader.by_property(fields.pairs("default")) {
            claims.extend(
                reader
                    .value(value)
                    .map(|it| DescriptorClaim::Default(name, it)),
            );
        }
        for (name, _, value) in reader.by_property(fields.pairs("range")) {
            claims.extend(
                self.bounds(value)
                    .map(|it| DescriptorClaim::Range(name, it)),
            );
        }
        for (name, _, value) in reader.by_relationship(fields.pairs("cardinality")) {
            claims.extend(
                self.bounds(value)
                    .map(|it| DescriptorClaim::Cardinality(name, it)),
            );
        }
        claims
    }

    /// A bound that is left out is said not to exist, so neither goes unchecked.
    fn bounds(&self, node: &Node) -> Option<Bounds> {
        let fields = self.reader.fields(node, &["min", "max"])?;
        let bound = |name| {
            let node = fields.get(name)?;
            let number = match node.text().map(Scalar::of_plain) {
                Some(Ok(Scalar::Integer(number))) => i64::try_from(number).ok(),
                _ => None,
            };
            number.or_else(|| self.reader.expected(node, "a whole number"))
        };
        Some(Bounds {
            min: bound("min"),
            max: bound("max"),
        })
    }
}
