//! What the inverses that start at a type ask of its instances.

use holons_model::RelationshipName;

use super::{Model, Node};

/// A relationship in which some holons must have each instance of a type.
#[derive(Clone, Debug)]
pub struct RequiredSource {
    /// The relationship that must point at the instance.
    pub name: RelationshipName,
    /// Its inverse.
    pub inverse: RelationshipName,
    /// How many sources the instance needs.
    pub least: i64,
}

impl Model {
    fn least_members(&self, relationship: Node) -> i64 {
        self.cardinality(relationship).map_or(0, |it| it.0)
    }

    /// Each declared relationship, with its inverse, where that starts at a version of `source_type`.
    pub(super) fn incoming(&self, source_type: Node) -> Vec<(Node, Node)> {
        let Node::Version(version) = self.identity(source_type) else {
            return Vec::new();
        };
        let versions = self.lineage(version).into_iter().map(Node::Version);
        let inverses = versions.flat_map(|it| self.members(it, "SourceOf"));
        let pairs = |inverse| {
            self.members(inverse, "InverseOf")
                .into_iter()
                .map(move |it| (it, inverse))
        };
        inverses.flat_map(pairs).collect()
    }

    /// A minimum binds instances unless it starts at the root of all holon types, or only
    /// meta-types list its relationship.
    pub fn required_sources(&self, descriptor: Node) -> Vec<RequiredSource> {
        let is_for_instances = |declared| {
            let mut owners = self
                .members(declared, "InstanceRelationshipFor")
                .into_iter();
            owners.any(|it| !self.is_named_kind(it, "MetaTypeDescriptor"))
        };
        let name = |it| Some(RelationshipName(self.type_name(it)?.into()));
        self.chain(descriptor)
            .take_while(|it| self.type_name(*it) != Some("HolonType"))
            .flat_map(|ancestor| self.incoming(ancestor))
            .filter(|(declared, inverse)| {
                self.least_members(*inverse) > 0 && is_for_instances(*declared)
            })
            .filter_map(|(declared, inverse)| {
                Some(RequiredSource {
                    name: name(declared)?,
                    inverse: name(inverse)?,
                    least: self.least_members(inverse),
                })
            })
            .collect()
    }

    /// Whether the holon is a schema or a component of one, which no rule for instances binds.
    pub fn belongs_to_schema(&self, holon: Node) -> bool {
        self.targets(holon, "ComponentOf").next().is_some()
            || self
                .type_of(holon)
                .is_some_and(|it| self.is_named_kind(it, "Schema"))
    }

    fn is_named_kind(&self, descriptor: Node, name: &str) -> bool {
        self.chain(descriptor)
            .any(|it| self.type_name(it) == Some(name))
    }
}
