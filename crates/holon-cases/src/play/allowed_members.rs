//! What a holon's type lets it have. Where the model cannot tell, anything is possible.

use holons_model::BaseValue;

use crate::model::{Model, Node};

const PROPERTIES: &str = "InstanceProperties";
const RELATIONSHIPS: &str = "InstanceRelationships";

/// The holon's type, unless that takes members which it does not declare.
pub(super) fn closed_type(model: &Model, holon: Node, opening: &str) -> Option<Node> {
    let descriptor = model.type_of(holon).filter(|_| !model.has_blind_spots)?;
    (!model.has_own_flag(descriptor, opening)).then_some(descriptor)
}

fn member(model: &Model, descriptor: Node, list: &str, name: &str) -> Option<Node> {
    let mut members = model.declared(descriptor, list);
    members.find(|it| it.0 == name).map(|it| it.1)
}

pub(super) fn can_have_property(model: &Model, holon: Node, name: &str) -> bool {
    name == "Key"
        || closed_type(model, holon, "AllowsAdditionalProperties")
            .is_none_or(|it| member(model, it, PROPERTIES, name).is_some())
}

/// Whether the relationship's `TargetType` is this descriptor or one of its ancestors.
fn aims_at(model: &Model, relationship: Node, descriptor: Node) -> bool {
    let mut wanted = model.targets(relationship, "TargetType").peekable();
    let is_ancestor = |wanted| {
        let mut chain = model.chain(descriptor);
        chain.any(|it| model.settled(it) == model.settled(wanted))
    };
    wanted.peek().is_none() || wanted.any(is_ancestor)
}

/// A descriptor may also stand where one of its own ancestors is wanted.
fn takes(model: &Model, relationship: Node, target: Node) -> bool {
    aims_at(model, relationship, target)
        || (model.type_of(target)).is_none_or(|it| aims_at(model, relationship, it))
}

/// Each saved relationship whose inverse has this name, with that inverse.
fn with_inverse(model: &Model, name: &str) -> impl Iterator<Item = (Node, Node)> {
    let saved = (0..model.versions.len()).map(Node::Version);
    saved.filter_map(move |relationship| {
        let inverse = model.targets(relationship, "HasInverse").next()?;
        (model.type_name(inverse) == Some(name)).then_some((relationship, inverse))
    })
}

/// The inverse of this name that instances of `descriptor` get from their sources.
pub(super) fn inverse_of_type(model: &Model, descriptor: Node, name: &str) -> Option<Node> {
    let found = with_inverse(model, name).find(|it| aims_at(model, it.0, descriptor));
    found.map(|it| it.1)
}

/// Whether the holon can have the relationship only as an inverse, which a commit writes.
pub(super) fn is_only_inverse(model: &Model, holon: Node, name: &str) -> bool {
    closed_type(model, holon, "AllowsAdditionalRelationships").is_some_and(|descriptor| {
        member(model, descriptor, RELATIONSHIPS, name).is_none()
            && inverse_of_type(model, descriptor, name).is_some()
    })
}

/// Whether the holon can have the relationship, in either direction, and `other` as its member.
pub(super) fn can_link(model: &Model, holon: Node, name: &str, other: Option<Node>) -> bool {
    let Some(descriptor) = closed_type(model, holon, "AllowsAdditionalRelationships") else {
        return true;
    };
    let is_source = |relationship| {
        let source_type = other.and_then(|it| model.type_of(it));
        source_type.is_none_or(|it| {
            model
                .declared(it, RELATIONSHIPS)
                .any(|it| it.1 == relationship)
        })
    };
    let declared = member(model, descriptor, RELATIONSHIPS, name);
    matches!(name, "Predecessor" | "Successor")
        || declared.is_some_and(|it| other.is_none_or(|other| takes(model, it, other)))
        || with_inverse(model, name).any(|(it, _)| takes(model, it, holon) && is_source(it))
}

/// Whether the two are one value of the holon's property: an enum takes a variant as text too.
pub(super) fn is_one_value(model: &Model, holon: Node, name: &str, both: [&BaseValue; 2]) -> bool {
    let is_enum = || {
        let declared = model.type_of(holon);
        let declared = declared.and_then(|it| member(model, it, PROPERTIES, name));
        // A property's default is of that property's own type.
        let property = (name == "DefaultValue").then_some(holon).or(declared);
        let ancestors = property.into_iter().flat_map(|it| model.chain(it));
        let value_types = ancestors.flat_map(|it| model.targets(it, "ValueType"));
        let mut kinds = value_types.take(1).flat_map(|it| model.chain(it));
        kinds.any(|it| model.type_name(it) == Some("EnumValueType"))
    };
    both[0] == both[1] || (is_one_variant(both) && is_enum())
}

pub(super) fn is_one_variant(both: [&BaseValue; 2]) -> bool {
    use BaseValue::{EnumValue, StringValue};
    matches!(
        both,
        [EnumValue(variant), StringValue(text)] | [StringValue(text), EnumValue(variant)]
            if variant.0 == *text
    )
}
