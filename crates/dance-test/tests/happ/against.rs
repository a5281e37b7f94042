//! The checks that compare two builds: in a case, and in an exploration.

use dance_test::Verdict;
use dance_test::happ::{App, Exploration, ExplorationReport, Suite};
use rstest::rstest;

use crate::next_forum::{edited, from_old, next, next_path, old_path, with_another_seed};
use crate::support::{assert_fails, both, forum, play_with, workshop};

const POST: &str =
    "{call: create_post, input: {title: Hello, author: $alice}, as: post}, await_agreement";

fn titles(report: &ExplorationReport) -> Vec<String> {
    let mut titles = Vec::from_iter(
        report
            .findings()
            .iter()
            .map(|it| format!("{} {}", it.check(), it.function())),
    );
    titles.sort();
    titles
}

#[rstest]
#[case("builds_differ", "{call: update_post, input: {original: $post.hash, title: New<|, content: Words>}}",
    3, &["update_post returns something else", r#"the old build  result.entry.content: "Words""#])]
#[case("builds_differ", "{call: <like_post, input: $post.hash|create_comment, input: {post: $post.hash, text: A}>}",
    3, &["create_comment writes something else", "writes.*.tag"])]
#[case("builds_differ", "{call: <delete_post|hide_post>, input: $post.hash}", 3, &["the old build  it succeeds", "no function `hide_post`"])]
#[case("cost_rises", "{call: <get_post|list_likers>, input: $post.hash}", 3, &["its reads go from 1 to 2"])]
#[case("upgrade_breaks", "{call: create_comment, input: {post: $post.hash, text: A}}, upgrade, {call: <get_post|list_comments>, input: $post.hash}",
    5, &["After an upgrade list_comments fails", "a comment has no kind"])]
#[case("versions_clash", "{upgrade: null, by: <[alice, bob]|bob>}, {call: create_comment, by: bob, input: {post: $post.hash, text: A}}",
    4, &["alice's recv_remote_signal cannot decode"])]
fn each_check_passes_and_fails(
    #[case] check: &str,
    #[case] steps: &str,
    #[case] step: usize,
    #[case] texts: &[&str],
) {
    let fields = format!("check: {check}, {}", from_old());
    let [right, wrong] = both(steps).map(|it| play_with(next(), &fields, &format!("{POST}, {it}")));
    right.assert_passed();
    assert_fails(&wrong, step, &[&[&*format!("{check}: ")], texts].concat());
}

#[rstest]
#[case(
    "builds_differ",
    "{call: list_posts, returns: []}",
    "may expect nothing"
)]
#[case(
    "builds_differ",
    "upgrade, {call: list_posts}",
    "cannot fail in a case"
)]
#[case("upgrade_breaks", "{call: list_posts}", "cannot fail in a case")]
#[case(
    "builds_differ",
    "{call: count_posts}",
    "no step of the case could be compared"
)]
fn a_comparison_that_would_check_nothing_fails(
    #[case] check: &str,
    #[case] steps: &str,
    #[case] text: &str,
) {
    let report = play_with(next(), &format!("check: {check}, {}", from_old()), steps);
    assert!(
        report.verdict() == Verdict::Failed && report.to_string().contains(text),
        "{report}"
    );
}

#[test]
fn an_exploration_finds_each_kind_and_saves_cases_that_fail() {
    let [folder, cases] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let steps = "{call: create_comment, by: bob, input: {post: $post.hash, text: A}}, {call: list_comments, by: bob, input: $post.hash}, {call: list_likers, input: $post.hash}";
    let cases_text = String::from_iter((0..2).map(|it| {
        format!("\n  - {{name: n{it}, seed: {it}, agents: [alice, bob], steps: [{POST}, {steps}]}}")
    }));
    std::fs::write(
        cases.path().join("a.yaml"),
        format!("version: 1\ncases:{cases_text}"),
    )
    .unwrap();
    let explore = |app: App| {
        let exploration = Exploration::new(app)
            .against(old_path())
            .failures_in(folder.path());
        exploration
            .learn_from(cases.path())
            .steps(3)
            .cases(1)
            .run()
            .unwrap()
    };
    let report = explore(next());
    assert_eq!(
        titles(&report),
        [
            "builds_differ create_comment",
            "cost_rises list_likers",
            "upgrade_breaks list_comments",
            "versions_clash create_comment"
        ],
        "{report}"
    );
    assert!(
        report
            .findings()
            .iter()
            .all(|it| it.report().steps().len() <= 5),
        "{report}"
    );
    assert!(
        report
            .to_string()
            .contains("only the old build has them: hide_post"),
        "{report}"
    );
    let saved = Suite::new(next())
        .case_files(folder.path())
        .run()
        .into_reports();
    assert_eq!(
        Vec::from_iter(saved.iter().map(|it| it.verdict())),
        [Verdict::Failed; 4]
    );

    // They are of these two builds, so no other exploration replays them.
    let alone = Exploration::new(next())
        .failures_in(folder.path())
        .only(["list_posts"])
        .cases(1)
        .run()
        .unwrap();
    assert!(
        alone.has_passed() && alone.to_string().contains("it compares two builds"),
        "{alone}"
    );
}

