//! Expectations about what a type declares and inherits.

use std::ops::{Bound, RangeBounds};

use holons_model::{
    BaseValue, PropertyName, RelationshipName, ToBaseValue, ToPropertyName, ToRelationshipName,
};
use serde::{Deserialize, Serialize};

/// One statement about a type's effective members.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DescriptorClaim {
    /// It has exactly these properties.
    Properties(Vec<PropertyName>),
    /// It has exactly these relationships.
    Relationships(Vec<RelationshipName>),
    /// A property has this value type.
    Property {
        /// The property.
        name: PropertyName,
        /// The key of its value type.
        value_type: String,
    },
    /// An enum property has exactly these variants.
    Variants {
        /// The property.
        property: PropertyName,
        /// The names of the variants.
        variants: Vec<String>,
    },
    /// A relationship has this target type and inverse.
    Relationship {
        /// The relationship.
        name: RelationshipName,
        /// The key of its target type.
        target_type: String,
        /// The name of its inverse.
        inverse: RelationshipName,
    },
    /// Whether a relationship is definitional.
    Definitional(RelationshipName, bool),
    /// Whether the type is abstract.
    Abstract(bool),
    /// Whether instances may have members that it does not declare.
    AllowsAdditional {
        /// Other properties.
        properties: bool,
        /// Other relationships.
        relationships: bool,
    },
    /// Whether a property is required.
    Required(PropertyName, bool),
    /// A property has this default, or none.
    Default(PropertyName, Option<BaseValue>),
    /// The bounds of a property's value or length.
    Range(PropertyName, Bounds),
    /// The bounds of a relationship's size.
    Cardinality(RelationshipName, Bounds),
}

/// The least and the greatest number, both included. `None` says that there is no such bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bounds {
    pub(crate) min: Option<i64>,
    pub(crate) max: Option<i64>,
}

impl Bounds {
    fn of(range: impl RangeBounds<i64>) -> Self {
        let included = |bound: Bound<&i64>, inwards| match bound {
            Bound::Included(number) => Some(*number),
            Bound::Excluded(number) => Some(number.saturating_add(inwards)),
            Bound::Unbounded => None,
        };
        Self {
            min: included(range.start_bound(), 1),
            max: included(range.end_bound(), -1),
        }
    }
}

/// Statements about a type's effective members: its own and those that it inherits.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExpectedDescriptor {
    #[doc(hidden)]
    pub claims: Vec<DescriptorClaim>,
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

    /// It has this property, which every instance must, or need not, have.
    pub fn required(self, name: impl ToPropertyName, is_required: bool) -> Self {
        self.claim(DescriptorClaim::Required(
            name.to_property_name(),
            is_required,
        ))
    }

    /// It has this property, with this default.
    pub fn default_value(self, name: impl ToPropertyName, value: impl ToBaseValue) -> Self {
        let value = Some(value.to_base_value());
        self.claim(DescriptorClaim::Default(name.to_property_name(), value))
    }

    /// It has this property, with no default.
    pub fn no_default(self, name: impl ToPropertyName) -> Self {
        self.claim(DescriptorClaim::Default(name.to_property_name(), None))
    }

    /// It has this property, whose integer, or length of text, has exactly these bounds, as in
    /// `1..=300`. An open end, as in `1..`, says that there is no bound.
    pub fn range(self, name: impl ToPropertyName, range: impl RangeBounds<i64>) -> Self {
        self.claim(DescriptorClaim::Range(
            name.to_property_name(),
            Bounds::of(range),
        ))
    }

    /// It has this relationship, or gets it as an inverse, with exactly these bounds on the number
    /// of members.
    pub fn cardinality(self, name: impl ToRelationshipName, range: impl RangeBounds<i64>) -> Self {
        self.claim(DescriptorClaim::Cardinality(
            name.to_relationship_name(),
            Bounds::of(range),
        ))
    }

    fn claim(mut self, claim: DescriptorClaim) -> Self {
        self.claims.push(claim);
        self
    }
}
