//! What steers an exploration, what it keeps, and what it says of who may do what.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use dance_test::happ::{Exploration, ExplorationReport};
use serde_json::{Value, json};

use crate::support::library;

fn explore(only: &str, cases: u64) -> Exploration {
    Exploration::new(library(""))
        .only(only.split(' '))
        .cases(cases)
}

fn happ_in(report: &ExplorationReport) -> Value {
    let mut text = Vec::new();
    report.write_json(&mut text).unwrap();
    serde_json::from_slice::<Value>(&text).unwrap()["packages"][0]["happ"].take()
}

fn files(folder: &Path) -> BTreeMap<String, String> {
    let each = fs::read_dir(folder).unwrap().map(|it| it.unwrap());
    each.map(|it| {
        (
            it.file_name().into_string().unwrap(),
            fs::read_to_string(it.path()).unwrap(),
        )
    })
    .collect()
}

#[test]
fn comparisons_lead_to_inputs_and_the_next_run_goes_on_from_the_corpus() {
    let folder = tempfile::tempdir().unwrap();
    let locked = |report: &ExplorationReport| {
        report
            .never_succeeded()
            .iter()
            .filter(|it| it.starts_with("open_"))
            .count()
    };
    let run = |cases| {
        explore("open_*", cases)
            .agents(1)
            .corpus_in(folder.path())
            .run()
            .unwrap()
    };
    let first = run(14);
    assert_eq!(locked(&first), 0, "{first}");
    let kept = files(folder.path()).len();
    let next = run(1);
    let resumed = happ_in(&next)["exploration"]["resumed"].take();
    assert_eq!((locked(&next), resumed), (0, json!(kept)), "{next}");
    let alone = explore("open_*", 1).agents(1).run().unwrap();
    assert_ne!(locked(&alone), 0, "{alone}");
}

#[test]
fn one_seed_gives_the_same_findings_and_corpus_on_any_number_of_threads() {
    let run = |threads| {
        let folder = tempfile::tempdir().unwrap();
        let [failures, corpus] = ["failures", "corpus"].map(|it| folder.path().join(it));
        let exploration = explore("add_flyer add_book", 10).threads(threads);
        let report = exploration
            .failures_in(&failures)
            .corpus_in(&corpus)
            .run()
            .unwrap();
        (files(&failures), files(&corpus), report)
    };
    let (one, four) = (run(1), run(4));
    assert_eq!(
        (&one.0, &one.1, one.2.calls()),
        (&four.0, &four.1, four.2.calls())
    );
    assert!(
        one.0.contains_key("changed_by_another-entry-flyer.yaml"),
        "{}",
        one.2
    );

    let table = happ_in(&one.2)["exploration"]["permissions"].take();
    let row = |place: usize| {
        ["create", "update", "delete"]
            .map(|it| json!([table[place][it]["author"], table[place][it]["stranger"]]))
    };
    assert_eq!(row(0), [(); 3].map(|()| json!(["accepted", "refused"])));
    assert_eq!(row(1), [(); 3].map(|()| json!(["accepted", "accepted"])));
    assert_eq!(row(2), [(); 3].map(|()| json!(["not_tried", "not_tried"])));
    let text = one.2.to_string();
    let order = ["finding: ", "who may do what", "never called: "].map(|it| text.find(it).unwrap());
    assert!(
        order.is_sorted()
            && !text.contains("succeeded\n  add_")
            && one.2.with_coverage().contains("succeeded\n  add_"),
        "{text}"
    );
}

#[test]
fn the_clock_runs_a_scheduled_function_and_rare_cases_have_a_late_joiner_and_a_clone() {
    let report = explore("set_alarm ring sign_in", 17)
        .steps(4)
        .run()
        .unwrap();
    report.assert_passed();
    assert!(report.warnings().is_empty(), "{report}");
    let happ = happ_in(&report);
    let ring = happ["coverage"]["functions"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["name"] == "ring")
        .unwrap();
    assert!(ring["succeeded"].as_u64() > Some(0), "{report}");
    assert!(
        report.to_string().contains("chances that each check had: ")
            && report.to_string().contains("had no chance: "),
        "{report}"
    );
    let error = explore("ring", 1).run().unwrap_err().to_string();
    assert!(error.contains("no function to call"), "{error}");
}

#[test]
fn a_fault_of_holochain_is_named_so_and_fails_no_exploration() {
    let folder = tempfile::tempdir().unwrap();
    let case = "version: 1\ncases: [{name: a, steps: [{call: sign_in, input: Twin}, {call: write_diary, input: Twin}]}]";
    fs::write(folder.path().join("a.yaml"), case).unwrap();
    let report = explore("sign_in write_diary", 1)
        .learn_from(folder.path())
        .run()
        .unwrap();
    report.assert_passed();
    assert!(report.findings()[0].is_of_holochain(), "{report}");
    assert!(
        report
            .to_string()
            .contains("no findings; 1 fault in Holochain"),
        "{report}"
    );
}

#[test]
fn a_function_that_joins_two_things_of_a_kind_is_given_two() {
    let report = explore("add_book pair_books", 8).agents(1).run().unwrap();
    let functions = happ_in(&report)["coverage"]["functions"].take();
    let mut each = functions.as_array().unwrap().iter();
    let pairing = each.find(|it| it["title"] == "pair_books").unwrap();
    assert!(pairing["succeeded"].as_u64() > Some(2), "{report}");
}
