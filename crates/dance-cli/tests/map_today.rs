//! MAP's Core v0.0.12 and its test package, from the folder in `MAP_TODAY_DIR`.

#[path = "support/holons.rs"]
mod holons;
#[path = "support/reader.rs"]
mod reader;
mod support;

use std::collections::BTreeSet;

use holons::{BUNDLED, HARBOUR, Holons, write_bootstrap_folder};
use rstest::rstest;
use serde_json::Value;
use support::Desk;

fn map(folder: &str) -> String {
    let root = std::env::var("MAP_TODAY_DIR").expect("MAP_TODAY_DIR is not set");
    format!("{root}/{folder}")
}

fn path(relative: &str) -> String {
    std::fs::canonicalize(relative)
        .unwrap()
        .display()
        .to_string()
}

#[rstest]
#[case("memory")]
#[cfg_attr(feature = "conductor", case("conductor"))]
fn it_loads_and_each_constraint_holds_on_it(#[case] lane: &str) {
    let (desk, core) = (Desk::empty(), map("core"));
    let check = |path: &str| {
        desk.dance(&["check", "--strict", "--lane", lane, "--core", &core, path])
            .exits(0)
    };
    check(&map("test"))
        .prints("test: 30 holons, 131 links, on MAP Core Schema-v0.0.12 from ")
        .prints("(311 holons)");
    check(&path(HARBOUR)).prints("35 cases: 35 passed");
}

#[test]
fn what_we_write_and_show_passes_on_it() {
    let desk = Desk::with_package();
    reader::follow(&desk, include_str!("../../../docs/schema-packages.md"));
    let menus = path("../../examples/packages/menus");
    let run = desk.dance(&["check", "--strict", &map("core"), "x", "bakery", &menus]);
    run.exits(0)
        .prints("core: 311 holons, 1344 links")
        .prints("4 packages loaded");
}

#[test]
fn cores_own_limit_on_a_string_holds() {
    let desk = Desk::with_package();
    let case = |length, commit| {
        let title = "x".repeat(length);
        format!(
            "{{name: n{length}, steps: [{{stage: B, type: Book.HolonType, with: {{Title: {title}}}}}, {commit}]}}"
        )
    };
    let cases = [
        case(16_384, "commit"),
        case(16_385, "{commit: Rejected, rejects: {B: StringLength}}"),
    ];
    desk.write(
        support::CASES,
        format!("version: 1\ncases: [{}]", cases.join(", ")),
    );
    desk.dance(&["test", "--strict", "x", "--core", &map("core")])
        .exits(0)
        .prints("2 passed");
}

#[rstest]
#[case("ItemCountConstraint", serde_json::json!({ "Maximum": 3, "MaximumIsInclusive": true }))]
#[case("UniqueItemsConstraint", serde_json::json!({}))]
fn a_constraint_on_an_array_is_named(#[case] kind: &str, #[case] properties: Value) {
    let (desk, mut harbour) = (Desk::empty(), Holons::read(HARBOUR));
    let (list, key) = ("List.MapValueArrayType", format!("Few.{kind}"));
    harbour
        .copy("Stamp.MapBytesValueType", list)
        .copy("Stamp.BytesLengthConstraint", &key);
    harbour.get(list)["type"] = "MetaValueArrayValueType.MetaValueType".into();
    harbour.get(&key)["type"] = format!("{kind}.ConstraintType").into();
    harbour.get(&key)["properties"] = properties;
    harbour
        .set(&key, "ConstraintName", "Few")
        .relink(list, "Constraints", &key)
        .relink(list, "Extends", "MapValueArrayType.ValueArrayValueType")
        .link(
            list,
            "ElementValueType",
            "MapIntegerValueType.IntegerValueType",
        )
        .write(&desk, "x");
    let run = desk
        .dance(&["check", "--strict", "x", "--core", &map("core")])
        .exits(1);
    run.prints(&format!(
        "warning: no value can be an array, so the constraint `{key}` is not evaluated"
    ))
    .prints("1 warning");
}

#[test]
fn generated_cases_find_nothing() {
    let args = [
        "explore",
        &map("test"),
        "--core",
        &map("core"),
        "--seed",
        "1",
        "--cases",
        "200",
    ];
    Desk::empty()
        .dance(&args)
        .exits(0)
        .prints("200 cases passed");
}

#[test]
fn its_bootstrap_folder_is_a_core() {
    let desk = Desk::empty();
    write_bootstrap_folder(&desk, Holons::read(map("core")), Holons::read(map("test")));
    let run = desk
        .dance(&["check", "--strict", "bootstrap", &path(HARBOUR)])
        .exits(0);
    run.prints("bootstrap: 342 holons").prints("35 passed");
}

#[test]
fn the_bundled_core_is_a_subset_of_it() {
    let links = |holon: &Value| {
        let mut all = BTreeSet::new();
        for edge in holon["relationships"].as_array().into_iter().flatten() {
            let targets = edge["target"]
                .as_array()
                .cloned()
                .unwrap_or(vec![edge["target"].clone()]);
            all.extend(
                targets
                    .iter()
                    .map(|it| format!("{} {}", edge["name"], it.get("$ref").unwrap_or(it))),
            );
        }
        all
    };
    let settings = |holon: &Value| {
        let mut all = holon["properties"].as_object().cloned().unwrap_or_default();
        all.retain(|name, value| {
            *value != false
                && !name.contains("Description")
                && !name.contains("Display")
                && !name.contains("Plural")
        });
        all
    };
    let mut theirs = Holons::read(map("core"));
    for ours in Holons::read(BUNDLED).0 {
        let key = ours["key"].as_str().unwrap();
        let twin = theirs.get(key);
        assert_eq!(ours["type"], twin["type"], "{key}");
        assert_eq!(
            Vec::from_iter(links(&ours).difference(&links(twin))),
            [""; 0],
            "{key}"
        );
        // MAP gives its two abstract variants the names of their parents.
        if !key.ends_with(".ValidationRule") && !key.contains("EnumVariantValueType.") {
            assert_eq!(settings(&ours), settings(twin), "{key}");
        }
    }
}

#[test]
fn naming_it_in_place_of_the_bundled_core_breaks_nothing() {
    let desk = Desk::with_package();
    desk.write("y/schema.json", desk.read(support::SCHEMA));
    desk.write("y/dance.yaml", format!("version: 1\ncore: {}", map("core")));
    desk.dance(&["diff", "x", "y"])
        .exits(0)
        .prints("no changes");
}
