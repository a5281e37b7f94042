//! A shared set-up is played once, and means what it would at the head of each case.

use dance_test::Verdict;

use crate::support::{assert_fails, board, play_file};

#[test]
fn it_is_played_once_and_its_names_signals_and_undelivered_writes_last() {
    let text = "setup:
- {call: dice, as: dice}
- {call: post, zome: board, input: Early}
- await_agreement
- {call: post_aloud, zome: board, input: Late, as: late}
cases:
- name: a
  agents: [alice, bob]
  rows: {one: {}, two: {}, three: {}}
  steps:
  - {expect_signals: alice, received: [$late]}
  - {call: posts, zome: board, by: bob, returns: [Early]}
  - {deliver: alice, to: bob, only: [late]}
  - {call: posts, zome: board, by: bob, returns: [Early, Late]}
  - {call: echo_tag, input: $dice, returns: null}";
    let reports = play_file(board(), text);
    let dice = |it: &dance_test::CaseReport| it.failure().unwrap().differences[0].found.clone();
    for report in &reports {
        assert_fails(report, 9, &[]);
        assert_eq!(dice(report), dice(&reports[0]));
        assert_eq!(report.steps()[0].zome_calls, 0);
    }
    assert_eq!(reports.len(), 3);
}

#[test]
fn a_partition_in_it_holds_in_each_case() {
    let text = "setup: [{partition: [[alice], [bob]]}, {call: post, zome: board, input: A}]
cases:
- {name: a, agents: [alice, bob], rows: {one: {}, two: {}},
   steps: [await_agreement, {call: posts, zome: board, by: bob, returns: []}]}";
    play_file(board(), text)
        .iter()
        .for_each(|it| it.assert_passed());
}

#[test]
fn one_that_fails_or_hangs_does_so_in_each_case_at_its_own_step() {
    let cases =
        "cases: [{name: a, deadline: 1s, rows: {one: {}, two: {}}, steps: [{call: whoami}]}]";
    let reports = play_file(
        board(),
        &format!("setup: [{{call: whoami}}, {{call: refuse, input: why}}]\n{cases}"),
    );
    assert_eq!(reports.len(), 2);
    reports
        .iter()
        .for_each(|it| assert_fails(it, 2, &["a.yaml:2:", "an error: why"]));

    let reports = play_file(board(), &format!("setup: [{{call: spin}}]\n{cases}"));
    let ends = Vec::from_iter(
        reports
            .iter()
            .map(|it| (it.verdict(), it.failure().unwrap().step)),
    );
    assert_eq!(ends, [(Verdict::TimedOut, Some(1)); 2]);
}
