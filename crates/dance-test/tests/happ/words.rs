//! Each pair of cases differs in one word or value. The first passes and the second fails.

use dance_test::Verdict;
use rstest::rstest;

use crate::support::{assert_fails, board, both, forum, play, play_file};

const POST: &str = "{call: create_post, input: {title: Hello, author: $alice}, as: post}";

#[rstest]
#[case::call("{call: get_<post|psot>, input: $post.hash}", 2, &["no function `get_psot`; did you mean `get_post`?"])]
#[case::input("{call: update_post, input: {original: $post.hash, <title|titel>: A}}", 2,
    &["`update_post` has no field `titel`; did you mean `title`?"])]
#[case::a_part("{call: get_post, input: $post.<hash|entry.hash>}", 2, &["`$post.entry` has the fields title"])]
#[case::an_error("{call: like_post, by: <alice|bob>, input: $post.hash}", 2,
    &["returned an error: there is no such post", "raised at dnas/forum/zomes/coordinator/forum/src/posts.rs:",
      "what alice's create_post (step 1) wrote has not been delivered to bob"])]
#[case::a_rejection("{call: update_post, input: {original: $post.hash, title: <A|''>}}", 2, &["rejected by validation: a title has"])]
#[case::returns("{call: get_post, input: $post.hash, returns: {author: $<alice|bob>}}", 2, &["found     result.author: $alice"])]
#[case::returns_null("{call: get_post, by: <bob|alice>, input: $post.hash, returns: null}", 2, &["found     result: {hash: $post.hash"])]
#[case::rejected_never("await_agreement, {call: hide_post, by: <bob|alice>, input: $post.hash, rejected: true}", 3,
    &["success, returning <the create_link of step 3>"])]
#[case::rejected_saying("await_agreement, {call: hide_post, by: bob, input: $post.hash, rejected: the <moderator|author>}", 3,
    &["found     outcome: rejected by validation: only the moderator"])]
#[case::rejected_not_an_error("{call: hide_post, by: bob, input: $post.hash, <fails|rejected>: true}", 2, &["`fails_saying` checks that"])]
#[case::fails("{call: like_post, by: <bob|alice>, input: $post.hash, fails: true}", 2, &["success, returning null"])]
#[case::fails_saying("{call: like_post, by: bob, input: $post.hash, fails_saying: such <post|comment>}", 2, &["there is no such post"])]
#[case::writes("{call: delete_post, input: $post.hash, writes: [delete, <delete_link|create_link>]}", 2, &["found     writes.1: \"delete_link AllPosts\""])]
#[case::writes_a_type("{call: delete_post, input: $post.hash, writes: [delete Post, delete_link <AllPosts|HiddenPosts>]}", 2,
    &["found     writes.1: \"delete_link AllPosts\""])]
#[case::writes_no_such_type("{call: delete_post, input: $post.hash, writes: {$not: {$contains: [create <post|psot>]}}}", 2, &["no entry type `psot`"])]
#[case::writes_nothing("{call: <list_likers|like_post>, input: $post.hash, writes: []}", 2, &["writes: [\"create_link PostToLikers\"]"])]
#[case::writes_elsewhere("{call: send_message, input: {to: $bob, text: A}, writes: [<create|>]}", 2, &["writes: [\"create message\"]"])]
#[case::signals("{call: create_post, input: {title: B, author: $alice}, signals: [<{type: Posted}|>]}", 2, &["signals: 1 signal", "0. from step 2: {type: \"Posted\""])]
#[case::expect_signals("{expect_signals: <alice|bob>, received: [{post: $post.hash}]}", 2, &["found     signals: 0 signals"])]
#[case::expect_signals_once("{expect_signals: alice, received: {$length: 1}}, {expect_signals: alice, received: {$length: <0|1>}}", 3, &["signals: 0 signals"])]
#[case::await_agreement("<await_agreement|heal>, {call: list_posts, by: bob, returns: [$post.hash]}", 3,
    &["expected  result: [$post.hash]", "not been delivered to bob; add `await_agreement`"])]
#[case::deliver("{deliver: <alice, to: bob|bob, to: alice>}, {call: list_posts, by: bob, returns: [$post.hash]}", 3, &["not been delivered"])]
#[case::deliver_only("{call: create_post, input: {title: B, author: $alice}, as: later}, {deliver: alice, to: bob<, only: [post]|>},
    {call: list_posts, by: bob, returns: [$post.hash]}", 4, &["[$post.hash, $later.hash]"])]
#[case::deliver_nothing("{call: list_posts, as: read}, {deliver: alice, to: bob, only: [<post|read>]}", 3, &["alice wrote nothing in step 2"])]
#[case::partition("<heal|{partition: [[alice], [bob]]}>, await_agreement, {call: list_posts, by: bob, returns: [$post.hash]}", 4,
    &["do not reach each other"])]
#[case::heal("{partition: [[alice], [bob]]}, <heal|await_agreement>, {deliver: alice, to: bob}", 4, &["a partition lies between them"])]
#[case::go_offline("{go_<online|offline>: bob}, {call: send_message, input: {to: $bob, text: A}}", 3, &["did not arrive"])]
#[case::go_online("{go_offline: bob}, {go_online: <bob|alice>}, {deliver: alice, to: bob}", 4, &["one is offline"])]
#[case::act_as("{act_as: <bob|alice>}, {call: list_posts, returns: []}", 3, &["alice calls list_posts"])]
#[case::restart("{restart: alice}, {call: list_posts, returns: [<$post.hash|>]}", 3, &["found     result: [$post.hash]"])]
#[case::expect_refusals("await_agreement, {expect_refusals: <0|1>, by: bob}", 3, &["actions that bob refused: 0"])]
fn on_the_forum(#[case] steps: &str, #[case] step: usize, #[case] texts: &[&str]) {
    let [right, wrong] = both(steps).map(|it| play(forum(), &format!("{POST}, {it}")));
    right.assert_passed();
    assert_fails(&wrong, step, texts);
}

