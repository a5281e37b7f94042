//! Dance cases on networks of real conductors.

use std::time::Duration;

use dance_test::prelude::*;
use dance_test::sweet_stage::holochain::prelude::ActionHash;
use holons_happ::{PROBES_WASM, PROBES_ZOME};
use holons_model::{LinkKind, LocalId};
use rstest::rstest;

use crate::network_cases::*;

type Case = Result<DancesTestCase, HolonError>;

fn furnished(bootstrap: Bootstrap) -> Bootstrap {
    bootstrap
        .with_package("schemas/library")
        .with_package("schemas/rules")
        .with_deadline(Duration::from_secs(600))
}

fn play(case: Case) -> CaseReport {
    play_on(Bootstrap::network(PAIR), case)
}

fn play_on(bootstrap: Bootstrap, case: Case) -> CaseReport {
    let mut bootstrap = furnished(bootstrap);
    let mut steps = case.iter().flat_map(|case| &case.steps);
    if steps.any(|step| step.kind() == "CallZome") {
        bootstrap = bootstrap.with_coordinator(PROBES_ZOME, PROBES_WASM);
    }
    play_dance_test_case(case, &bootstrap)
}

#[rstest]
#[case::write(a_write_reaches_a_peer())]
#[case::removals(removals_reach_a_peer())]
#[case::catch_up(an_offline_agent_catches_up())]
#[case::fork(two_agents_fork_a_lineage())]
#[case::restart(a_restart_keeps_what_was_complete())]
#[case::forgery(an_honest_peer_refuses_a_forgery())]
#[case::last_forgery(an_honest_peer_refuses_a_last_forgery())]
fn network_dance_tests(#[case] case: Case) {
    let in_memory = furnished(Bootstrap::in_memory());
    let unplayed = play_dance_test_case(case.clone(), &in_memory);
    assert_eq!(unplayed.verdict(), Verdict::NeedsConductor, "{unplayed}");
    play(case).assert_passed();
}

#[rstest]
#[case::fork(two_agents_fork_a_lineage())]
#[case::forgery(an_honest_peer_refuses_a_last_forgery())]
fn a_live_network_gives_the_same_verdict(#[case] case: Case) {
    play_on(Bootstrap::network(PAIR).with_live_network(), case).assert_passed();
}

#[test]
fn a_case_gets_its_agents_from_a_plain_bootstrap_and_each_keeps_its_transaction() {
    let case = Dance::plan("two open transactions", |d| {
        d.agents(PAIR);
        let ada = person(d, "Ada");
        d.act_as("bob");
        let mary = person(d, "Mary");
        d.act_as("alice");
        book(d, "Notes").relate("AuthoredBy", [&ada]);
        d.commit();
        d.act_as("bob");
        book(d, "Sketch").relate("AuthoredBy", [&mary]);
        d.commit();
        d.await_agreement();
        d.expect_count(5);
        d.expect_saved();
    });
    play_dance_test_case(case, &furnished(Bootstrap::conductor())).assert_passed();
}

#[test]
fn a_wrong_count_of_refusals_fails() {
    let report = play(Dance::plan("nothing is refused", |d| {
        d.agents(PAIR);
        d.expect_refusals(1);
    }));
    let difference = &report.failure().unwrap().differences[0];
    assert_eq!((&*difference.expected, &*difference.found), ("1", "0"));
}

#[test]
fn expecting_what_an_agent_cannot_see_fails_and_says_why() {
    let report = play(Dance::plan("apart", |d| {
        d.agents(PAIR);
        d.go_offline("alice");
        let ada = person(d, "Ada");
        d.commit();
        d.act_as("bob");
        d.expect(&ada).listed();
    }));
    let failure = report.failure().unwrap();
    assert_eq!(failure.step, Some(report.steps().len()), "{report}");
    assert_eq!(
        failure.hints,
        ["bob cannot yet see \"Ada\", which alice wrote while they were apart"]
    );
}

#[rstest]
#[case::scripted(Bootstrap::network(PAIR))]
#[case::live(Bootstrap::network(PAIR).with_live_network())]
fn a_wait_that_runs_out_says_who_lacks_what(#[case] bootstrap: Bootstrap) {
    let case = Dance::plan("never agreed", |d| {
        d.agents(PAIR);
        d.without_self_validation("bob");
        d.deadline(Duration::from_secs(15));
        d.act_as("bob");
        // Alice can never finish validating the index entry of a holon that does not exist.
        let nowhere = LocalId(ActionHash::from_raw_32(vec![7; 32]).get_raw_39().to_vec());
        let link = (LinkKind::HolonKey, &nowhere, &nowhere, MapBytes(Vec::new()));
        d.call(PROBES_ZOME, "probe_create_link", link);
        d.await_agreement();
    });
    let report = play_on(bootstrap, case);
    assert_eq!(report.verdict(), Verdict::Failed, "{report}");
    let line = "alice lacks an unplanned holon, which bob wrote";
    assert!(report.to_string().contains(line), "{report}");
}
