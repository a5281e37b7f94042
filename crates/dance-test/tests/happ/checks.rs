//! Cases that name a check. Each fails on the faulty forum, and passes on the right one.

use dance_test::CaseReport;
use dance_test::happ::{App, Case};
use rstest::rstest;
use serde_json::json;

use crate::faulty::faulty_forum;
use crate::support::{assert_fails, forum, play, play_file};

const POST: &str = "{call: create_post, input: {title: Hello, author: $alice}, as: post}";
const TRESPASS: &str =
    "POST, await_agreement, {call: delete_post, by: bob, input: $post.hash}, await_agreement";

fn judge(app: App, check: &str, steps: &str) -> CaseReport {
    let steps = steps.replace("POST", POST);
    let case =
        format!("cases: [{{name: a, check: {check}, agents: [alice, bob], steps: [{steps}]}}]");
    play_file(app, &case).remove(0)
}

#[rstest]
#[case("trap", "{call: get_profile, input: $alice}", "get_profile panics")]
#[case(
    "failed_call_has_effects",
    "{call: create_post, input: {title: '', author: $alice}}",
    "it signalled alice"
)]
#[case(
    "honest_write_refused",
    "{call: send_message, input: {to: $bob, text: Psst}}, await_agreement",
    "alice can never validate"
)]
#[case(
    "agents_disagree",
    "POST, {call: hide_post, input: $post.hash}, await_agreement,
    {call: list_posts, same_for_all: true}",
    "bob gets [$post.hash]"
)]
#[case(
    "changed_by_another",
    TRESPASS,
    "can delete the entry post that alice wrote"
)]
#[case(
    "update_skips_rule",
    "{call: create_post, input: {title: '', author: $alice}}, POST,
    {call: update_post, input: {original: $post.hash, title: ''}}",
    "create_post says: a title has"
)]
#[case(
    "deleted_but_listed",
    "POST, {call: list_posts}, {call: delete_post, input: $post.hash},
    {call: list_posts}",
    "the item is $post.hash"
)]
#[case(
    "read_writes",
    "POST, {call: like_post, input: $post.hash}, {call: delete_post, input: $post.hash},
    {call: list_likers, input: $post.hash}",
    "alice's delete_link PostToLikers"
)]
fn a_check_fails_until_the_zome_is_mended(
    #[case] check: &str,
    #[case] steps: &str,
    #[case] text: &str,
) {
    let report = judge(faulty_forum(""), check, steps);
    let source = "is at dnas/forum/zomes/coordinator/forum/src/";
    assert_fails(
        &report,
        report.steps().len(),
        &[&format!("{check}: "), text, source],
    );
    judge(forum(), check, steps).assert_passed();
}

#[rstest]
#[case::another_check("trap", TRESPASS)]
#[case::a_change_that_no_peer_has_seen(
    "changed_by_another",
    "POST, await_agreement, {call: delete_post, by: bob, input: $post.hash}"
)]
#[case::a_write_that_only_waits_its_turn("honest_write_refused", "POST,
    {call: create_comment, input: {post: $post.hash, text: Hi}, as: comment}, {deliver: alice, to: bob, only: [comment]}")]
#[case::reads_before_agreement("agents_disagree", "POST, {call: list_posts, same_for_all: true}")]
#[case::reads_across_a_partition(
    "agents_disagree",
    "{partition: [[alice], [bob]]}, POST, await_agreement,
    {call: list_posts, same_for_all: true}"
)]
#[case::a_delete_that_has_not_arrived(
    "deleted_but_listed",
    "POST, await_agreement, {call: list_posts, by: bob},
    {call: delete_post, input: $post.hash}, {call: list_posts, by: bob}"
)]
#[case::what_only_refers_to_the_entry("deleted_but_listed", "POST, {call: create_comment, input: {post: $post.hash, text: Hi}},
    {call: list_comments, input: $post.hash}, {call: delete_post, input: $post.hash}, {call: list_comments, input: $post.hash}")]
