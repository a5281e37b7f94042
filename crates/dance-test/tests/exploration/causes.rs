//! An exploration goes on after a failure, and tells each cause once.

use std::time::Duration;

use dance_test::prelude::*;
use dance_test::{Exploration, Move};
use holon_explore::ExplorationReport;

use crate::{also_sabotaged, sabotaged};

const WRONG_LOOKUP: &str = "a failed lookup gives the wrong error";

fn with_three_faults() -> Exploration {
    let others = ["a load miscounts its links", "a second delete succeeds"];
    let guest = others
        .into_iter()
        .fold(sabotaged(WRONG_LOOKUP), also_sabotaged);
    Exploration::new(guest).seed(1).cases(30)
}

/// What each failure found, in order.
fn found(report: &ExplorationReport) -> Vec<String> {
    let failures = report.counterexamples().iter();
    let differences = failures.map(|it| &it.report().failure().unwrap().differences[0]);
    let mut found = Vec::from_iter(differences.map(|it| format!("{} {}", it.member, it.found)));
    found.sort();
    found
}

#[test]
fn each_fault_is_told_once_whatever_the_threads() {
    let report = with_three_faults().threads(1).run().unwrap();
    let all = ["LinksCreated -1", "outcome Misc", "outcome success"];
    assert_eq!(found(&report), all, "{report}");
    assert_eq!(report.played(), 30);
    let text = report.to_string();
    assert!(text.contains("later cases failed in the same"), "{text}");
    assert!(text.ends_with("failed in 3 ways"), "{text}");
    let crowded = with_three_faults().threads(5).run().unwrap();
    assert_eq!(crowded.to_string(), text);

    let first = report.counterexample().unwrap().report().name();
    assert_eq!(first, format!("seed 1, case {}", report.passed() + 1));
}

#[test]
fn it_goes_on_after_a_saved_failure_and_saves_only_what_is_new() {
    let folder = tempfile::tempdir().unwrap();
    let files = || folder.path().read_dir().unwrap().count();
    let exploration = with_three_faults().failures_in(folder.path());
    let is_new = |report: ExplorationReport| {
        let failures = report.counterexamples().iter();
        Vec::from_iter(failures.map(|it| it.fixture().is_some()))
    };

    let first = exploration.clone().stop_after(1).run().unwrap();
    assert!(first.to_string().contains("stopped early"), "{first}");
    assert_eq!((is_new(first), files()), (vec![true], 1));
    let second = exploration.run().unwrap();
    let file = second.counterexample().unwrap().file().unwrap().to_owned();
    assert_eq!((is_new(second), files()), (vec![false, true, true], 3));
    std::fs::copy(file, folder.path().join("twin.yaml")).unwrap();
    let third = exploration.cases(5).run().unwrap();
    assert_eq!((is_new(third), files()), (vec![false; 3], 4));
}

#[test]
fn one_fault_that_shows_under_many_names_is_told_once() {
    let exploration = Exploration::new(sabotaged("a query misses a member"));
    let report = exploration.seed(1).cases(30).run().unwrap();
    assert_eq!(report.counterexamples().len(), 1, "{report}");
    assert!(report.to_string().contains("later cases"), "{report}");
}

/// Dropping the holon from a failing case leaves a smaller one that fails too, in another way.
#[test]
fn shrinking_keeps_the_failure_that_it_began_with() {
    let fussy = |step: &StepContext| -> Result<(), Box<Failure>> {
        let why = match step.saved_holons().unwrap().is_empty() {
            true => "nothing is saved",
            false => "something is saved",
        };
        Err(Failure::new(why).into())
    };
    let exploration = Exploration::new(Bootstrap::in_memory()).seed(1).steps(8);
    let report = exploration.cases(20).invariant("fussy", fussy).run();
    let report = report.unwrap();
    let mut told = Vec::from_iter(report.counterexamples().iter().map(|it| {
        let failure = it.report().failure().unwrap();
        (it.statements(), failure.message.as_deref().unwrap())
    }));
    told.sort_unstable();
    assert!(
        matches!(
            told[..],
            [(1, "nothing is saved"), (2..=3, "something is saved")]
        ),
        "{report}"
    );
}

#[test]
fn it_stops_early_when_every_case_fails_alike() {
    let exploration = Exploration::new(sabotaged("get-all lists a holon twice"));
    let report = exploration.steps(5).cases(u64::MAX).run().unwrap();
    assert_eq!((report.played(), report.counterexamples().len()), (51, 1));
    assert!(report.to_string().contains("most cases fail"), "{report}");
}

#[test]
fn it_stops_at_a_case_that_times_out() {
    let stuck = |step: &StepContext| {
        while !step.is_cancelled() {
            std::thread::sleep(Duration::from_millis(5));
        }
        Ok(())
    };
    let hasty = Bootstrap::in_memory().with_deadline(Duration::from_millis(200));
    let exploration = Exploration::new(hasty).steps(3).weight(Move::Load, 0);
    let report = exploration.invariant("stuck", stuck).run().unwrap();
    let verdict = report.counterexample().unwrap().report().verdict();
    assert_eq!((report.played(), verdict), (1, Verdict::TimedOut));
}

#[test]
fn a_saved_failure_of_several_agents_is_named_where_it_cannot_play() {
    let folder = tempfile::tempdir().unwrap();
    let case = "version: 1\ncases: {name: a, agents: [alice, bob], steps: [await_agreement]}";
    std::fs::write(folder.path().join("pair.yaml"), case).unwrap();
    let exploration = Exploration::new(Bootstrap::in_memory()).cases(1);
    let report = exploration.failures_in(folder.path()).run().unwrap();
    report.assert_passed();
    assert_eq!(report.replayed(), 0);
    assert!(
        report.to_string().contains("pair.yaml, because"),
        "{report}"
    );
}
