//! The model follows schemas that a case loads, whatever they declare.

use dance_test::prelude::*;
use serde_json::{Value, json};

use crate::oracle::{agrees, typed};
use crate::support::*;

fn descriptor(key: &str, kind: &str, properties: Value, edges: &[(&str, &str)]) -> Value {
    let edges = [("ComponentOf", "RulesSchema")].iter().chain(edges);
    let edges =
        Vec::from_iter(edges.map(|(name, target)| json!({ "name": name, "target": target })));
    json!({ "key": key, "type": kind, "properties": properties, "relationships": edges })
}

/// Loads the type Buoy, which lists the first of `members` under `list`.
fn load_buoy(d: &Dance, list: &str, members: &[Value]) {
    let edges = [
        ("Extends", "HolonType.TypeDescriptor"),
        (list, members[0]["key"].as_str().unwrap()),
    ];
    let buoy = descriptor(
        "Buoy.HolonType",
        "MetaHolonType.MetaTypeDescriptor",
        json!({ "TypeName": "Buoy" }),
        &edges,
    );
    let holons = [members, &[buoy]].concat();
    d.load_json("buoy.json", json!({ "holons": holons }));
    d.begin();
}

#[test]
fn a_whole_package() {
    let report = play_on(&Bootstrap::in_memory(), |d| {
        d.load("../../tests/sweetests/schemas/library")
            .saves(14, 70);
        d.begin();
        book(d, "Notes").relate("AuthoredBy", [person(d, "Ada")]);
        d.commit();
        d.expect_saved();
        d.expect_count(17);
    });
    report.assert_passed();
}

#[test]
fn a_default_fills_only_a_required_property() {
    let colour = descriptor(
        "Colour.PropertyType",
        "MetaPropertyType.MetaTypeDescriptor",
        json!({ "TypeName": "Colour", "DefaultValue": "red", "IsValueRequired": false }),
        &[
            ("Extends", "PropertyType.TypeDescriptor"),
            ("ValueType", "MapStringValueType.StringValueType"),
        ],
    );
    agrees(|d| {
        load_buoy(d, "InstanceProperties", &[colour]);
        d.expect(typed(d, "Marker", "Buoy")).lacks("Colour");
    });
}

#[test]
fn a_link_and_an_inverse_of_the_same_name_are_one_link() {
    let near = |kind: &str, own: &[(&str, &str)]| {
        let parent = format!("{kind}RelationshipType.RelationshipType");
        let ends = [
            ("Extends", parent.as_str()),
            ("SourceType", "Buoy.HolonType"),
            ("TargetType", "Buoy.HolonType"),
        ];
        descriptor(
            &format!("{kind} Near"),
            &format!("Meta{kind}RelationshipType.MetaRelationshipType"),
            json!({ "TypeName": "Near", "MinCardinality": 0 }),
            &[&ends, own].concat(),
        )
    };
    agrees(|d| {
        let pair = [
            near("Declared", &[("HasInverse", "Inverse Near")]),
            near("Inverse", &[]),
        ];
        load_buoy(d, "InstanceRelationships", &pair);
        let (red, green) = (typed(d, "Red", "Buoy"), typed(d, "Green", "Buoy"));
        red.relate("Near", [&green]);
        green.relate("Near", [&red]);
        d.commit();
        d.expect(&red).related("Near", [&green]);
    });
}
