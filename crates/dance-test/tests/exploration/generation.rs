use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use dance_test::prelude::*;
use dance_test::{Exploration, ExploreError, Move};

fn honest() -> Exploration {
    Exploration::new(Bootstrap::in_memory()).seed(1)
}

#[test]
fn the_honest_guest_passes_and_every_step_and_outcome_is_reached() {
    let report = honest().cases(200).run().unwrap();
    report.assert_passed();
    assert_eq!(report.passed(), 200);
    let reached = report.reached();
    assert_eq!(reached.steps.len(), 21, "{reached}");
    assert_eq!(reached.outcomes.len(), 11, "{reached}");
    assert!(
        reached.errors.len() >= 12 && reached.rules.len() >= 12,
        "{reached}"
    );
}

/// The snapshot is what makes this hold on every machine.
#[test]
fn one_seed_gives_one_plan() {
    let plan = |seed, number| honest().seed(seed).steps(20).fixture(number).unwrap();
    insta::assert_snapshot!(plan(1, 1));
    let body = |fixture: String| fixture.split_once("|d|").unwrap().1.to_owned();
    assert_ne!(body(plan(1, 1)), body(plan(2, 1)));
    assert_ne!(body(plan(1, 1)), body(plan(1, 2)));
}

#[test]
fn one_agent_has_no_use_for_the_moves_of_several() {
    let eager = honest().agents(1).weight(Move::Conflict, 500);
    assert_eq!(eager.fixture(1).unwrap(), honest().fixture(1).unwrap());
    let fixture = eager.agents(2).steps(12).fixture(1).unwrap();
    insta::assert_snapshot!("two_agents", fixture);
}

#[test]
fn a_weight_makes_a_move_frequent_or_leaves_it_out() {
    let deletes = |weight| {
        let report = honest()
            .cases(10)
            .weight(Move::Delete, weight)
            .run()
            .unwrap();
        report.reached().steps.get("delete").copied().unwrap_or(0)
    };
    assert_eq!(deletes(0), 0);
    assert!(deletes(200) > deletes(5));
}

#[test]
fn an_invariant_that_breaks_is_a_failure() {
    let no_b = |step: &StepContext| -> Result<(), Box<Failure>> {
        let reader = step.runtime().reader();
        match reader.lookup().get_saved_holon_by_key(&"B".into()) {
            Ok(_) => Err(Failure::new("B was saved").into()),
            Err(_) => Ok(()),
        }
    };
    let report = honest().cases(20).invariant("no B", no_b).run().unwrap();
    let found = report.counterexample().unwrap();
    assert!(
        found.report().to_string().contains("B was saved"),
        "{found}"
    );
    assert!(
        found.fixture().unwrap().contains(r#"d.custom("no B""#),
        "{found}"
    );
}

#[test]
fn progress_counts_each_case_once() {
    let sum = Arc::new(AtomicU64::new(0));
    let seen = sum.clone();
    let exploration = honest().cases(4).threads(3);
    let observed = exploration.on_progress(move |done| _ = seen.fetch_add(done, Ordering::Relaxed));
    observed.run().unwrap().assert_passed();
    assert_eq!(sum.load(Ordering::Relaxed), 1 + 2 + 3 + 4);
}

#[test]
fn a_space_with_no_core_is_explored_with_undescribed_holons() {
    let report = Exploration::new(Bootstrap::in_memory().without_core())
        .cases(20)
        .run()
        .unwrap();
    report.assert_passed();
    assert!(!report.reached().steps.contains_key("described_by"));
}

#[test]
fn settings_that_would_check_nothing_are_refused() {
    for exploration in [
        honest().cases(0),
        honest().steps(2),
        honest().steps(1001),
        honest().threads(0),
        honest().stop_after(0),
        honest().agents(0),
        honest().agents(usize::MAX),
        // The memory lane has no network.
        honest().agents(2),
        honest().agents(2).differential(),
        Exploration::new(Bootstrap::network(["ann", "ben"])).agents(3),
    ] {
        assert!(matches!(exploration.run(), Err(ExploreError::Settings(_))));
    }
    let nowhere = Exploration::new(Bootstrap::in_memory().with_core("no such folder"));
    assert!(matches!(nowhere.run(), Err(ExploreError::Bootstrap(_))));
}
