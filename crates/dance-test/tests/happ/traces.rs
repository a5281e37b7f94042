//! What a failure says of the inside of the zomes.

use dance_test::happ::Case;
use rstest::rstest;

use crate::support::{assert_fails, board, forum, play, play_file, workshop};

const POST: &str = "{call: create_post, input: {title: Hello, author: $alice}, as: post}";

#[rstest]
#[case::an_undelivered_link("{call: list_posts, by: bob, returns: [$post.hash]}", 2, &[
    "bob: list_posts() -> []", "\n       get_links(\"all_posts\", AllPosts) -> 0",
    "wrote such a link, and it has not been delivered to bob"])]
#[case::a_deleted_link("{call: delete_post, input: $post.hash}, {call: list_posts, returns: [$post.hash]}", 3,
    &["and alice's delete_post (step 2", "deleted it"])]
#[case::another_type("{call: like_post, input: $post.hash}, {call: list_comments, input: $post.hash, returns: {$length: 1}}", 3,
    &["nothing was found for ($post.hash, PostToComments), but that base has 1 PostToLikers link; alice's like_post (step 2", "likes.rs:"])]
#[case::in_an_earlier_step("{call: like_post, input: $post.hash}, {call: list_comments, input: $post.hash},
    {call: list_likers, input: $post.hash, returns: []}", 4,
    &["in step 3, alice's list_comments found nothing for ($post.hash, PostToComments), although that base had a PostToLikers link", "comments.rs:"])]
#[case::an_undelivered_record("{call: like_post, by: bob, input: $post.hash}", 2,
    &["get_details($post.hash) -> null", "$post.hash was not found: alice's create_post (step 1"])]
#[case::a_path_with_a_part_of_the_input("{call: find_agent, input: Bo, returns: $bob}", 2, &["get_links(\"nicknames.bo\", NicknameToAgent) -> 0"])]
#[case::a_refusal("{call: create_post, input: {title: '', author: $alice}}", 2, &[
    "create_link(\"all_posts\", <the create of step 2>, AllPosts) -> <the create_link of step 2>",
    "validate(CreateRecord of $alice's create post #7 with <the entry of step 2>) -> Invalid: a title has", "entries.rs:"])]
#[case::a_remote_call("{call: send_message, input: {to: $bob, text: Hi}, writes: []}", 2,
    &["call(forum/receive_message, \"Hi\", on $bob)", "\n         bob: receive_message(\"Hi\")", "bob: validate -> Valid, for "])]
#[case::anothers_data("await_agreement, {call: delete_post, by: bob, input: $post.hash}", 3, &["delete($post.hash, which alice wrote)"])]
#[case::post_commit("{call: create_post, input: {title: B, author: $alice}, writes: []}", 2,
    &["alice: post_commit(2 actions)", "emit_signal({type: \"Posted\""])]
#[case::an_action_in_a_line("{call: get_post, input: $post.hash, returns: {signed_action: null}}", 2,
    &["result.signed_action: <$alice's create post #5 with $post.entry_hash>"])]
fn a_failure_shows_its_call(#[case] steps: &str, #[case] step: usize, #[case] texts: &[&str]) {
    assert_fails(&play(forum(), &format!("{POST}, {steps}")), step, texts);
}

#[test]
fn a_type_that_the_call_reads_too_is_not_offered_as_near() {
    for last in ["by: bob, returns: [$post.hash]", "returns: []"] {
        let report = play(
            forum(),
            &format!("{POST}, {{call: list_posts}}, {{call: list_posts, {last}}}"),
        );
        assert_fails(&report, 3, &["HiddenPosts) -> 0"]);
        assert!(!report.to_string().contains("that base ha"), "{report}");
    }
}

#[test]
fn a_long_trace_keeps_its_ends() {
    let report = play(workshop(""), "{call: count_aloud, input: 200, signals: []}");
    let texts = [
        "emit_signal(0)",
        "more lines; --trace shows all",
        "emit_signal(199)",
        "alice has 200 signals",
        "and 180 more",
    ];
    assert_fails(&report, 1, &texts);
    assert!(report.to_string().lines().count() < 70, "{report}");
}

#[test]
fn signals_say_which_came_from_the_set_up() {
    let text = format!(
        "setup: [{POST}]\ncases: [{{name: a, steps: [{{call: list_posts}}, {{expect_signals: alice, received: []}}]}}]"
    );
    assert_fails(
        &play_file(forum(), &text)[0],
        3,
        &["0. from step 1, in the set-up: {type: \"Posted\", post: $post.hash}"],
    );
}

#[test]
fn long_values_show_where_they_differ() {
    let steps = "{call: echo_text, input: {$repeat: [x, 2000]}, returns: {$repeat: [x, 1999]}}";
    assert_fails(
        &play(board(), steps),
        1,
        &["at letter 2000", "(1999 letters)", "(2000 letters)"],
    );
}

#[test]
fn a_clones_name_without_its_dollar_is_pointed_out() {
    let steps = "{create_clone: board, seed: a, as: circle}, {call: posts, role: circle}";
    assert_fails(&play(board(), steps), 2, &["did you mean `$circle`?"]);
}

#[test]
fn a_case_in_rust_has_the_log_of_each_agent_and_step() {
    let report = board().play(Case::new("a").agents(["alice", "bob"]).steps(|d| {
        d.agent("bob").call("say", "early");
        d.agent("alice").call("refuse", "now");
    }));
    let texts = [
        "step 1, bob: DEBUG",
        "early",
        "step 2, alice: WARN",
        "alice: refuse(\"now\") -> error: now",
    ];
    assert_fails(&report, 2, &texts);
}
