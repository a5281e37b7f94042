//! MAP's format of today, and the older one beside it.

use serde_json::{Value, json};

use crate::holons::{BUNDLED, HARBOUR, Holons};
use crate::support::{CASES, Desk, SCHEMA};

/// What `dance new` wrote in the older format.
const OLDER_BOOKS: &str = "tests/released/stored/books";

fn path(relative: &str) -> String {
    std::fs::canonicalize(relative)
        .unwrap()
        .display()
        .to_string()
}

fn changes(desk: &Desk, args: &[&str], code: i32) -> Vec<String> {
    let run = desk
        .dance(&[&["diff", "--json", "-"], args].concat())
        .exits(code);
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    let told = |it: &Value| {
        let mark = if it["breaking"] == true { "!" } else { "" };
        let shown = if it["example"].is_null() {
            ""
        } else {
            ", shown"
        };
        format!("{}{mark}{shown}", it["kind"].as_str().unwrap())
    };
    report["changes"]
        .as_array()
        .unwrap()
        .iter()
        .map(told)
        .collect()
}

#[test]
fn each_constraint_holds_at_its_bound_and_one_past_it() {
    let run = Desk::empty().dance(&["test", "--strict", "--coverage", &path(HARBOUR)]);
    let run = run
        .exits(0)
        .prints("35 cases: 35 passed")
        .prints("6 of 6 constraints");
    assert!(!run.stdout.contains("16384"), "{}", run.stdout);
}

#[test]
fn the_explorer_knows_each_constraint_and_setting() {
    let run = Desk::empty().dance(&["explore", &path(HARBOUR), "--seed", "1", "--cases", "150"]);
    run.exits(0)
        .prints("StringLength")
        .prints("BytesLength")
        .prints("RelationshipCardinality");
}

#[test]
fn each_package_gets_the_bundled_core_of_its_format() {
    let desk = Desk::with_package();
    let run = desk
        .dance(&["check", "--strict", "--json", "-", "x", &path(OLDER_BOOKS)])
        .exits(0);
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    let cores = [0, 1].map(|it| report["packages"][it]["core"]["name"].clone());
    assert_eq!(cores, ["MAP Core Schema-v0.0.12", "MAP Core Schema-v0.0.7"]);

    // One has only data, and the other only a case that loads its schema.
    desk.write("data/dance.yaml", "version: 1\ndepends_on: [../x]");
    let book =
        json!({ "key": "Emma", "type": "Book.HolonType", "properties": { "Title": "Emma" } });
    desk.write("data/books.json", json!({ "holons": [book] }).to_string());
    desk.write("cases/dance.yaml", "version: 1");
    desk.write(
        "cases/tests/a.yaml",
        "version: 1\ncases: [{name: a, steps: [{load: ../../x/schema.json}]}]",
    );
    desk.dance(&["check", "--strict", "data", "cases"])
        .exits(0)
        .prints("1 passed");
}

#[test]
fn constraints_on_a_property_are_told_to_move_in_the_older_format_too() {
    let desk = Desk::empty();
    let mut books = Holons::read(OLDER_BOOKS);
    books
        .link(
            "Title.PropertyType",
            "Constraints",
            "MinimumLength.StringValueConstraint",
        )
        .write(&desk, "x");
    let run = desk
        .dance(&["check", "x"])
        .exits(1)
        .prints("move `Constraints` to a value type");
    assert!(!run.stdout.contains("did you mean"), "{}", run.stdout);
}

#[test]
fn a_description_has_the_effective_bounds_and_settings() {
    let (desk, harbour) = (Desk::empty(), path(HARBOUR));
    desk.dance(&["describe", &harbour])
        .exits(0)
        .prints("Nickname  string, length 2 to 3 in grapheme clusters; optional")
        .prints("Seal      bytes, length 1 to 2; optional")
        .prints("2 to 4 of Quay.HolonType; ordered")
        .prints("at most 2 of Boat.HolonType, through MooredAt; TargetBinding Lineage")
        .prints("no instance can be deleted, as Record.HolonType forbids it");
    let run = desk
        .dance(&["describe", &harbour, "Degrees", "--json", "-"])
        .exits(0);
    let value = serde_json::from_str::<Value>(&run.stdout).unwrap()["types"][0].take();
    let end = |kind, bound| json!({ "key": "Degrees.NumericRangeConstraint", "kind": kind, "bound": bound });
    assert_eq!(
        value["constraints"],
        json!([end("MinimumValue", -2), end("MaximumValue", 3)])
    );
}