#[rstest]
#[case::role("{call: posts<, role: archive|>}", 1, &["`posts` is in `zome: board` of `role: board`, and in `zome: archive`"])]
#[case::zome("{call: posts, zome: <board|bord>}", 1, &["no zome `bord`; did you mean `board`?"])]
#[case::a_trap("{call: <refuse, input: why|trap>, fails: true}", 1, &["trap: trap panics", "trap is at tests/happs/sampler"])]
#[case::undecodable("{call: refuse, input: {$unchecked: <why|7>}, fails: true}", 1, &["could not decode the input: invalid type: integer `7`"])]
#[case::an_unknown_type("{call: echo_either, input: <7|[7]>}", 1, &["did not match any variant"])]
#[case::the_same_bytes("{call: post, zome: board, input: A, as: hash}, {call: record, zome: board, input: $hash, as: record},
    {call: echo_record, input: $record, returns: {entry: {text: <A|B>}, hash: $hash}}", 3, &["result.entry.text: \"A\""])]
#[case::a_secret("{call: let_read, zome: board, as: secret}, {call: posts, zome: board, by: bob, on: alice<, secret: $secret|>}", 2,
    &["no capability grant covers"])]
#[case::unauthorized("{call: <posts|post, input: A>, zome: board, by: bob, on: alice, unauthorized: true}", 1, &["found     outcome: success"])]
#[case::on_an_absent_agent("{go_<online|offline>: alice}, {call: post, input: A, zome: board, by: bob, on: alice}", 2, &["bob cannot call alice"])]
#[case::no_failure("{call: posts, zome: board, by: bob, on: alice, <unauthorized|fails>: true}", 1, &["write `unauthorized: true`"])]
#[case::run_scheduled("{call: <start|say>, input: remind, role: board}, {run_scheduled: remind, zome: board, writes: [create, create_link]}", 2,
    &["not on the schedule"])]
#[case::a_lost_signal("{call: <notify, input: [[$bob], [A]]|notify_by_number, input: $bob>, zome: board}, {expect_signals: bob, received: [A]}", 1,
    &["bob's recv_remote_signal fails", "could not decode"])]
fn on_the_board(#[case] steps: &str, #[case] step: usize, #[case] texts: &[&str]) {
    let [right, wrong] = both(steps).map(|it| play(board(), &it));
    right.assert_passed();
    assert_fails(&wrong, step, texts);
}

#[test]
fn agents_with_the_same_seed_share_a_clone() {
    let steps = "{create_clone: board, seed: room, as: room}, {create_clone: board, by: bob, seed: other},
        {create_clone: board, by: bob, seed: room}, {call: post, role: $room, input: A}, await_agreement,
        {call: posts, role: $room, by: bob, returns: [A]}, {call: posts, role: board.0, by: bob, returns: []},
        {call: posts, role: board, returns: []}, {disable_clone: $room}, {enable_clone: $room},
        {call: posts, role: $room, returns: [A]}, {disable_clone: $room}, {call: posts, role: $room}";
    assert_fails(&play(board(), steps), 13, &["is disabled"]);
    assert_fails(
        &play(board(), "{create_clone: bord, seed: a}"),
        1,
        &["did you mean `board`?"],
    );
    assert_fails(
        &play(board(), "{call: whoami}, {enable_clone: board.7}"),
        2,
        &["board.7"],
    );
}

#[test]
fn a_dishonest_agent_is_refused_or_leaves_its_peers_unable_to_agree() {
    let case = |text| {
        format!(
        "- {{name: '{text}', agents: [alice, bob], without_self_validation: [bob], steps: [
            {{call: post, zome: board, by: bob, input: '{text}'}}, await_agreement, {{expect_refusals: 0}}]}}\n"
    )
    };
    let reports = play_file(
        board(),
        &format!(
            "cases:\n{}{}",
            case("trap"),
            case("x").replace("input: 'x'", "input: ''")
        ),
    );
    assert_fails(
        &reports[0],
        2,
        &["at alice, bob's create of step 1 is unjudged"],
    );
    assert_fails(
        &reports[1],
        3,
        &["at alice, bob's create of step 1 is refused: a post is never empty"],
    );
}

#[test]
fn a_call_that_never_returns_times_out_its_own_case_alone() {
    let text = "cases:
    - {name: hangs, deadline: 1s, steps: [{call: whoami}, {call: spin}]}
    - {name: next, steps: [{call: whoami, returns: $alice}]}
    - {name: later, skip: not today, steps: [{call: nothing_of_the_kind}]}";
    let reports = play_file(board(), text);
    let verdicts = Vec::from_iter(reports.iter().map(|it| it.verdict()));
    assert_eq!(
        verdicts,
        [Verdict::TimedOut, Verdict::Passed, Verdict::Skipped]
    );
    assert_eq!(reports[0].failure().unwrap().step, Some(2));
}

#[test]
fn a_wrong_input_fails_at_its_own_line_before_any_step_is_played() {
    let text = "cases:\n- name: a\n  steps:\n  - call: list_posts\n  - call: create_post\n    input:\n      titel: A";
    let report = play_file(forum(), text).remove(0);
    let origin = report.failure().unwrap().origin.as_ref().unwrap();
    assert_eq!((origin.line, origin.column), (8, 7));
    assert_eq!(report.steps()[0].status, dance_test::StepStatus::NotRun);
}
