//! Late agents, refused cells, and a case's own properties.

use dance_test::happ::Case;
use dance_test::sweet_stage::{key_of, sign_as};
use rstest::rstest;
use serde_json::json;

use crate::support::{assert_fails, board, both, forum, play, play_file, play_with};

const CLUB: &str = "joins_late: [bob], properties: {board: {progenitor: $alice}},";

#[rstest]
#[case::with_a_proof("{join: bob, membrane_proof: {$signature: {by: <alice|bob>, of: $bob}}}", 1,
    &["`genesis_self_check` refused it: not invited", "bob: genesis_self_check("])]
#[case::rejected("{join: bob, rejected: true<|, membrane_proof: {$signature: {by: alice, of: $bob}}>}", 1, &["found     outcome: success"])]
#[case::rejected_saying("{join: bob, rejected: not <invited|today>}", 1, &["rejected by genesis_self_check: not invited"])]
#[case::too_early("{call: posts, role: board, by: <alice|bob>}", 1, &["bob has not joined yet", "add `join: bob`"])]
#[case::no_signals_yet("{call: whoami}, {expect_signals: <alice|bob>, received: []}", 2, &["bob has not joined yet"])]
#[case::no_refusals_yet("{call: whoami}, {expect_refusals: 0, by: <alice|bob>}", 2, &["bob has not joined yet"])]
#[case::a_second_try("{call: post, role: board, input: A}, {join: bob, rejected: true},
    {join: bob, membrane_proof: {$signature: {by: alice, of: $bob}}}, <await_agreement|heal>, {call: posts, role: board, by: bob, returns: [A]}", 5,
    &["found     result: []"])]
fn a_late_agent_joins_or_is_refused(
    #[case] steps: &str,
    #[case] step: usize,
    #[case] texts: &[&str],
) {
    let [right, wrong] = both(steps).map(|it| play_with(board(), CLUB, &it));
    right.assert_passed();
    assert_fails(&wrong, step, texts);
}

#[test]
fn a_clone_is_refused_only_where_it_should_be() {
    let steps = "{create_clone: board, by: <bob|alice>, seed: a, properties: {progenitor: $alice}, rejected: not invited}";
    let [right, wrong] = both(steps).map(|it| play(board(), &it));
    right.assert_passed();
    assert_fails(&wrong, 1, &["found     outcome: success"]);
}

#[test]
fn a_file_has_agents_and_a_case_has_properties() {
    let steps = "steps: [{call: create_post, by: bob, input: {title: A, author: $bob}, as: post}, {call: hide_post, by: bob, input: $post.hash}]";
    let text = format!(
        "agents: [alice, bob]\ncases:
- {{name: his, properties: {{forum: {{moderator: $bob}}}}, {steps}}}
- {{name: hers, {steps}}}
- {{name: no role, properties: {{moderator: $bob}}, {steps}}}"
    );
    let reports = play_file(forum(), &text);
    reports[0].assert_passed();
    assert_fails(&reports[1], 2, &["only the moderator"]);
    assert!(
        reports[2]
            .to_string()
            .contains("go under the name of a role"),
        "{}",
        reports[2]
    );
}

#[test]
fn the_rust_form_has_them_too() {
    let club = json!({"progenitor": key_of("alice").unwrap().to_string()});
    let case = Case::new("a").agents(["alice", "bob"]).joins_late("bob");
    let report = board().play(case.properties("board", club.clone()).steps(move |d| {
        let [alice, bob] = d.agents();
        bob.joining().rejected("not invited");
        bob.joining()
            .membrane_proof(sign_as("alice", bob.key().get_raw_39()).unwrap().0)
            .create();
        bob.new_clone("board", "a").properties(&club).is_rejected();
        alice
            .new_clone("board", "a")
            .properties(&club)
            .is_rejected();
    }));
    assert_fails(&report, 4, &["found     outcome: success", file!()]);
}

#[test]
fn init_gets_its_properties_in_every_case() {
    let app = board().init_properties("ines", "board", json!("Welcome"));
    for _ in 0..2 {
        let case = "cases: [{name: a, agents: [ines], steps: [{call: posts, role: board, returns: [Welcome]}]}]";
        play_file(app.clone(), case)[0].assert_passed();
    }
}
