//! Expectations about what a type declares and inherits.

use holons_model::{PropertyName, RelationshipName, ToPropertyName, ToRelationshipName};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum DescriptorClaim {
    Properties(Vec<PropertyName>),
    Relationships(Vec<RelationshipName>),
    Property {
        name: PropertyName,
        value_type: String,
    },
    Variants {
        property: PropertyName,
        variants: Vec<String>,
    },
    Relationship {
        name: RelationshipName,
        target_type: String,
        inverse: RelationshipName,
    },
    Definitional(RelationshipName, bool),
    Abstract(bool),
    AllowsAdditional {
        properties: bool,
        relationships: bool,
    },
}

/// Statements about a type's effective members: its own and those that it inherits.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExpectedDescriptor {
    pub(crate) claims: Vec<DescriptorClaim>,
}

impl ExpectedDescriptor {
    /// It has exactly these properties, in any order.
    pub fn properties(self, names: impl IntoIterator<Item = impl ToPropertyName>) -> Self {
        let names = names
            .into_iter()
            .map(ToPropertyName::to_property_name)
            .collect();
        self.claim(DescriptorClaim::Properties(names))
    }

    /// It has exactly these relationships, in any order, Core's included.
    pub fn relationships(self, names: impl IntoIterator<Item = impl ToRelationshipName>) -> Self {
        let names = names
            .into_iter()
            .map(ToRelationshipName::to_relationship_name)
            .collect();
        self.claim(DescriptorClaim::Relationships(names))
    }

    /// It has this property, whose value type has the key `value_type`.
    pub fn property(self, name: impl ToPropertyName, value_type: &str) -> Self {
        let (name, value_type) = (name.to_property_name(), value_type.to_owned());
        self.claim(DescriptorClaim::Property { name, value_type })
    }

    /// It has this enum property, with exactly these variants.
    pub fn variants(
        self,
        property: impl ToPropertyName,
        variants: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let variants = variants.into_iter().map(Into::into).collect();
        self.claim(DescriptorClaim::Variants {
            property: property.to_property_name(),
            variants,
        })
    }

    /// It has this relationship, to the type with the key `target_type`, with this inverse.
    pub fn relationship(
        self,
        name: impl ToRelationshipName,
        target_type: &str,
        inverse: impl ToRelationshipName,
    ) -> Self {
        self.claim(DescriptorClaim::Relationship {
            name: name.to_relationship_name(),
            target_type: target_type.to_owned(),
            inverse: inverse.to_relationship_name(),
        })
    }

    /// It has this relationship, and changing it does, or does not, make a new version.
    pub fn definitional(self, name: impl ToRelationshipName, is_definitional: bool) -> Self {
        self.claim(DescriptorClaim::Definitional(
            name.to_relationship_name(),
            is_definitional,
        ))
    }

    /// It is, or is not, abstract.
    pub fn is_abstract(self, is_abstract: bool) -> Self {
        self.claim(DescriptorClaim::Abstract(is_abstract))
    }

    /// Its instances may, or may not, have undeclared properties and relationships.
    pub fn allows_additional(self, properties: bool, relationships: bool) -> Self {
        self.claim(DescriptorClaim::AllowsAdditional {
            properties,
            relationships,
        })
    }

    fn claim(mut self, claim: DescriptorClaim) -> Self {
        self.claims.push(claim);
        self
    }
}