#[test]
fn a_diff_compares_effective_bounds() {
    type Edit = fn(&mut Holons) -> &mut Holons;
    const DEGREES: &str = "Degrees.NumericRangeConstraint";
    let edits: [(Edit, &[&str]); 7] = [
        (
            |it| {
                it.relink(
                    "MooredAt",
                    "Constraints",
                    "ExactlyOne.CardinalityConstraint",
                )
            },
            &["cardinality_tightened!, shown"],
        ),
        (
            |it| it.set("AtMostTwo.CardinalityConstraint", "Maximum", 1),
            &["cardinality_tightened!, shown"],
        ),
        (
            |it| it.set("Stamp.BytesLengthConstraint", "Maximum", 2),
            &["range_narrowed!, shown"],
        ),
        (
            |it| it.set(DEGREES, "MinimumIsInclusive", true),
            &["range_widened"],
        ),
        (
            |it| {
                it.set(DEGREES, "MinimumIsInclusive", true)
                    .set(DEGREES, "Minimum", -2)
            },
            &[],
        ),
        (
            |it| it.set("Faces", "TargetBinding", "Lineage"),
            &["binding_changed"],
        ),
        (
            |it| it.set("Boat.HolonType", "InstanceDeletionAllowed", false),
            &["deletion_changed"],
        ),
    ];
    for (edit, expected) in edits {
        let desk = Desk::empty();
        edit(&mut Holons::read(HARBOUR)).write(&desk, "new");
        let breaks = expected.iter().any(|it| it.contains('!'));
        assert_eq!(
            changes(&desk, &[&path(HARBOUR), "new"], breaks.into()),
            expected
        );
    }
}

#[test]
fn a_diff_follows_a_package_into_its_new_form() {
    let desk = Desk::empty();
    let core = "MAP Core Schema-v0.0.12";
    let (mut new, mut old) = (Holons::read(HARBOUR), Holons::read(HARBOUR));
    let kept = [
        "HarbourSchema",
        "Boat.HolonType",
        "CallSign.PropertyType",
        "Code.MapStringValueType",
        "Quay.HolonType",
        "MooredAt",
        "Moors",
    ];
    old.0 = Vec::from_iter(kept.map(|it| new.get(it).clone()));
    old.unlink("Quay.HolonType", "InstanceRelationships")
        .relink(
            "Boat.HolonType",
            "InstanceProperties",
            "CallSign.PropertyType",
        )
        .relink(
            "Boat.HolonType",
            "InstanceRelationships",
            "(Boat.HolonType)-[MooredAt]->(Quay.HolonType)",
        )
        .set("MooredAt", "TargetBinding", Value::Null)
        .set("Moors", "TargetBinding", Value::Null);
    let constraints = [
        "Code.StringLengthConstraint",
        "AtMostTwo.CardinalityConstraint",
    ]
    .map(|it| new.get(it).clone());
    Holons([&old.0[..], &constraints].concat()).write(&desk, "new");

    for (name, most) in [("MooredAt", 1), ("Moors", 2)] {
        old.unlink(name, "Constraints")
            .set(name, "MinCardinality", 0)
            .set(name, "MaxCardinality", most);
    }
    old.unlink("Code.MapStringValueType", "Constraints");
    for (key, length) in [("MinimumLength", 2), ("MaximumLength", 5)] {
        let kind = format!("{key}.StringValueConstraint");
        old.0.push(
            json!({ "key": key, "type": kind, "properties": { "ConstraintLength": length } }),
        );
        old.link("Code.MapStringValueType", "Constraints", key);
    }
    desk.write(
        "old/schema.json",
        old.text().replace(core, "MAP Core Schema-v0.0.7"),
    );

    // Two scalar values can be one cluster, which is then too short.
    assert_eq!(
        changes(&desk, &["old", "new"], 1),
        ["length_unit_changed!, shown"]
    );
    assert_eq!(
        changes(&desk, &["old", "new", "--core", &path(BUNDLED)], 1),
        ["length_unit_changed!, shown"]
    );
    desk.edit(
        "old/schema.json",
        "\"ConstraintLength\": 2",
        "\"ConstraintLength\": 1",
    );
    desk.edit("new/schema.json", "\"Minimum\": 2", "\"Minimum\": 1");
    assert_eq!(changes(&desk, &["old", "new"], 0), ["length_unit_changed"]);
    desk.edit("new/schema.json", "ZeroOrOne.", "ExactlyOne.");
    assert_eq!(
        changes(&desk, &["old", "new"], 1)[0],
        "cardinality_tightened!, shown"
    );
}

#[test]
fn the_older_core_has_none_of_todays_settings() {
    let desk = Desk::with_package().in_the_older_format();
    desk.edit(
        SCHEMA,
        r#""Book" }"#,
        r#""Book", "InstanceDeletionAllowed": false }"#,
    );
    desk.edit(
        SCHEMA,
        r#""AuthoredBy","#,
        r#""AuthoredBy", "TargetBinding": "Lineage","#,
    );
    let steps = "{stage: Ada, type: Person.HolonType}, commit, begin, {update: Ada, as: later, with: {Key: Augusta}},
        {stage: Notes, type: Book.HolonType, with: {Title: Notes}, relate: {AuthoredBy: later}}, commit,
        {expect: Notes, related: {AuthoredBy: [later]}}, begin, {delete: Notes}";
    desk.write(
        CASES,
        format!("version: 1\ncases: [{{name: a, steps: [{steps}]}}]"),
    );
    desk.dance(&["test", "x"])
        .exits(0)
        .prints("it has no effect here")
        .prints("2 warnings");
}
