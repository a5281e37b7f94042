use serde_json::{Value, json};

use crate::fleet::{FERRY, Fleet, PORT, TEXT, TUG, VESSEL};
use crate::support::Desk;

fn with_fleet(edit: impl FnOnce(&mut Fleet) -> &mut Fleet) -> Desk {
    let desk = Desk::empty();
    edit(&mut Fleet::new()).write(&desk, "fleet");
    desk
}

fn described(desk: &Desk, name: &str) -> Value {
    let outcome = desk
        .dance(&["describe", "fleet", name, "--json", "-"])
        .exits(0);
    serde_json::from_str::<Value>(&outcome.stdout).unwrap()["types"].take()
}

#[test]
fn each_holon_type_is_shown_with_what_it_inherits() {
    let desk = with_fleet(|it| {
        it.set("Most", "ConstraintIsInclusive", false)
            .set(FERRY, "AllowsAdditionalProperties", true)
            .set("CallsAt", "MinCardinality", 2)
            .set("CallsAt", "IsOrdered", true)
            .set("CallsAt", "DeletionSemantic", "Block")
            .set("ShelteredBy", "MaxCardinality", 1)
    });
    desk.dance(&["describe", "fleet"])
        .exits(0)
        .prints("fleet: 4 holon types\nCore: the bundled Core")
        .prints("  abstract; closed to other properties and relationships\n")
        .prints("enum [Diesel, Wind]; required; default \"Diesel\"\n")
        .prints(
            "
Ferry.HolonType
  extends Vessel.HolonType, HolonType.TypeDescriptor, TypeDescriptor
  concrete; open to other properties, closed to other relationships
  properties:
    Callsign  string, length 2 to 8; required (from Vessel.HolonType)
    Decks     integer, 1 to 8; optional
  relationships:
    CallsAt  at least 2 of Port.HolonType; ordered, not definitional, no duplicates; \
             DeletionSemantic Block; inverse ServedBy
    from Core: ",
        )
        .prints(
            "ShelteredBy  at most 1 of Port.HolonType, through Shelters (from Vessel.HolonType)",
        );
}

#[test]
fn a_type_of_any_kind_is_found_by_key_or_by_name() {
    let desk = with_fleet(|it| it);
    for (name, text) in [
        ("Tug", "DescribedBy  exactly 1 of TypeDescriptor"),
        (TUG, "(from HolonType.TypeDescriptor)"),
        ("Decks", "the property Decks: integer, 1 to 9; optional"),
        ("DeckCount", "constraint Fewest: MinimumValue 1"),
        (
            "CallsAt",
            "the relationship CallsAt of Ferry.HolonType: any number of Port",
        ),
        (
            "ServedBy",
            "the inverse ServedBy of Port.HolonType: any number of Ferry",
        ),
        ("HolonSpace", "HolonSpace.HolonType (of Core)"),
    ] {
        let outcome = desk
            .dance(&["describe", "fleet", name])
            .exits(0)
            .prints(text);
        assert!(!outcome.stdout.contains("\nVessel"), "{name}");
    }
}

#[test]
fn types_that_share_a_name_are_all_shown() {
    let desk = with_fleet(|it| it.set("Fuels", "TypeName", "Port"));
    let all = described(&desk, "Port");
    assert_eq!([&all[0]["key"], &all[1]["key"]], [PORT, "Fuels"]);
}

#[test]
fn a_dependency_is_shown_only_when_it_is_named() {
    let desk = with_fleet(|it| it);
    desk.write("top/dance.yaml", "version: 1\ndepends_on: [../fleet]");
    desk.dance(&["describe", "top"])
        .exits(0)
        .prints("top: 0 holon types");
    desk.dance(&["describe", "top", "Tug"])
        .exits(0)
        .prints("Tug.HolonType (of a dependency)");
}

#[test]
fn what_the_runtime_cannot_use_is_said() {
    let desk = with_fleet(|it| {
        it.property(TUG, "Callsign.Second", TEXT)
            .link("DeckCount", "Constraints", "Longest")
            .set("Berths", "DefaultValue", 3)
    });
    desk.dance(&["describe", "fleet"])
        .exits(0)
        .prints("has two InstanceProperties named Callsign")
        .prints("no value passes, as Longest cannot be applied")
        .prints("default 3, which is never filled in");
}

#[test]
fn json_has_the_same_facts() {
    let desk = with_fleet(|it| it.set("ServedBy", "MaxCardinality", 4));
    let ferry = &described(&desk, FERRY)[0];
    assert_eq!(ferry["ancestors"][0], VESSEL);
    assert_eq!(ferry["properties"][0]["declared_by"], VESSEL);
    let constraints = json!([
        { "key": "Most", "kind": "MaximumValue", "bound": 9 },
        { "key": "Fewest", "kind": "MinimumValue", "bound": 1 },
    ]);
    assert_eq!(ferry["properties"][1]["value"]["constraints"], constraints);
    let calls = ferry["relationships"].as_array().unwrap().last().unwrap();
    assert_eq!(
        [&calls["target_type"], &calls["inverse"]["max"]],
        [&json!(PORT), &json!(4)]
    );
    assert_eq!(ferry["inverses"][0]["name"], "ShelteredBy");
}

#[test]
fn a_json_file_replaces_only_its_like() {
    let desk = with_fleet(|it| it);
    let to = |file| desk.dance(&["describe", "fleet", "--json", file]);
    for _ in 0..2 {
        to("out/types.json").exits(0).prints("4 holon types");
    }
    let stored: Value = serde_json::from_str(&desk.read("out/types.json")).unwrap();
    assert_eq!(stored["format"], 1);
    assert!(stored["package"]["core"]["holons"].as_u64() > Some(0));
    to("fleet/schema.json").exits(2).complains("would be lost");
    to("fleet/types.json").exits(2).complains("import file");
}

#[test]
fn wrong_input_is_named() {
    let desk = with_fleet(|it| it);
    desk.write("broken/schema.json", "{");
    desk.write("project/workdir/happ.yaml", "");
    let wrong: [(&[&str], i32, &str); 7] = [
        (&[], 2, "<PATH>"),
        (&["nowhere"], 2, "nowhere: no such file"),
        (&["fleet", "Fery"], 2, "did you mean `Ferry`?"),
        (&["fleet", "Most"], 2, "`Most` is a holon, but no"),
        (&["project", "Post"], 2, "this is a hApp"),
        (&["fleet", "--happ", "project"], 2, "cannot be used with"),
        (&["broken"], 1, "broken/schema.json:1:"),
    ];
    for (args, code, cause) in wrong {
        let outcome = desk.dance(&[&["describe"], args].concat()).exits(code);
        assert_eq!(outcome.complains(cause).stdout, "");
    }
}
