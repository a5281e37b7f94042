//! A small schema to explore a Core with, when no package brings a type.

use holons_model::{ContentSet, FileData};
use serde_json::{Value, json};

/// The schema that an exploration adds when it has only a Core: an orchard, with a way to break
/// each rule for instances. A fixture that was found with it needs it too.
///
/// ```
/// # mod dance_test { pub use {holon_cases::prelude, holon_explore::*}; }
/// use dance_test::{prelude::*, sample_schema};
///
/// let case = Dance::plan("a gardener is saved", |d| {
///     d.stage("Ada").described_by("Gardener.HolonType");
///     d.commit();
/// });
/// let bootstrap = Bootstrap::in_memory().with_package_files(sample_schema());
/// play_dance_test_case(case, &bootstrap).assert_passed();
/// ```
pub fn sample_schema() -> ContentSet {
    let schema =
        json!({"key": SCHEMA, "type": "Schema.HolonType", "properties": {"SchemaName": SCHEMA}});
    let holons = [vec![schema], values(), types(), relationships()].concat();
    let file = FileData {
        filename: "sample-schema.json".to_owned(),
        raw_contents: json!({ "holons": holons }).to_string(),
    };
    ContentSet {
        files_to_load: vec![file],
    }
}

const SCHEMA: &str = "OrchardSchema";

/// A descriptor called `name`, which extends `parent` and is described by `meta`.
fn descriptor(
    key: &str,
    name: &str,
    [parent, meta]: [&str; 2],
    mut properties: Value,
    edges: &[(&str, Value)],
) -> Value {
    properties["TypeName"] = json!(name);
    let edges = [
        &[("Extends", json!(parent)), ("ComponentOf", json!(SCHEMA))],
        edges,
    ]
    .concat();
    let edges = edges.into_iter().filter(|(_, target)| *target != json!([]));
    let edges: Vec<Value> = edges
        .map(|(name, target)| json!({"name": name, "target": target}))
        .collect();
    json!({"key": key, "type": meta, "properties": properties, "relationships": edges})
}

fn values() -> Vec<Value> {
    let property = |name: &str, value_type: &str, properties| {
        let kind = [
            "PropertyType.TypeDescriptor",
            "MetaPropertyType.MetaTypeDescriptor",
        ];
        let edges = [("ValueType", json!(value_type))];
        descriptor(
            &format!("{name}.PropertyType"),
            name,
            kind,
            properties,
            &edges,
        )
    };
    let value_type = |name: &str, parent: &str, meta: &str, edges: &[(&str, Value)]| {
        let kind = [parent, &format!("Meta{meta}ValueType.MetaValueType")];
        descriptor(
            &format!("{name}.OrchardValue"),
            name,
            kind,
            json!({}),
            edges,
        )
    };
    let variant = |name| {
        value_type(
            name,
            "MapEnumVariantValueType.EnumVariantValueType",
            "EnumVariant",
            &[],
        )
    };
    let length = |key, kind: &str, length: i64| json!({"key": key, "type": format!("{kind}.StringValueConstraint"), "properties": {"ConstraintLength": length}});
    let bound = |key, kind: &str, bound: i64, is_inclusive: bool| {
        let properties =
            json!({"ConstraintIntegerValue": bound, "ConstraintIsInclusive": is_inclusive});
        json!({"key": key, "type": format!("{kind}.IntegerValueConstraint"), "properties": properties})
    };
    vec![
        length("ShortestTag", "MinimumLength", 2),
        length("LongestTag", "MaximumLength", 5),
        bound("LeastHeight", "MinimumValue", 0, false),
        bound("GreatestHeight", "MaximumValue", 30, true),
        value_type(
            "TagText",
            "StringValueType.ValueType",
            "String",
            &[("Constraints", json!(["ShortestTag", "LongestTag"]))],
        ),
        value_type(
            "Metres",
            "IntegerValueType.ValueType",
            "Integer",
            &[("Constraints", json!(["LeastHeight", "GreatestHeight"]))],
        ),
        value_type(
            "FruitKind",
            "MapEnumValueType.EnumValueType",
            "Enum",
            &[(
                "Variants",
                json!(["Apple.OrchardValue", "Pear.OrchardValue"]),
            )],
        ),
        value_type(
            "YieldList",
            "ValueArrayValueType.ValueType",
            "ValueArray",
            &[],
        ),
        variant("Apple"),
        variant("Pear"),
        property(
            "Tag",
            "TagText.OrchardValue",
            json!({"IsValueRequired": true}),
        ),
        property("Height", "Metres.OrchardValue", json!({})),
        property("Fruit", "FruitKind.OrchardValue", json!({})),
        property("Yields", "YieldList.OrchardValue", json!({})),
        property("Photo", "MapBytesValueType.BytesValueType", json!({})),
        property("Jotting", "MapStringValueType.StringValueType", json!({})),
        property(
            "IsPruned",
            "MapBooleanValueType.BooleanValueType",
            json!({"IsValueRequired": true, "DefaultValue": false}),
        ),
    ]
}

