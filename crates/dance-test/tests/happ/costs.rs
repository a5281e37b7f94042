//! `costs`, in both forms.

use dance_test::happ::{Case, at_most};
use rstest::rstest;
use serde_json::json;

use crate::support::{assert_fails, both, forum, play, workshop};

#[rstest]
#[case::reads("{call: list_posts, costs: {reads: <2|1>}}", "costs.reads: 2")]
#[case::host_calls(
    "{call: list_posts, costs: {host_calls: {$at_most: <4|3>}}}",
    "costs.host_calls: 4"
)]
#[case::instructions(
    "{call: list_posts, costs: {instructions: {$at_most: <9000000|1000>}}}",
    "costs.instructions: at most 1000"
)]
#[case::writes(
    "{call: create_post, input: {title: A, author: $alice}, costs: {writes: <2|1>}}",
    "costs.writes: 2"
)]
#[case::in_another_cell(
    "{call: send_message, input: {to: $bob, text: A}, costs: {writes: <1|0>}}",
    "costs.writes: 1"
)]
fn each_measure_is_held_to_its_pattern(#[case] steps: &str, #[case] text: &str) {
    // The first call of each cell has run its `init`.
    let first = "{call: list_posts, by: bob}";
    let [right, wrong] = both(steps).map(|it| play(forum(), &format!("{first}, {it}")));
    right.assert_passed();
    assert_fails(&wrong, 2, &[text]);
}

#[test]
fn what_a_call_sets_off_is_a_part_of_its_cost() {
    play(workshop(""), "{call: add, input: plain, costs: {writes: 2}}, {call: add, input: write after, costs: {writes: 4}}").assert_passed();
}

#[test]
fn the_count_of_instructions_is_the_same_in_every_play() {
    let counted = || {
        let report = play(
            forum(),
            "{call: create_post, input: {title: A, author: $alice}, costs: {instructions: 0}}",
        );
        report.failure().unwrap().differences[0]
            .found
            .parse::<u64>()
            .unwrap()
    };
    let count = counted();
    assert!(count > 100_000);
    assert_eq!([counted(), counted()], [count; 2]);
}

#[test]
fn the_rust_form_has_it_too() {
    let report = forum().play(Case::new("a").steps(|d| {
        let listed = d.agent("alice").call("list_posts", ());
        listed
            .costs(json!({"reads": at_most(2)}))
            .costs(json!({"reads": 1}));
    }));
    assert_fails(&report, 1, &["found     costs.reads: 2", file!()]);
}
