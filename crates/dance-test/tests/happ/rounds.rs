//! `at_once` and `repeat`.

use dance_test::happ::{Case, Scene};
use rstest::rstest;

use crate::support::{assert_fails, both, play, play_file, workshop};

#[rstest]
#[case::one_chain("{at_once: [{call: add, input: a}, {call: <add_relaxed|add>, input: b}]}, {call: texts, returns: [a, b]}", 3,
    &["the chain head moved", "ChainTopOrdering::Relaxed"])]
#[case::two_chains("{at_once: [{call: add, input: a}, {call: add, by: <bob|alice>, input: b}]}", 3, &["the chain head moved"])]
#[case::an_expected_loss("{at_once: [{call: add, input: a}, {call: add, by: <alice|bob>, input: b, fails_saying: head moved}]}", 3, &["success"])]
#[case::none_sees_another("{at_once: [{call: add, input: a}, {call: texts, returns: [<|a>]}]}, {call: texts, returns: [a]}", 3, &["found     result: []"])]
#[case::the_count("{repeat: <3|2>, steps: [{call: add, input: note $i}]}, {call: texts, returns: [note 0, note 1, note 2]}", 3, &["note 2"])]
#[case::the_round("{repeat: <2|3>, steps: [{call: descend, input: $i}, {call: add, input: a}, {call: count, returns: {$at_most: 2}}]}", 9, &["with $i at 2"])]
#[case::the_last_value("{repeat: 2, steps: [{call: add, input: note $i, as: note}]},
    {call: record, input: $note, returns: {entry: {text: note <1|0>}}}", 3, &["record($note)"])]
fn each_passes_and_fails(#[case] steps: &str, #[case] step: usize, #[case] texts: &[&str]) {
    let [right, wrong] = both(steps).map(|it| play(workshop(""), &it));
    right.assert_passed();
    assert_fails(&wrong, step, texts);
}

#[rstest]
#[case("{repeat: 0, steps: [{call: count}]}", "plays nothing")]
#[case(
    "{repeat: 1000, steps: [{repeat: 1000, steps: [{call: count}]}]}",
    "past the limit of 20000 steps"
)]
#[case("{at_once: [{call: count}]}", "two or more calls")]
#[case("{at_once: [{call: count}, {go_offline: alice}]}", "takes only calls")]
#[case(
    "{at_once: [{call: add, input: a, as: a}, {call: record, input: $a}]}",
    "`$a` has no value yet"
)]
#[case("{call: count, costs: {gas: 1}}", "gas")]
#[case("{call: add, input: a, writes: [{create: Note}]}", "with no colon")]
#[case("{join: alice}", "joins_late: [alice]")]
fn a_file_that_cannot_mean_it_is_refused(#[case] steps: &str, #[case] text: &str) {
    let reports = play_file(
        workshop(""),
        &format!("cases: [{{name: a, steps: [{steps}]}}]"),
    );
    assert_ne!(reports[0].verdict(), dance_test::Verdict::Passed);
    assert!(reports[0].to_string().contains(text), "{}", reports[0]);
}

#[test]
fn the_rust_form_has_both() {
    let case = |second: &'static str| {
        workshop("").play(Case::new("a").steps(move |d: &Scene| {
            let alice = d.agent("alice");
            d.repeat(2, |round| alice.call("add", format!("note {round}")));
            let [_, read, _] = d.at_once([
                alice.request("add", "a"),
                alice.request("count", ()),
                alice.request(second, "b"),
            ]);
            read.returns(2);
            alice.call("count", ()).returns(4);
        }))
    };
    case("add_relaxed").assert_passed();
    assert_fails(&case("add"), 6, &["the chain head moved", file!()]);
}
