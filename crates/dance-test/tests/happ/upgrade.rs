//! `happ` and `upgrade`: a case on two builds.

use dance_test::Verdict;
use dance_test::happ::{App, Case, Suite};
use dance_test::sweet_stage::{Happ, Stage};
use rstest::rstest;
use serde_json::json;
use test_happs::{BUILT, FORUM_WASMS};

use crate::next_forum::{DNA, edited, from_old, next, next_path, old_path, with_another_seed};
use crate::support::{assert_fails, forum, play, play_file, play_with};

const POST: &str =
    "{call: create_post, input: {title: Hello, author: $alice}, as: post}, await_agreement";
const COMMENT: &str =
    "{call: create_comment, input: {post: $post.hash, text: First}}, await_agreement";

#[rstest]
#[case::scripted(next())]
#[case::live(next().live_network())]
fn the_data_stays_and_only_the_named_agent_gets_the_new_code(#[case] app: App) {
    let steps = format!(
        "{POST}, {COMMENT}, {{upgrade: null, by: bob}}, {{call: count_posts, by: bob, returns: 1}},
        {{call: list_comments, input: $post.hash, returns: {{$length: 1}}}},
        {{call: list_comments, by: bob, input: $post.hash, fails_saying: has no kind}},
        upgrade, {{call: list_comments, input: $post.hash, fails_saying: has no kind}}"
    );
    let report = play_with(app, &from_old(), &steps);
    assert_eq!(report.verdict(), Verdict::Passed, "{report}");
}

#[test]
fn each_call_is_checked_against_the_build_that_its_agent_runs() {
    let steps = |last: &str| format!("{POST}, {{upgrade: null, by: [bob]}}, {{call: {last}}}");
    play_with(next(), &from_old(), &steps("hide_post, input: $post.hash")).assert_passed();
    for (last, function) in [
        ("count_posts", "count_posts"),
        ("hide_post, by: bob, input: $post.hash", "hide_post"),
    ] {
        assert_fails(
            &play_with(next(), &from_old(), &steps(last)),
            4,
            &[&format!("no function `{function}`")],
        );
    }
}

#[test]
fn an_upgrade_outlasts_a_restart_and_ends_with_its_case() {
    let upgrade = format!("{{upgrade: {:?}}}", next_path());
    let broken = "{call: list_comments, input: $post.hash, fails_saying: has no kind}";
    play(
        forum(),
        &format!("{POST}, {COMMENT}, {upgrade}, {{restart: alice}}, {broken}"),
    )
    .assert_passed();
    for _ in 0..3 {
        play(forum(), &format!("{POST}, {COMMENT}, {upgrade}, {broken}")).assert_passed();
        assert_fails(
            &play(forum(), &format!("{POST}, {COMMENT}, {broken}")),
            5,
            &["found     outcome: success"],
        );
    }
}

#[test]
fn clones_are_upgraded_too() {
    let old = edited(&[("workdir/happ.yaml", "clone_limit: 0", "clone_limit: 2")]);
    let steps = "{create_clone: forum, seed: a, as: early}, upgrade, {create_clone: forum, seed: b, as: late},
        {call: count_posts, role: $early, returns: 0}, {call: count_posts, role: $late, returns: 0}";
    play_with(next(), &format!("happ: {:?},", old.path()), steps).assert_passed();
}

#[rstest]
#[case::scripted(|it| it)]
#[case::live(App::live_network)]
fn a_new_coordinator_has_no_types_until_a_restart(#[case] network: fn(App) -> App) {
    let second = format!(
        "coordinator:\n  zomes:\n    - {{name: second, path: ../../../{BUILT}/second.wasm, dependencies: [{{name: forum_integrity}}]}}"
    );
    let new = edited(&[(DNA, "coordinator:\n  zomes:", &second)]);
    std::fs::write(new.path().join(BUILT).join("second.wasm"), FORUM_WASMS[1].1).unwrap();
    let steps =
        "{call: list_posts}, upgrade, {call: list_posts, zome: second, fails_saying: dependencies},
        {restart: alice}, {call: list_posts, zome: second, returns: []}";
    let report = play_with(network(App::open(new.path()).unwrap()), &from_old(), steps);
    assert_eq!(report.verdict(), Verdict::Passed, "{report}");
}