/// Source, name, target and inverse; then the properties of the relationship and of its inverse.
fn links() -> [([&'static str; 4], Value, Value); 6] {
    let definitional = json!({"IsDefinitional": true, "IsOrdered": true});
    let route = json!({"IsDefinitional": true, "IsOrdered": true, "AllowsDuplicates": true});
    let at_most_one = || json!({"MaxCardinality": 1});
    [
        (
            ["Gardener", "LearntFrom", "Gardener", "Taught"],
            definitional,
            json!({}),
        ),
        (
            ["Gardener", "Visits", "Gardener", "VisitedBy"],
            json!({}),
            json!({}),
        ),
        (
            ["Gardener", "Minds", "Diary", "MindedBy"],
            at_most_one(),
            at_most_one(),
        ),
        (
            ["Plant", "TendedBy", "Gardener", "Tends"],
            json!({"MaxCardinality": 2}),
            json!({}),
        ),
        (
            ["Row", "PlantedBy", "Gardener", "Planted"],
            json!({"IsDefinitional": true, "MinCardinality": 1, "MaxCardinality": 2}),
            json!({}),
        ),
        (["Row", "Passes", "Plant", "PassedBy"], route, json!({})),
    ]
}

fn link_key(source: &str, name: &str, target: &str) -> String {
    format!("({source}.HolonType)-[{name}]->({target}.HolonType)")
}

fn types() -> Vec<Value> {
    let holon_type = |name: &str, parent: &str, flags, properties: &[&str]| {
        let properties = properties.iter().map(|it| format!("{it}.PropertyType"));
        let own = links().into_iter().filter(|(names, ..)| names[0] == name);
        let own = own.map(|([source, name, target, _], ..)| link_key(source, name, target));
        let edges = [
            ("InstanceProperties", properties.collect()),
            ("InstanceRelationships", own.collect()),
        ];
        let kind = [parent, "MetaHolonType.MetaTypeDescriptor"];
        descriptor(&format!("{name}.HolonType"), name, kind, flags, &edges)
    };
    let root = "HolonType.TypeDescriptor";
    let open = json!({"AllowsAdditionalProperties": true, "AllowsAdditionalRelationships": true});
    vec![
        holon_type("Plant", root, json!({"IsAbstractType": true}), &["Tag"]),
        holon_type(
            "Tree",
            "Plant.HolonType",
            json!({}),
            &["Height", "Fruit", "Yields", "Photo", "IsPruned"],
        ),
        holon_type("Gardener", root, json!({}), &["Jotting"]),
        holon_type("Row", root, json!({}), &["Jotting"]),
        holon_type("Diary", root, open, &["Jotting"]),
    ]
}

fn relationships() -> Vec<Value> {
    let one_way = |side: &str,
                   [source, name, target]: [&str; 3],
                   mut properties: Value,
                   more: &[(&str, Value)]| {
        properties["MinCardinality"] = json!(properties["MinCardinality"].as_i64().unwrap_or(0));
        let parent = format!("{side}RelationshipType.RelationshipType");
        let meta = format!("Meta{side}RelationshipType.MetaRelationshipType");
        let ends = [("SourceType", source), ("TargetType", target)];
        let ends = ends.map(|(end, name)| (end, json!(format!("{name}.HolonType"))));
        descriptor(
            &link_key(source, name, target),
            name,
            [&parent, &meta],
            properties,
            &[&ends, more].concat(),
        )
    };
    let both_ways =
        |([source, name, target, inverse], mut forward, back): ([&str; 4], Value, Value)| {
            forward["IsDefinitional"] = json!(forward["IsDefinitional"] == true);
            let pairing = [("HasInverse", json!(link_key(target, inverse, source)))];
            [
                one_way("Declared", [source, name, target], forward, &pairing),
                one_way("Inverse", [target, inverse, source], back, &[]),
            ]
        };
    links().into_iter().flat_map(both_ways).collect()
}
