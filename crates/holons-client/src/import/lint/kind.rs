//! The kinds of descriptor, and the keys by which every Core knows them.

use holons_model::ValueKind;

/// What a type is, by the nearest root that it extends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Any descriptor: nothing but the other roots should extend it directly.
    Descriptor,
    Holon(Family),
    Property,
    /// Neither declared nor inverse.
    Relationship,
    Declared,
    Inverse,
    Value(ValueKind),
    Variant,
}

/// What the instances of a holon type are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Family {
    Data,
    Descriptors,
    Schemas,
    Constraints,
    KeyRules,
}

/// The type that all of one kind extend.
pub(super) struct Root {
    pub kind: Kind,
    pub key: &'static str,
    /// The `type` that goes with it.
    pub meta_type: &'static str,
    pub noun: &'static str,
}

/// Any component of a schema may have the properties that this type gives descriptors.
pub(super) const EVERY_DESCRIPTOR: &str = "MetaTypeDescriptor.HolonType";
pub(super) const EVERY_PROPERTY: &str = "PropertyType.TypeDescriptor";
pub(super) const META_VALUE_TYPE: &str = "MetaValueType.MetaTypeDescriptor";
const META_HOLON_TYPE: &str = "MetaHolonType.MetaTypeDescriptor";

const fn root(kind: Kind, key: &'static str, meta_type: &'static str, noun: &'static str) -> Root {
    Root {
        kind,
        key,
        meta_type,
        noun,
    }
}

/// Of roots with one meta-type, the first is the one to suggest.
#[rustfmt::skip]
pub(super) static ROOTS: [Root; 19] = {
    use {Family::*, Kind::*, ValueKind as V};
    [
        root(Holon(Data), "HolonType.TypeDescriptor", META_HOLON_TYPE, "a holon type"),
        root(Holon(Descriptors), EVERY_DESCRIPTOR, META_HOLON_TYPE, "a meta-type"),
        root(Holon(Schemas), "Schema.HolonType", META_HOLON_TYPE, "a type of schema"),
        root(Holon(Constraints), "ValueConstraintType.HolonType", META_HOLON_TYPE, "a constraint"),
        root(Holon(Constraints), "ConstraintType.HolonType", META_HOLON_TYPE, "a type of constraint"),
        root(Holon(KeyRules), "KeyRuleType.HolonType", META_HOLON_TYPE, "a key rule"),
        root(Descriptor, "TypeDescriptor", META_HOLON_TYPE, "a descriptor of no kind"),
        root(Property, EVERY_PROPERTY, "MetaPropertyType.MetaTypeDescriptor", "a property"),
        root(Relationship, "RelationshipType.TypeDescriptor", META_HOLON_TYPE, "a relationship of no direction"),
        root(Declared, "DeclaredRelationshipType.RelationshipType", "MetaDeclaredRelationshipType.MetaRelationshipType", "a declared relationship"),
        root(Inverse, "InverseRelationshipType.RelationshipType", "MetaInverseRelationshipType.MetaRelationshipType", "an inverse relationship"),
        root(Value(V::Boolean), "BooleanValueType.ValueType", META_VALUE_TYPE, "a boolean type"),
        root(Value(V::Any), "ValueType.TypeDescriptor", META_VALUE_TYPE, "a value type of no kind"),
        root(Value(V::String), "StringValueType.ValueType", "MetaStringValueType.MetaValueType", "a string type"),
        root(Value(V::Integer), "IntegerValueType.ValueType", "MetaIntegerValueType.MetaValueType", "an integer type"),
        root(Value(V::Bytes), "BytesValueType.ValueType", "MetaBytesValueType.MetaValueType", "a bytes type"),
        root(Value(V::Enum), "EnumValueType.ValueType", "MetaEnumValueType.MetaValueType", "an enum"),
        root(Value(V::Array), "ValueArrayValueType.ValueType", "MetaValueArrayValueType.MetaValueType", "an array type"),
        root(Variant, "EnumVariantValueType.ValueType", "MetaEnumVariantValueType.MetaValueType", "an enum variant"),
    ]
};
