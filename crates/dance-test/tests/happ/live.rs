//! The same cases, with nothing of ours in the way.

use dance_test::Verdict;
use dance_test::happ::Case;
use rstest::rstest;

use crate::support::{assert_fails, both, play, play_with, workshop};

#[test]
fn a_case_passes_and_fails_as_on_the_scripted_network() {
    let steps = "{call: add, input: signal after, writes: [create, create_link], signals: {$length: 1}}, {deliver: alice, to: bob},
        {call: texts, by: bob, returns: [<signal after|>]}";
    let [right, wrong] = both(steps).map(|it| play(workshop("").live_network(), &it));
    right.assert_passed();
    assert_fails(&wrong, 3, &["found     result: [\"signal after\"]"]);
}

#[test]
fn it_keeps_the_real_time_and_its_peers_refuse() {
    let steps = "{call: add_secret, input: mine, as: secret}, {call: add_about, input: [$secret, look]}, await_agreement";
    assert_fails(
        &play(workshop("").live_network(), steps),
        3,
        &["honest_write_refused", "is hidden"],
    );

    // The scripted clock starts on this day, and the real one is never there.
    let steps =
        "{call: now, returns: {$not: {$at_least: 1798761600000000, $at_most: 1798761601000000}}}";
    let report = play(workshop("").live_network(), steps);
    assert_eq!(report.verdict(), Verdict::Passed, "{report}");
    assert!(
        report.to_string().contains("fails on the scripted network"),
        "{report}"
    );
}

#[test]
fn a_fault_that_holochain_hides_is_no_pass() {
    let report = play(
        workshop("").live_network(),
        "{call: add, input: panic after}",
    );
    assert_fails(&report, 1, &["trap: ", "seen on the scripted network"]);

    let steps = "{call: add_secret, input: mine, as: secret}, {call: add_about, input: [$secret, look]}, {call: count}";
    let report = play(workshop("").live_network(), steps);
    assert_fails(&report, 3, &["honest_write_refused", "delivered at once"]);
}

#[rstest]
#[case(
    "",
    "{call: add, input: a, as: a}, {deliver: alice, to: bob, only: [a]}",
    "step 2 delivers only some writes"
)]
#[case(
    "",
    "{call: now}, {partition: [[alice], [bob]]}",
    "step 2 makes a partition"
)]
#[case("", "{call: now}, {advance_time: 1h}", "step 2 moves the clock")]
#[case("", "{call: now, returns: $now}", "step 1 reads the clock")]
#[case("starts_at: 2030-01-01,", "{call: now}", "it sets the clock")]
#[case(
    "",
    "{call: start, input: once}, {run_scheduled: once}",
    "step 2 says when"
)]
#[case(
    "",
    "{call: add, input: a}, {call: count, by: bob, returns: 0}",
    "step 2 expects that a write has not arrived"
)]
#[case(
    "",
    "{call: start, input: once}, {call: count, returns: 0}",
    "step 2 expects that"
)]
#[case(
    "",
    "{call: ask, input: [$bob, add, a], writes: [create, create_link]}",
    "step 1 looks at what a remote call wrote"
)]
fn a_case_that_needs_our_control_is_named(
    #[case] fields: &str,
    #[case] steps: &str,
    #[case] reason: &str,
) {
    let report = play_with(workshop("").live_network(), fields, steps);
    assert_eq!(report.verdict(), Verdict::Skipped, "{report}");
    assert!(report.reason().unwrap().contains(reason), "{report}");
}

#[test]
fn so_is_one_in_rust() {
    let case = Case::new("a").steps(|d| _ = d.agent("alice").call("now", ()).returns(d.now()));
    assert_eq!(
        workshop("").live_network().play(case).verdict(),
        Verdict::Skipped
    );
}
