//! A type with everything that it inherits, as plain data.

use serde::{Deserialize, Serialize};

use crate::{BaseValue, HolonReferenceWire, PropertyName, RelationshipName};

/// What the instances of a type may carry, inherited members included and ancestors' first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct EffectiveDescriptor {
    /// The descriptor's `TypeName`.
    pub type_name: String,
    /// Whether the type can have no instances of its own.
    pub is_abstract: bool,
    /// Whether instances may have undeclared properties.
    pub allows_additional_properties: bool,
    /// Whether instances may have undeclared relationships.
    pub allows_additional_relationships: bool,
    /// The declared properties.
    pub properties: Vec<EffectiveProperty>,
    /// The declared relationships.
    pub relationships: Vec<EffectiveRelationship>,
}

impl EffectiveDescriptor {
    /// The declared property of that name.
    pub fn property(&self, name: &str) -> Option<&EffectiveProperty> {
        self.properties.iter().find(|it| it.name.as_str() == name)
    }

    /// The declared relationship of that name.
    pub fn relationship(&self, name: &str) -> Option<&EffectiveRelationship> {
        self.relationships
            .iter()
            .find(|it| it.name.as_str() == name)
    }
}

/// A property that a type declares or inherits.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EffectiveProperty {
    /// Its name.
    pub name: PropertyName,
    /// Whether every instance has it.
    pub is_required: bool,
    /// Its `DefaultValue`, which is filled in only if it is required.
    pub default: Option<BaseValue>,
    /// The kind of value that it holds.
    pub value_kind: ValueKind,
    /// The key of its value type.
    pub value_type: Option<String>,
    /// The variants of an enum.
    pub variants: Vec<String>,
    /// The least length of a string or of bytes, or the least integer, inclusive.
    pub min: Option<i64>,
    /// The greatest length of a string or of bytes, or the greatest integer, inclusive.
    pub max: Option<i64>,
}

named_enum! {
    /// The kind of value that a property holds.
    #[non_exhaustive]
    ValueKind {
        /// Any value.
        Any,
        /// Text.
        String,
        /// A whole number.
        Integer,
        /// A truth value.
        Boolean,
        /// Raw bytes.
        Bytes,
        /// One of a list of variants.
        Enum,
        /// A list, which no value is.
        Array,
    }
}

/// A relationship that a type declares or inherits.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EffectiveRelationship {
    /// Its name.
    pub name: RelationshipName,
    /// The name of the link that a commit writes on each target.
    pub inverse_name: Option<RelationshipName>,
    /// Whether changing it makes a new version.
    pub is_definitional: bool,
    /// Whether the order of its members matters.
    pub is_ordered: bool,
    /// Whether a member may repeat.
    pub allows_duplicates: bool,
    /// The fewest members.
    pub min: i64,
    /// The most members.
    pub max: Option<i64>,
    /// The most sources that one target may have.
    pub inverse_max: Option<i64>,
    /// The key of its `TargetType`.
    pub target_type: Option<String>,
    /// Its `TargetType`.
    pub target_descriptor: Option<HolonReferenceWire>,
}