#[case::an_update_to_another_value(
    "update_skips_rule",
    "{call: create_post, input: {title: '', author: $alice}}, POST,
    {call: update_post, input: {original: $post.hash, title: Fine}}"
)]
#[case::a_step_that_needs_a_failed_call(
    "trap",
    "{call: create_post, input: {title: '', author: $alice}, as: post},
    {call: get_post, input: $post.hash}"
)]
fn no_check_fails_for(#[case] check: &str, #[case] steps: &str) {
    judge(faulty_forum(""), check, steps).assert_passed();
}

#[rstest]
#[case("function: delete_post", true)]
#[case("function: [get_post, delete_post]", true)]
#[case("entry_type: Post", true)]
#[case("function: delete_comment", false)]
#[case("entry_type: comment", false)]
fn an_allowance_covers_what_it_names(#[case] scope: &str, #[case] passes: bool) {
    let app = faulty_forum(&format!(
        "allow: [{{check: changed_by_another, {scope}, reason: a wiki}}]"
    ));
    let report = judge(app, "changed_by_another", TRESPASS);
    assert_eq!(report.failure().is_none(), passes, "{report}");
}

#[rstest]
#[case("trapp", "POST", "did you mean `trap`?")]
#[case(
    "trap",
    "{call: create_post, input: {title: '', author: $alice}, succeeds: true}",
    "a title has"
)]
#[case("trap", "await_agreement", "without a call")]
#[case("changed_by_another", "POST", "without two agents and a delivery")]
#[case(
    "agents_disagree",
    "POST, await_agreement",
    "without a call that has `same_for_all: true`"
)]
#[case("deleted_but_listed", "POST", "without three steps")]
#[case(
    "trap",
    "POST, {call: get_post, input: $post.hsh}",
    "did you mean `hash`?"
)]
#[case("trap", "POST, {call: list_posts, returns: []}", "expected")]
fn a_case_with_a_check_still_fails_for(
    #[case] check: &str,
    #[case] steps: &str,
    #[case] text: &str,
) {
    let report = judge(forum(), check, steps);
    assert!(
        report.failure().is_some() && report.to_string().contains(text),
        "{report}"
    );
}

#[test]
fn an_item_with_no_hash_is_an_entrys_own_only_if_its_create_added_it() {
    let life =
        "{call: list_authors}, POST, {call: list_authors}, {call: delete_post, input: $post.hash},
        {call: list_authors}";
    let report = judge(faulty_forum(""), "deleted_but_listed", life);
    assert_fails(
        &report,
        5,
        &["the item is $alice", "function: list_authors"],
    );
    let after_another =
        format!("{{call: create_post, input: {{title: First, author: $alice}}}}, {life}");
    judge(faulty_forum(""), "deleted_but_listed", &after_another).assert_passed();
}

#[test]
fn same_for_all_compares_every_agents_result() {
    let read = "{call: list_posts, same_for_all: true}";
    play(forum(), &format!("{POST}, await_agreement, {read}")).assert_passed();
    let texts = [
        "bob's result: [$post.hash], as alice got",
        "not been delivered to bob",
    ];
    assert_fails(&play(forum(), &format!("{POST}, {read}")), 2, &texts);

    let case = Case::new("a").agents(["alice", "bob"]).steps(|d| {
        let alice = d.agent("alice");
        alice.call("list_posts", ()).same_for_all();
        alice.call(
            "create_post",
            json!({"title": "Hello", "author": alice.key()}),
        );
        alice.call("list_posts", ()).same_for_all();
    });
    assert_fails(&forum().play(case), 3, &["bob's result"]);
}

#[test]
fn writes_as_names_what_a_call_does_not_return() {
    let steps = |title| {
        format!("{{call: create_post, input: {{title: Hello, author: $alice}}, writes_as: made}},
        {{call: get_post, input: $made.0.hash, returns: {{entry_hash: $made.0.entry_hash, entry: {{title: {title}}}}}}}")
    };
    play(forum(), &steps("$made.0.entry.title")).assert_passed();
    assert_fails(&play(forum(), &steps("$made.1.entry")), 2, &["null"]);
}
