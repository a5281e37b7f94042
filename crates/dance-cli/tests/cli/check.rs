use serde_json::json;

use crate::support::{CASES, Desk, SCHEMA, passing, skipped};

#[test]
fn a_package_without_cases_passes_check_but_not_test() {
    let desk = Desk::with_package();
    std::fs::remove_dir_all(desk.path("x/tests")).unwrap();
    for path in ["x", SCHEMA] {
        desk.dance(&["check", path]).exits(0).prints("no cases");
        desk.dance(&["test", path]).exits(1).prints("no case ran");
    }
}

#[test]
fn skips_are_named_and_are_no_pass() {
    let desk = Desk::with_cases(json!([skipped("later")]));
    let outcome = desk.dance(&["check", "x"]).exits(1);
    outcome
        .prints("skipped books: later (not today)")
        .prints("none passed");

    let desk = Desk::with_cases(json!([skipped("later"), passing("now")]));
    desk.dance(&["check", "x"])
        .exits(0)
        .prints("2 cases: 1 passed, 1 skipped");
}

#[test]
fn a_lint_warns_and_fails_only_with_strict() {
    let desk = Desk::with_package().in_the_older_format();
    let line = desk.edit(SCHEMA, "IsDefinitional", "IsDefinitonal");
    let outcome = desk.dance(&["check", "x"]).exits(0).prints("warning");
    outcome
        .prints(&format!("{SCHEMA}:{line}:"))
        .prints("did you mean `IsDefinitional`");
    desk.dance(&["check", "--strict", "x"])
        .exits(1)
        .prints("--strict");
}

#[test]
fn an_unresolved_key_suggests_another_core_and_stops_no_other_package() {
    let desk = Desk::with_package();
    desk.dance(&["new", "y"]).exits(0);
    desk.edit(
        SCHEMA,
        "MapStringValueType.StringValueType",
        "OnlyInAnotherCore",
    );
    let outcome = desk
        .dance(&["check", "x", "y"])
        .exits(1)
        .prints("x: not loaded");
    outcome
        .prints("--core")
        .prints("y: 13 holons")
        .prints("1 of 2 packages loaded");
}

#[test]
fn a_broken_case_file_fails_though_the_others_pass() {
    let desk = Desk::with_package();
    desk.write(
        "x/tests/more.yaml",
        desk.read(CASES).replace("- commit", "- comit"),
    );
    let outcome = desk.dance(&["check", "x"]).exits(1);
    outcome.prints("x/tests/more.yaml:").prints(" passed");
}

#[test]
fn wrong_arguments_exit_with_2_and_print_no_result() {
    let desk = Desk::with_package();
    let wrong: [(&[&str], &str); 6] = [
        (&["check"], "<PATH>"),
        (&["check", "nowhere"], "nowhere: no such file"),
        (
            &["check", "--core", "nowhere", "x"],
            "nowhere: no such file",
        ),
        (&["check", "--lane", "memroy", "x"], "memory"),
        (&["test", "--live-network", "."], "needs --lane conductor"),
        (&["serve", "--agents", "2"], "names"),
    ];
    for (args, cause) in wrong {
        assert_eq!(desk.dance(args).exits(2).complains(cause).stdout, "");
    }
}

#[test]
#[cfg(not(feature = "conductor"))]
fn a_build_without_holochain_says_what_it_cannot_do() {
    let desk = Desk::with_package();
    for args in [&["check", "--lane", "conductor", "x"][..], &["serve"]] {
        desk.dance(args)
            .exits(2)
            .complains("this needs Holochain 0.7.1");
    }
}

#[test]
fn the_self_test_passes_and_fails_on_a_core_that_does_not_load() {
    let desk = Desk::with_package();
    let controls = if cfg!(feature = "happ") { 25 } else { 12 };
    desk.dance(&["self-test"])
        .exits(0)
        .prints(&format!("all {controls} controls"));
    desk.dance(&["self-test", "--core", "x"])
        .exits(1)
        .prints("WRONG");
}

#[test]
fn a_misspelt_member_is_shown_at_its_name_with_a_suggestion() {
    let desk = Desk::with_package();
    let line = desk.edit(SCHEMA, "\"ValueType\"", "\"ValueTpye\"");
    let outcome = desk.dance(&["check", "x"]).exits(1);
    outcome
        .prints(&format!("{SCHEMA}:{line}:"))
        .prints("did you mean `ValueType`?");
}

#[test]
fn errors_past_those_that_are_listed_are_still_counted() {
    let lost = |n| json!({"key": format!("K{n}"), "type": format!("Lost{n}")});
    let in_a_load = Desk::with_package();
    let holons = Vec::from_iter((0..1500).map(lost));
    in_a_load.write("x/more.json", json!({ "holons": holons }).to_string());
    let in_a_case_file = Desk::with_cases(json!([{"name": "a", "steps": vec!["comit"; 1500]}]));
    for desk in [in_a_load, in_a_case_file] {
        desk.dance(&["check", "x", "--json", "r.json"])
            .exits(1)
            .prints("and 1400 more; --json has 900 of them")
            .prints(", 1500 errors");
        let report: serde_json::Value = serde_json::from_str(&desk.read("r.json")).unwrap();
        assert_eq!(report["totals"]["errors"], 1500);
        assert_eq!(report["packages"][0]["diagnostics"][1000]["unlisted"], 500);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_huge_list_in_brackets_is_refused_within_a_gigabyte() {
    use crate::support::{Outcome, program};

    let desk = Desk::with_package();
    desk.write(CASES, format!("[{}]", "1,".repeat(30_000_000)));
    let mut capped = std::process::Command::new("sh");
    let script = r#"ulimit -d 1000000 && exec "$0" check x"#;
    capped
        .args(["-c", script])
        .arg(program())
        .current_dir(desk.path(""));
    Outcome::of(&mut capped)
        .exits(1)
        .prints("past the limit of 2000000 values");
}

#[test]
fn an_error_that_ends_the_reading_is_listed_however_many_came_before() {
    let desk = Desk::with_package();
    desk.write(CASES, "- {a: 1, a: 2}\n".repeat(1500) + "- [}");
    let outcome = desk.dance(&["check", "x", "--json", "r.json"]).exits(1);
    outcome.prints("at least 1500 errors");
    assert!(desk.read("r.json").contains("\"line\": 1501"));
}

#[test]
fn a_misspelt_relationship_of_an_open_type_fails_a_strict_run() {
    let steps = json!([
        { "stage": "Ada", "type": "Person.HolonType" },
        { "stage": "A", "type": "Book.HolonType", "with": { "Title": "A" }, "relate": { "AutoredBy": "Ada" } },
        "commit",
    ]);
    let desk = Desk::with_cases(json!([{ "name": "one", "steps": steps }])).in_the_older_format();
    let name = r#""TypeName": "Book""#;
    let open = format!(r#"{name}, "AllowsAdditionalRelationships": true"#);
    desk.edit(SCHEMA, name, &open);
    desk.dance(&["test", "x"]).exits(0);
    let strict = desk.dance(&["test", "x", "--strict"]);
    strict.exits(1).prints(r#"did you mean "AuthoredBy"?"#);
}