#[test]
fn an_upgrade_to_another_network_is_refused_with_the_cause() {
    let other = with_another_seed();
    let report = play(forum(), &format!("{POST}, {{upgrade: {:?}}}", other.path())).to_string();
    assert!(
        report.contains("step 3 of 3 failed") && report.contains("the upgrade is refused"),
        "{report}"
    );
    assert!(
        report.contains(r#"because the network seed goes from none to "two""#),
        "{report}"
    );

    let lease = Stage::new(forum().happ)
        .scripted()
        .template()
        .unwrap()
        .lease()
        .unwrap();
    let refusal = lease.agents()[0].upgrade(&Happ::from_path(other.path()).unwrap());
    assert!(
        refusal
            .unwrap_err()
            .to_string()
            .contains("keeps the DNA hash")
    );
}

#[rstest]
#[case(
    "",
    "{upgrade: nowhere.happ}, {call: list_posts}",
    "nowhere.happ: no such file or folder"
)]
#[case(
    "happ: nowhere.happ,",
    "{call: list_posts}",
    "nowhere.happ: no such file or folder"
)]
#[case(
    "",
    "{upgrade: null, by: []}, {call: list_posts}",
    "would upgrade nobody"
)]
#[case("", "{upgrade: null, by: carol}, {call: list_posts}", "unknown agent")]
#[case("", "upgrade", "would check nothing")]
#[case(
    "joins_late: [bob],",
    "{upgrade: null, by: bob}, {call: list_posts}",
    "bob has not joined yet"
)]
fn a_slip_is_named(#[case] fields: &str, #[case] steps: &str, #[case] text: &str) {
    let report = play_with(forum(), fields, steps);
    assert!(
        report.verdict() == Verdict::Failed && report.to_string().contains(text),
        "{report}"
    );
}

#[test]
fn a_set_up_is_played_on_the_build_of_its_file_with_the_runs_settings() {
    let text = format!(
        "happ: {:?}
setup: [{POST}, {{call: hide_post, input: $post.hash, writes: [create_link HiddenPosts]}}]
cases:
  - {{name: a, steps: [upgrade, {{call: count_posts, returns: 0}}]}}
  - {{name: b, steps: [{{call: list_posts, returns: []}}]}}",
        old_path()
    );
    let reports = play_file(next(), &text);
    assert_eq!(reports.len(), 2);
    reports.iter().for_each(|it| it.assert_passed());
}

#[test]
fn a_case_in_rust_has_the_same_steps() {
    let case = |expected: usize| {
        Case::new("in Rust")
            .happ(old_path())
            .agents(["alice", "bob"])
            .steps(move |d| {
                let [alice, bob] = d.agents();
                let post = alice.call(
                    "create_post",
                    json!({"title": "Hello", "author": alice.key()}),
                );
                alice.upgrade();
                bob.upgrade_to(next_path());
                bob.call("count_posts", ()).returns(0);
                d.upgrade_to(old_path());
                alice.call("list_posts", ()).returns([post
                    .value::<dance_test::sweet_stage::holochain::prelude::Record>()
                    .action_address()]);
                d.upgrade();
                alice.call("count_posts", ()).returns(expected);
            })
    };
    next().play(case(1)).assert_passed();
    assert_fails(&next().play(case(2)), 8, &["found     result: 1"]);
}

#[test]
fn a_suite_fails_if_a_pinned_hash_has_changed() {
    let (hash, other) = (forum().dna_hash("forum").unwrap(), with_another_seed());
    for (folder, passes) in [(edited(&[]), true), (other, false)] {
        let settings =
            format!("version: 1\nhapp: workdir/happ.yaml\ndna_hashes: {{forum: {hash}}}");
        std::fs::write(folder.path().join("dance.yaml"), settings).unwrap();
        let case = Case::new("a").steps(|d| drop(d.agent("alice").call("list_posts", ())));
        let report = Suite::new(App::open(folder.path()).unwrap())
            .case(case)
            .run();
        assert_eq!(report.is_success(), passes, "{report}");
        assert_eq!(
            report.to_string().contains("because the network seed"),
            !passes,
            "{report}"
        );
    }
}
