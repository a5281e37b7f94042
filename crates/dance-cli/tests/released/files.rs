//! Each stored format, in a sample that the release wrote or, if people type it, read.

use std::collections::BTreeSet;
use std::fs::read_to_string;

use dance_test::Exploration;
use dance_test::prelude::*;
use holon_cases::case_file::CaseFile;
use serde_json::Value;

use crate::commands::desk;
use crate::support::{Desk, Running};

const STORED: &str = "tests/released/stored";

fn stored(name: &str) -> String {
    read_to_string(format!("{STORED}/{name}")).unwrap()
}

/// Every member of `old` is in `new`, which may have more. Below the members named in `varying`,
/// only the type must be the same.
#[track_caller]
fn assert_keeps(old: &Value, new: &Value, varying: &[&str], path: &str) {
    let is_varying = path.split('/').any(|name| varying.contains(&name));
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            for (name, value) in old {
                let path = format!("{path}/{name}");
                let kept = new.get(name).unwrap_or_else(|| panic!("{path} is lost"));
                assert_keeps(value, kept, varying, &path);
            }
        }
        (Value::Array(old), Value::Array(new)) => {
            assert!(is_varying || old.len() == new.len(), "the length of {path}");
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                assert_keeps(old, new, varying, &format!("{path}/{index}"));
            }
        }
        _ if is_varying => {
            let kind = std::mem::discriminant;
            assert_eq!(kind(old), kind(new), "{path} was {old}, and is {new}");
        }
        _ => assert_eq!(old, new, "{path}"),
    }
}

#[test]
#[should_panic(expected = "/a/0/b is lost")]
fn a_lost_member_is_noticed() {
    let [old, new] = [r#"{"a": [{"b": null}]}"#, r#"{"a": [{}]}"#].map(|it| it.parse().unwrap());
    assert_keeps(&old, &new, &["a"], "");
}

#[test]
fn serialised_cases_with_every_kind_of_step_open_whole_and_play() {
    let bootstrap = Bootstrap::in_memory()
        .with_package("../dance-test/tests/files/recipes-of-version-1")
        .with_step("count holons", |step: &StepContext| {
            Ok(step.holon(0).map(drop)?)
        });
    let (mut kinds, mut verdicts) = (BTreeSet::new(), Vec::new());
    for line in stored("cases.jsonl").lines() {
        let case: DancesTestCase = serde_json::from_str(line).unwrap();
        let again = serde_json::to_value(&case).unwrap();
        assert_keeps(&line.parse().unwrap(), &again, &[], &case.name);
        kinds.extend(case.steps.iter().map(|it| it.kind()));
        verdicts.push(play_dance_test_case(case, &bootstrap).verdict());
    }
    assert_eq!(kinds.len(), 33);
    let mut expected = vec![Verdict::Passed; 6];
    expected.extend([Verdict::Skipped, Verdict::NeedsConductor]);
    assert_eq!(verdicts, expected);
}

#[test]
fn a_saved_failure_fails_again_at_its_step() {
    let folder = format!("{STORED}/failures");
    let file = CaseFile::read(format!("{folder}/seed-3-case-1.yaml")).unwrap();
    let steps = file.into_cases()[0].steps.len();
    assert_eq!(steps, 4);

    let report = Exploration::new(Bootstrap::in_memory())
        .invariant("nothing is saved", |_: &StepContext| {
            Err(Failure::new("something is").into())
        })
        .failures_in(&folder)
        .run()
        .unwrap();
    let failure = report.counterexample().unwrap().report().failure().unwrap();
    let place = failure.origin.as_ref().unwrap();
    assert!(place.file.starts_with(&folder), "{report}");
    assert_eq!(place.line, 9, "{report}");
    assert!(report.to_string().contains("something is"), "{report}");
}

/// `shop` has a manifest with every field, and cases that pass only if each is heeded.
fn with_stored_packages() -> Desk {
    let desk = desk();
    for name in [
        "books/schema.json",
        "books/tests/books.yaml",
        "shop/dance.yaml",
        "shop/stock.json",
        "shop/tests/shop.yaml",
        "stall/stock.json",
        "core/mark.json",
    ] {
        desk.write(name, stored(name));
    }
    desk.write("shop/till.wasm", holons_happ::PROBES_WASM);
    desk
}

#[test]
fn case_files_and_a_manifest_give_the_report_that_they_gave() {
    let args = ["check", "books", "shop", "stall", "--json", "-"];
    let new = with_stored_packages().dance(&args).exits(1).stdout;
    let timed = ["seconds", "load_seconds"];
    let worded = [
        "dance_version",
        "text",
        "log",
        "message",
        "description",
        "reason",
        "help",
        "hints",
    ];
    let [old, new] = [stored("report.json"), new].map(|it| it.parse().unwrap());
    assert_keeps(&old, &new, &[&timed[..], &worded].concat(), "");
}

#[test]
fn the_line_of_a_server_has_what_it_had() {
    let desk = desk();
    let args = [
        "serve",
        "x",
        "--core",
        "core",
        "--allow-origin",
        "http://localhost:5173",
    ];
    let mut server = Running::start(&mut desk.command(&args));
    let [old, new] = [stored("serve.json"), server.line().unwrap()].map(|it| it.parse().unwrap());
    assert_keeps(&old, &new, &["admin_port", "app_port", "token"], "");
    drop(server.child.stdin.take());
    assert!(server.child.wait().unwrap().success());
}
