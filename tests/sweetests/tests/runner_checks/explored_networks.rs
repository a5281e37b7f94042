//! Generated cases of several agents, on real conductors.

use dance_test::prelude::*;
use dance_test::{Exploration, Move};

use super::on_conductor;

fn pair() -> Exploration {
    Exploration::new(on_conductor()).agents(2).threads(1)
}

#[test]
fn agents_that_write_apart_end_as_predicted() {
    let exploration = pair().seed(1).steps(25).cases(4).weight(Move::Conflict, 20);
    // A restarted conductor cannot be leased again.
    let report = exploration.weight(Move::Restart, 0).run().unwrap();
    report.assert_passed();
    let reached = report.reached();
    assert!(reached.outcomes["commit while apart"] > 0, "{reached}");
    assert!(reached.steps["await_agreement"] > 0, "{reached}");
}

#[test]
fn a_failure_that_takes_two_agents_is_shrunk_printed_and_replayed() {
    let bob_has_nothing = |step: &StepContext| match step.runtime().agent() {
        Some("bob") if !step.saved_holons().unwrap().is_empty() => {
            Err(Box::new(Failure::new("a holon arrived")))
        }
        _ => Ok(()),
    };
    let folder = tempfile::tempdir().unwrap();
    let exploration = pair().seed(1).steps(3).cases(3).stop_after(1);
    let exploration = exploration
        .weight(Move::Create, 1000)
        .weight(Move::SwitchAgent, 0)
        .failures_in(folder.path());
    let explore = exploration.clone().invariant("empty", bob_has_nothing);

    let report = explore.run().unwrap();
    let fixture = report.counterexample().unwrap().fixture().unwrap();
    let calls = fixture
        .lines()
        .filter_map(|it| it.trim().strip_prefix("d."));
    let verbs = Vec::from_iter(calls.filter_map(|it| it.split('(').next()));
    let least = "agents stage commit await_agreement act_as custom";
    assert_eq!(verbs.join(" "), least, "{report}");

    let again = explore.run().unwrap();
    assert!(again.to_string().contains("still fails"), "{again}");
    let mended = exploration.invariant("empty", |_: &StepContext| Ok(()));
    assert_eq!(mended.cases(1).run().unwrap().replayed(), 1);
}