#[test]
fn an_intended_difference_is_allowed_and_hides_no_other() {
    let (folder, happ) = (
        tempfile::tempdir().unwrap(),
        next_path().join("workdir/happ.yaml"),
    );
    let settings = format!(
        "version: 1\nhapp: {happ:?}\nallow: [{{check: builds_differ, function: create_comment, reason: a tag}}]"
    );
    std::fs::write(folder.path().join("dance.yaml"), settings).unwrap();
    let (app, fields) = (
        App::open(folder.path()).unwrap(),
        format!("check: builds_differ, {}", from_old()),
    );
    let steps = format!("{POST}, {{call: create_comment, input: {{post: $post.hash, text: A}}}}");
    play_with(app.clone(), &fields, &steps).assert_passed();
    let steps = format!(
        "{steps}, {{call: update_post, input: {{original: $post.hash, title: B, content: C}}}}"
    );
    assert_fails(
        &play_with(app, &fields, &steps),
        4,
        &["update_post returns"],
    );
}

#[test]
fn a_case_of_the_authors_is_compared_with_its_own_settings() {
    let (old, folder) = (
        edited(&[("workdir/happ.yaml", "clone_limit: 0", "clone_limit: 1")]),
        tempfile::tempdir().unwrap(),
    );
    let cases = "version: 1
cases:
  - {name: cloned, steps: [{create_clone: forum, seed: a}, {call: list_posts}]}
  - {name: newer, steps: [{call: send_message, input: {to: $alice, text: A, urgent: true}, fails: true}]}";
    std::fs::write(folder.path().join("a.yaml"), cases).unwrap();
    let report = Exploration::new(next())
        .against(old.path())
        .learn_from(folder.path())
        .only(["list_posts"])
        .cases(1)
        .run()
        .unwrap();
    assert_eq!(titles(&report), ["builds_differ validate"], "{report}");
    for text in [
        r#"in your case "a: cloned""#,
        "a call of send_message in your cases was not compared",
        "2 cases of yours compared",
    ] {
        assert!(report.to_string().contains(text), "{report}");
    }
}

#[test]
fn builds_that_behave_alike_show_nothing_on_one_network_or_on_two() {
    let other = with_another_seed();
    for (old, is_the_same) in [(old_path(), true), (other.path().to_owned(), false)] {
        let report = Exploration::new(forum())
            .against(old)
            .steps(10)
            .cases(3)
            .run()
            .unwrap();
        assert!(
            report.has_passed() && report.warnings().is_empty(),
            "{report}"
        );
        assert_eq!(
            report.to_string().contains("no upgrade was explored"),
            !is_the_same,
            "{report}"
        );
    }
}

#[test]
fn a_happ_that_reads_the_clock_and_draws_bytes_does_not_differ_from_itself() {
    let old = tempfile::tempdir().unwrap();
    test_happs::lay_out_workshop(old.path(), "").unwrap();
    let exploration = Exploration::new(workshop(""))
        .against(old.path())
        .only(["now", "draw", "texts"]);
    let report = exploration.steps(6).cases(3).run().unwrap();
    assert!(
        report.has_passed() && !report.to_string().contains("not compared"),
        "{report}"
    );
}

#[test]
fn what_the_hashes_of_another_network_decide_is_no_difference() {
    let old = tempfile::tempdir().unwrap();
    test_happs::lay_out_workshop(old.path(), "").unwrap();
    let manifest = old.path().join("dna.yaml");
    std::fs::write(
        &manifest,
        std::fs::read_to_string(&manifest)
            .unwrap()
            .replace("integrity: {", "integrity: {network_seed: two, "),
    )
    .unwrap();
    let steps = "{call: add, input: one, as: one}, {call: sign_hash, input: $one}";
    play_with(
        workshop(""),
        &format!("check: builds_differ, happ: {:?},", old.path()),
        steps,
    )
    .assert_passed();
}
