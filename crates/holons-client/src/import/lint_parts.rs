//! Warnings about descriptors that lack a part, or whose parts do not fit together.

use std::collections::HashMap;

use holons_model::{BaseValue, ToPropertyName};

use super::Diagnostic;
use super::diagnostic::quoted;
use super::holon::ParsedHolon;
use super::schema::Schema;

/// What is wrong with `holon` as a property, relationship or holon type.
pub(super) fn faults<'p>(schema: &Schema<'p>, holon: &'p ParsedHolon) -> Vec<Diagnostic> {
    let is_abstract = holon
        .property("IsAbstractType")
        .and_then(BaseValue::as_bool)
        == Some(true);
    let Some(kind) = schema.descriptor(holon).filter(|_| !is_abstract) else {
        return Vec::new();
    };
    let faults = match kind.type_name() {
        Some("MetaPropertyType") => of_property(schema, holon),
        Some("MetaDeclaredRelationshipType") => of_relationship(schema, holon),
        Some("MetaHolonType") => of_holon_type(schema, holon),
        _ => Vec::new(),
    };
    faults
        .into_iter()
        .flatten()
        .map(Diagnostic::warning)
        .collect()
}

fn lack(holon: &ParsedHolon, relationship: &str) -> bool {
    holon.targets(relationship).next().is_none()
}

fn namelessness(holon: &ParsedHolon) -> Option<String> {
    let text = "this has no `TypeName`, so no holon can have it";
    holon
        .property("TypeName")
        .is_none()
        .then(|| text.to_owned())
}

fn of_property<'p>(schema: &Schema<'p>, holon: &'p ParsedHolon) -> Vec<Option<String>> {
    let reaches = |it, name| schema.chain(it).any(|it| it.type_name() == Some(name));
    let is_untyped = schema.chain(holon).all(|it| lack(it, "ValueType"));
    let odd_type = schema
        .value_type(holon)
        .filter(|it| reaches(it, "HolonType") && !reaches(it, "ValueType"));
    let odd_name = holon
        .type_name()
        .filter(|it| it.to_property_name().as_str() != *it);
    vec![
        namelessness(holon),
        is_untyped.then(|| "this property has no `ValueType`, so any value fits".to_owned()),
        odd_type.map(|it| {
            format!(
                "{} is no value type, so any value fits",
                quoted(&it.record.key)
            )
        }),
        odd_name.map(|name| {
            let (normal, name) = (quoted(name.to_property_name().as_str()), quoted(name));
            format!("an import file cannot set {name}, which it reads as {normal}; call it that")
        }),
    ]
}

fn of_relationship<'p>(schema: &Schema<'p>, holon: &'p ParsedHolon) -> Vec<Option<String>> {
    let least = holon.property("MinCardinality").and_then(BaseValue::as_i64);
    let mut inverses = schema.related(holon, "HasInverse");
    let is_symmetric = holon.type_name().is_some()
        && inverses.any(|it| it.type_name() == holon.type_name())
        && holon.targets("SourceType").eq(holon.targets("TargetType"));
    let symmetry = "this has its inverse's name, and a link does not record its direction: an \
                    update or a clone copies both, which a case's model does not expect";
    vec![
        namelessness(holon),
        lack(holon, "TargetType").then(|| "this has no `TargetType`, so any holon fits".to_owned()),
        least
            .filter(|it| *it < 0)
            .map(|it| format!("`MinCardinality` {it} is below 0")),
        is_symmetric.then(|| symmetry.to_owned()),
    ]
}

fn of_holon_type<'p>(schema: &Schema<'p>, holon: &'p ParsedHolon) -> Vec<Option<String>> {
    let rootless = "this type has no `Extends`, so no holon can be described by it";
    let mut faults = vec![lack(holon, "Extends").then(|| rootless.to_owned())];
    for list in ["InstanceProperties", "InstanceRelationships"] {
        let mut keys = HashMap::new();
        for member in schema.chain(holon).flat_map(|it| schema.related(it, list)) {
            let key = &member.record.key;
            let other = member.type_name().and_then(|name| keys.insert(name, key));
            faults.push(other.filter(|it| *it != key).map(|other| {
                format!(
                    "the members {} and {} have one name",
                    quoted(other),
                    quoted(key)
                )
            }));
        }
    }
    faults
}
