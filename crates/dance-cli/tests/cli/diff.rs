use serde_json::{Value, json};

use crate::fleet::{FERRY, Fleet, PORT, TEXT, TUG, VESSEL};
use crate::support::{AWKWARD, Desk};

/// Holds the fleet in `old`, and an edited one in `new`.
fn with_versions(edit: impl FnOnce(&mut Fleet) -> &mut Fleet) -> Desk {
    let (desk, mut fleet) = (Desk::empty(), Fleet::new());
    fleet.write(&desk, "old");
    edit(&mut fleet).write(&desk, "new");
    desk
}

fn changes(desk: &Desk) -> Vec<Value> {
    let text = desk.dance(&["diff", "old", "new", "--json", "-"]).stdout;
    serde_json::from_value(serde_json::from_str::<Value>(&text).unwrap()["changes"].take()).unwrap()
}

#[test]
fn a_breaking_change_comes_first_with_a_holon_that_shows_it() {
    let desk = with_versions(|it| {
        it.set("Most", "ConstraintIntegerValue", 6)
            .set("Fuel", "DefaultValue", "Wind")
    });
    let outcome = desk.dance(&["diff", "old", "new"]).exits(1);
    outcome.prints("new: new, on the bundled Core").prints(
        "
breaking: DeckCount: its maximum changed from 9 to 6
  reaches Ferry.HolonType
  the old version accepts this:
    - stage: Ferry1
      type: Ferry.HolonType
      with: {Callsign: aa, Decks: 7}
    - commit: Complete
  the new one says: Ferry1 has a Decks that is 7; the most allowed is 6

safe: Fuel: its default changed from \"Diesel\" to \"Wind\"
  reaches Tug.HolonType

BREAKING: 2 changes, of which 1 can make valid data invalid
",
    );
    desk.dance(&["diff", "new", "old"])
        .exits(0)
        .prints("ok: 2 changes, and valid data stays valid");
    desk.dance(&["diff", "old", "old"])
        .exits(0)
        .prints("ok: no changes");
}

#[test]
fn a_shared_change_is_told_once_at_the_holon_that_was_edited() {
    let desk = with_versions(|it| {
        it.set("Fewest", "ConstraintIntegerValue", 2)
            .property(VESSEL, "Flag", TEXT)
    });
    let told = changes(&desk)
        .into_iter()
        .map(|it| json!([it["subject"], it["reaches"]]));
    assert_eq!(
        Value::from_iter(told),
        json!([["Count", [FERRY, PORT]], [VESSEL, [FERRY, TUG]]])
    );
}

#[test]
fn an_example_that_is_refused_for_another_change_is_not_shown() {
    let desk = with_versions(|it| it.set("Most", "ConstraintIntegerValue", 6));
    let mut old = Fleet::new();
    old.relationship(FERRY, "Needs", TUG, "NeededBy")
        .set("Needs", "MinCardinality", 1);
    old.write(&desk, "old");
    let told = changes(&desk)
        .into_iter()
        .map(|it| json!([it["kind"], it["example"].is_object()]));
    let expected = json!([["range_narrowed", false], ["relationship_removed", true]]);
    assert_eq!(Value::from_iter(told), expected);
}

#[test]
fn an_example_that_the_old_version_refuses_is_not_shown() {
    let (desk, mut fleet) = (Desk::empty(), Fleet::new());
    fleet
        .link("Label", "Constraints", "Most")
        .write(&desk, "old");
    fleet
        .set("Decks", "IsValueRequired", true)
        .write(&desk, "new");
    let [change] = &changes(&desk)[..] else {
        panic!()
    };
    assert_eq!(
        [&change["breaking"], &change["example"]],
        [&json!(true), &json!(null)]
    );
}

#[test]
fn changes_past_the_examples_are_still_listed() {
    let desk = with_versions(|fleet| {
        for name in (0..27).map(|it| format!("Detail{it}")) {
            fleet
                .property(PORT, &name, TEXT)
                .set(&name, "IsValueRequired", true);
        }
        fleet
    });
    let outcome = desk.dance(&["diff", "old", "new"]).exits(1);
    let outcome = outcome
        .prints("and not for 2 others")
        .prints("of which 27 can");
    assert_eq!(outcome.stdout.matches("the new one says").count(), 25);
}

#[test]
fn a_change_in_a_dependency_counts() {
    let desk = with_versions(|it| {
        it.property(VESSEL, "Flag", TEXT)
            .set("Flag", "IsValueRequired", true)
    });
    for side in ["old", "new"] {
        let manifest = format!("version: 1\ndepends_on: [../{side}]");
        desk.write(&format!("on-{side}/dance.yaml"), manifest);
    }
    let outcome = desk.dance(&["diff", "on-old", "on-new"]).exits(1);
    outcome.prints("gained the required property Flag");
}

#[test]
fn a_target_that_left_with_its_dependency_is_lost() {
    let desk = Desk::empty();
    Fleet::new().write(&desk, "fleet");
    desk.write(
        "old/schema.json",
        include_str!("../support/older-books.json"),
    );
    desk.write("new/schema.json", desk.read("old/schema.json"));
    desk.write("old/dance.yaml", "version: 1\ndepends_on: [../fleet]");
    let schema = "old/schema.json";
    desk.edit(
        schema,
        "\"MAP Core Schema-v0.0.7\"",
        "[\"MAP Core Schema-v0.0.7\", \"Fleet\"]",
    );
    for _ in ["the target", "its inverse's source"] {
        desk.edit(
            schema,
            "\"target\": \"Person.HolonType",
            "\"target\": \"Port.HolonType",
        );
    }
    desk.dance(&["diff", "old", "new"])
        .exits(1)
        .prints("its target changed from Port.HolonType to Person.HolonType")
        .prints("of which 1 can");
}

#[test]
fn what_cannot_be_compared_exits_with_2_and_prints_no_result() {
    let desk = with_versions(|it| it.point(TUG, "Extends", &["Vesel.HolonType"]));
    desk.write("app.happ", "");
    let wrong: [(&[&str], &str); 7] = [
        (&["old", "new"], "new does not load"),
        (&["new", "old"], "new/schema.json:"),
        (&["old"], "<NEW>"),
        (&["old", "nowhere"], "nowhere: no such file"),
        (&["old", "app.happ"], "app.happ is a hApp and old is not"),
        (&["old", "old", "--core", "new"], "does not load"),
        (&["old", "new", "--json", "new/diff.json"], "import file"),
    ];
    for (args, cause) in wrong {
        let outcome = desk.dance(&[&["diff"], args].concat()).exits(2);
        assert_eq!(outcome.complains(cause).stdout, "");
    }
}

#[test]
fn the_text_of_a_schema_stays_text() {
    let desk = with_versions(|it| {
        it.set("Wind", "TypeName", AWKWARD)
            .set(TUG, "Description", AWKWARD)
    });
    for args in [
        &["diff", "old", "new"][..],
        &["diff", "new", "old"],
        &["describe", "new"],
    ] {
        let printed = desk.dance(args).prints("<script>").stdout;
        assert!(
            !printed.contains(['\u{1b}', '\u{1}', '\u{202e}']),
            "{printed}"
        );
    }
}
