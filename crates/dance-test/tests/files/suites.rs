use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use dance_test::prelude::*;

use crate::folder;

type Case = Result<DancesTestCase, HolonError>;

fn counts(count: i64) -> Case {
    Dance::plan("counts", |d| d.expect_count(count))
}

fn passes() -> Case {
    counts(1)
}

fn is_skipped() -> Case {
    Dance::plan("skipped", |d| d.skip("not today"))
}

dance_case!(passes, is_skipped);

fn suite() -> Suite {
    Suite::new(Bootstrap::in_memory())
}

fn verdicts(report: &SuiteReport) -> Vec<(&str, Verdict)> {
    report
        .reports()
        .iter()
        .map(|it| (it.name(), it.verdict()))
        .collect()
}

#[test]
fn each_row_has_a_verdict_and_a_failure_stops_no_other() {
    let report = suite()
        .table(
            "count",
            [("wrong", 5), ("panics", -1), ("right", 1)],
            |count| {
                assert!(*count > 0, "a negative count");
                counts(*count)
            },
        )
        .run();
    let expected = [
        ("count [wrong]", Verdict::Failed),
        ("count [panics]", Verdict::Failed),
        ("count [right]", Verdict::Passed),
    ];
    assert_eq!(verdicts(&report), expected);
    assert!(!report.is_success());
    let panicked = report.reports()[1].to_string();
    assert!(
        panicked.contains("a negative count") && panicked.contains("suites.rs"),
        "{panicked}"
    );
}

#[test]
fn cases_run_side_by_side_and_are_reported_in_the_order_listed() {
    let (ended, wait) = mpsc::channel();
    let (wait, order) = (Mutex::new(wait), Arc::new(Mutex::new(Vec::new())));
    let seen = order.clone();
    let report = suite()
        .case("slow", move || {
            wait.lock().unwrap().recv().map(|()| passes()).unwrap()
        })
        .case("quick", passes)
        .threads(2)
        .on_report(move |report| {
            seen.lock().unwrap().push(report.name().to_owned());
            ended.send(()).unwrap();
        })
        .run();
    assert_eq!(*order.lock().unwrap(), ["quick", "slow"]);
    assert_eq!(
        verdicts(&report),
        [("slow", Verdict::Passed), ("quick", Verdict::Passed)]
    );
}

#[test]
fn what_did_not_run_is_counted_and_named_and_is_no_pass() {
    let unplayed = suite().case("later", is_skipped).case("zome", || {
        Dance::plan("", |d| drop(d.call("other", "f", ())))
    });
    let report = unplayed.run();
    assert!(!report.is_success() && !report.has_failures());
    let text = report.to_string();
    for part in [
        "\"later\" was skipped",
        "not today",
        "\"zome\" needs a conductor",
        "0 passed, 0 failed, 1 skipped, 1 not run",
    ] {
        assert!(text.contains(part), "{text}");
    }
    assert!(unplayed.case("passes", passes).run().is_success());
}

#[test]
#[should_panic(expected = "no case passed")]
fn a_suite_with_no_cases_fails() {
    suite().run().assert_passed();
}

#[test]
fn cases_are_discovered_and_filtered() {
    let found = suite().discovered();
    assert_eq!(found.names(), ["suites::is_skipped", "suites::passes"]);
    assert_eq!(
        found.clone().retain(|it| it.ends_with("ed")).names(),
        ["suites::is_skipped"]
    );
    assert_eq!(
        verdicts(&found.filter("pass").run()),
        [("suites::passes", Verdict::Passed)]
    );
}

#[test]
fn an_empty_table_or_folder_and_a_repeated_name_fail() {
    let empty = folder(&[]);
    let report = suite()
        .case("twice", passes)
        .case("twice", passes)
        .table("none", [("", 1); 0], |it| counts(*it))
        .case_files(empty.path())
        .case_files(empty.path().join("absent"))
        .run();
    assert_eq!(report.summary(), "1 passed, 4 failed");
}

#[test]
fn no_filter_hides_a_case_file_that_cannot_be_read() {
    let files = folder(&[("a.yaml", "version: 1\ncasse: []")]);
    let report = suite().case_files(files.path()).filter("other").run();
    assert_eq!(verdicts(&report), [("a", Verdict::Failed)]);
}

#[test]
fn a_case_with_no_verdict_has_failed() {
    let report = suite()
        .case("lost", passes)
        .on_report(|_| panic!("a broken listener"))
        .run();
    assert_eq!(verdicts(&report), [("lost", Verdict::Failed)]);
}

#[test]
fn a_fixture_that_hangs_times_out() {
    let report = Suite::new(Bootstrap::in_memory().with_deadline(Duration::from_millis(1)))
        .case("hangs", || -> Case {
            loop {
                std::thread::park();
            }
        })
        .case("next", is_skipped)
        .threads(1)
        .run();
    assert_eq!(
        verdicts(&report),
        [("hangs", Verdict::TimedOut), ("next", Verdict::Skipped)]
    );
}
