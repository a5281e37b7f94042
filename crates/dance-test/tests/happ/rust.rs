//! The Rust form, with the user's own types.

use std::time::Duration;

use dance_test::Verdict;
use dance_test::happ::{
    Agent, Case, Scene, Suite, any_order, at_least, at_most, contains, exactly, length, not,
};
use dance_test::sweet_stage::holochain::prelude::{ActionHash, AgentPubKey, Record};
use rstest::rstest;
use serde::Serialize;
use serde_json::json;

use crate::support::{assert_fails, board, forum};

#[derive(Serialize)]
struct Post {
    title: &'static str,
    author: AgentPubKey,
}

fn hello(author: &Agent) -> Post {
    let (title, author) = ("Hello", author.key());
    Post { title, author }
}

fn pair(steps: impl Fn(&Scene) + Send + Sync + 'static) -> Case {
    Case::new("a pair").agents(["alice", "bob"]).steps(steps)
}

#[test]
fn a_case_passes_with_every_word() {
    let case = pair(|d| {
        let [alice, bob] = d.agents();
        d.partition(&[&[&alice], &[&bob]]);
        let made = alice
            .call("create_post", hello(&alice))
            .writes(&["create", "create_link"]);
        let post: Record = made.clone().signals(json!([{"type": "Posted"}])).value();
        let hash = post.action_address();
        d.await_agreement();
        bob.call("like_post", hash)
            .fails()
            .fails_saying("no such post");
        d.heal();
        alice.deliver_only(&bob, &[&made]);
        bob.call("get_post", hash)
            .returns(&post)
            .returns(json!({"entry": hello(&alice), "hash": hash}));
        bob.call("delete_post", hash)
            .is_rejected()
            .rejected("only its author");
        bob.on(&alice, None).call("list_posts", ()).unauthorized();
        alice.go_offline();
        bob.zome("forum").role("forum").call("like_post", hash);
        alice.go_online();
        bob.deliver(&alice);
        alice.expect_refusals(0);
        alice.expect_signals(length(0));
        let likers = alice
            .call("list_likers", hash)
            .returns(any_order([bob.key()]));
        likers
            .returns(contains([bob.key()]))
            .returns(not(contains([alice.key()])));
    });
    forum().play(case).assert_passed();

    let case = Case::new("alone").steps(|d| {
        let alice = d.agent("alice").role("board");
        alice
            .call("echo_count", 2)
            .returns(at_least(2))
            .returns(at_most(2));
        alice
            .call("echo_labels", json!({}))
            .returns(exactly(json!({})));
        alice.call("start", "remind");
        alice.run_scheduled("remind").signals(length(1));
        let room = alice.create_clone("board", "room");
        alice.disable_clone(&room);
        alice.enable_clone(&room);
        alice.restart();
        alice.role(&room).call("posts", ()).returns(length(0));
    });
    board().play(case).assert_passed();
}

type Last = fn(&Agent, &ActionHash);

#[rstest]
#[case::returns("result: [$post.hash]", |it: &Agent, _: &_| _ = it.call("list_posts", ()).returns(json!([])))]
#[case::an_empty_pattern("checks nothing", |it: &Agent, post: &_| _ = it.call("get_post", post).returns(json!({})))]
#[case::an_error("no such comment", |it: &Agent, post: &_| _ = it.call("delete_comment", post))]
#[case::an_error_and_more("no such comment", |it: &Agent, post: &_| {
    it.call("delete_comment", post);
    it.go_offline();
})]
#[case::rejected("found     outcome: success", |it: &Agent, post: &_| _ = it.call("like_post", post).rejected("no"))]
#[case::a_blank_reason("no reason", |it: &Agent, post: &_| _ = it.call("delete_comment", post).fails_saying(""))]
#[case::writes("writes: [\"create_link PostToLikers\"]", |it: &Agent, post: &_| _ = it.call("like_post", post).writes(&[]))]
#[case::signals("signals: 0 signals", |it: &Agent, post: &_| _ = it.call("like_post", post).signals(length(1)))]
#[case::expect_signals("post: $post.hash", |it: &Agent, _: &_| it.expect_signals(json!([])))]
#[case::a_wrong_field("did you mean `nickname`?", |it: &Agent, _: &_| _ = it.call("create_profile", json!({"nicknam": "A"})))]
#[case::a_wrong_type("is not a u8", |it: &Agent, _: &_| _ = it.call("list_posts", ()).value::<u8>())]
#[case::a_panic("panicked: mine", |it: &Agent, _: &_| {
    it.call("list_posts", ());
    std::panic::resume_unwind(Box::new("mine"));
})]
fn a_failure_ends_the_case_in_the_authors_file(#[case] text: &str, #[case] last: Last) {
    let report = forum().play(pair(move |d| {
        let alice = d.agent("alice");
        let post: Record = alice
            .call("create_post", hello(&alice))
            .named("post")
            .value();
        last(&alice, post.action_address());
    }));
    assert_fails(&report, 2, &[text, file!()]);
    assert_eq!(report.steps().len(), 2);
}

#[test]
fn a_check_fails_at_its_own_line() {
    let line = line!() + 3;
    let report = forum().play(pair(|d| {
        let listed = d.agent("bob").call("list_posts", ());
        listed.returns(length(1));
    }));
    assert_eq!(
        report.failure().unwrap().origin.as_ref().unwrap().line,
        line
    );
}

#[test]
fn a_suite_gives_each_case_its_verdict_and_writes_the_reports() {
    let hang = |d: &Scene| {
        d.agent("alice").call("spin", ());
    };
    let whoami = |d: &Scene| {
        let [alice] = d.agents();
        alice.call("whoami", ()).returns(alice.key());
    };
    let report = Suite::new(board())
        .case(Case::new("passes").steps(whoami))
        .case(Case::new("has no body"))
        .case(Case::new("has no step").steps(|_| {}))
        .case(
            Case::new("has another cast")
                .agents(["alice", "bob"])
                .steps(whoami),
        )
        .case(
            Case::new("hangs")
                .deadline(Duration::from_secs(1))
                .steps(hang),
        )
        .case(Case::new("is left").skip("not today").steps(whoami))
        .run();
    let verdicts = Vec::from_iter(report.reports().iter().map(|it| it.verdict()));
    use Verdict::{Failed, Passed, Skipped, TimedOut};
    assert_eq!(
        verdicts,
        [Passed, Failed, Failed, Failed, TimedOut, Skipped]
    );

    let [mut junit, mut json, mut html] = [const { Vec::new() }; 3];
    report.write_junit("board", &mut junit).unwrap();
    report.write_json("board", &mut json).unwrap();
    report.write_html("board", &mut html).unwrap();
    assert!(
        String::from_utf8(junit)
            .unwrap()
            .contains(r#"name="board" tests="6" skipped="1" errors="0" failures="4""#)
    );
    assert!(
        String::from_utf8(html)
            .unwrap()
            .contains("<h2>4 failures</h2>")
    );
    let json: serde_json::Value = serde_json::from_slice(&json).unwrap();
    let moments = &json["packages"][0]["cases"][0]["timeline"]["moments"];
    assert_eq!(
        [&moments[0]["text"], &moments[1]["text"]],
        ["whoami", "$alice"]
    );
}
