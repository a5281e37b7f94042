use serde_json::{Value, json};

use crate::support::{Desk, Outcome, SCHEMA};

fn titled(number: usize, rating: i64) -> Value {
    let key = format!("Book {number}");
    let with = json!({ "Title": key, "Rating": rating });
    let stage = json!({ "stage": key, "type": "Book.HolonType", "with": with });
    json!({ "name": key, "steps": [stage, "commit"] })
}

#[test]
fn a_renamed_property_is_told_once_and_every_case_is_counted() {
    let desk = Desk::with_cases(Value::from_iter((0..30).map(|it| titled(it, 3))));
    desk.edit(SCHEMA, r#""TypeName": "Title""#, r#""TypeName": "Heading""#);
    let outcome = desk.dance(&["test", "x", "--html", "r.html", "--junit", "r.xml"]);
    let outcome = outcome
        .exits(1)
        .prints("29 more cases fail for the same cause");
    let stdout = outcome.prints("30 cases: 30 failed").stdout;
    assert_eq!(stdout.matches("rerun: ").count(), 1);
    assert_eq!(stdout.matches("  FAILED  ").count(), 30);
    assert!(
        desk.read("r.html")
            .contains("29 more cases with this cause")
    );
    assert_eq!(desk.read("r.xml").matches("<failure").count(), 30);
}

#[test]
fn other_causes_are_each_told() {
    let mut untitled = titled(2, 3);
    untitled["steps"][0]["with"] = json!({ "Rating": 3 });
    let count = |name, count| json!({ "name": name, "steps": [{ "expect_count": count }] });
    let cases = json!([
        titled(0, 6),
        titled(1, 7),
        titled(3, 0),
        untitled,
        count("a", 2),
        count("b", 2)
    ]);
    let outcome = Desk::with_cases(cases).dance(&["test", "x"]).exits(1);
    let stdout = outcome
        .prints("1 more case fails for the same cause:\n     \"books: Book 1\" at x")
        .stdout;
    assert_eq!(stdout.matches("rerun: ").count(), 5);
}

#[test]
fn a_warning_in_a_setup_is_told_once_and_fails_only_a_strict_run() {
    let desk = Desk::with_package();
    let cases = json!([{ "name": "a", "steps": [{ "expect_count": 2 }] }, { "name": "b", "steps": [{ "expect": "Note", "listed": true }] }]);
    let file = json!({ "version": 1, "setup": [{ "stage": "Note" }, "commit"], "cases": cases });
    desk.write(crate::support::CASES, format!("{file:#}"));
    let outcome = desk.dance(&["test", "x", "--json", "r.json"]).exits(0);
    assert_eq!(
        outcome
            .prints("1 warning;")
            .stdout
            .matches("warning: ")
            .count(),
        1
    );
    let report: Value = serde_json::from_str(&desk.read("r.json")).unwrap();
    assert_eq!(
        report["packages"][0]["diagnostics"][0]["file"],
        crate::support::CASES
    );
    desk.dance(&["test", "x", "--strict"])
        .exits(1)
        .prints("2 failed")
        .prints("rerun: dance test x --strict");
}

#[test]
fn with_no_path_the_current_folder_is_tested() {
    let desk = Desk::with_package();
    let outcome = Outcome::of(desk.command(&["test"]).current_dir(desk.path("x")));
    outcome.exits(0).prints("2 passed");
}

#[test]
fn loads_that_fail_for_one_cause_are_told_once() {
    let case = |key: &str| {
        let holon =
            json!({ "key": key, "type": "Book.HolonType", "properties": { "Heading": key } });
        let load = json!({ "file": "a.json", "json": json!({ "holons": [holon] }).to_string() });
        json!({ "name": key, "steps": [{ "load": load }] })
    };
    let desk = Desk::with_cases(json!(["A", "B", "C"].map(case)));
    desk.dance(&["test", "x"])
        .exits(1)
        .prints("2 more cases fail for the same cause");
}
