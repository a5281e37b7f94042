//! Exploring, from Rust. `npm run test:long` explores every faulty variant, with all its functions.

use dance_test::Verdict;
use dance_test::happ::{App, Exploration, ExplorationReport, Suite, length};
use rstest::rstest;
use serde_json::Value;

use crate::faulty::faulty_forum;
use crate::support::{board, forum};

fn explore(app: App, only: &str, cases: u64) -> Exploration {
    Exploration::new(app).only(only.split(' ')).cases(cases)
}

fn titles(report: &ExplorationReport) -> Vec<String> {
    let each = report
        .findings()
        .iter()
        .map(|it| format!("{} {}", it.check(), it.function()));
    each.collect()
}

fn coverage(report: &ExplorationReport) -> Value {
    let mut text = Vec::new();
    report.write_json(&mut text).unwrap();
    serde_json::from_slice::<Value>(&text).unwrap()["packages"][0]["happ"]["coverage"].take()
}

#[rstest]
#[case("*_profile", 3, "trap get_profile", 1)]
#[case("create_post", 2, "failed_call_has_effects create_post", 1)]
#[case("send_message", 1, "honest_write_refused send_message", 2)]
#[case("create_post hide_post list_posts", 6, "agents_disagree list_posts", 4)]
#[case("create_post delete_post", 6, "changed_by_another delete_post", 4)]
#[case("create_post update_post", 8, "update_skips_rule update_post", 3)]
#[case(
    "create_post delete_post list_posts",
    6,
    "deleted_but_listed delete_post",
    4
)]
#[case(
    "create_post like_post delete_post list_likers",
    30,
    "read_writes list_likers",
    4
)]
fn a_slip_is_found_once_and_saved_as_a_short_case_that_passes_when_it_is_mended(
    #[case] only: &str,
    #[case] cases: u64,
    #[case] title: &str,
    #[case] steps: usize,
) {
    let folder = tempfile::tempdir().unwrap();
    // The other slips are allowed, so that no time goes into shrinking them.
    let others = [
        "failed_call_has_effects, function: create_post",
        "changed_by_another, entry_type: post",
        "deleted_but_listed, entry_type: post",
    ];
    let others = others
        .iter()
        .filter(|it| it.split(',').next() != title.split(' ').next());
    let links = [
        "changed_by_another, link_type: [AllPosts, PostToLikers, HiddenPosts, PostUpdates, AgentToProfile, NicknameToAgent]",
    ];
    let allowances = others
        .chain(&links)
        .map(|it| format!("{{check: {it}, reason: tested elsewhere}}"));
    let settings = format!("allow: [{}]", Vec::from_iter(allowances).join(", "));
    let report = explore(faulty_forum(&settings), only, cases)
        .failures_in(folder.path())
        .run()
        .unwrap();
    let found = report
        .findings()
        .iter()
        .zip(titles(&report))
        .filter(|it| it.1 == title);
    let [(finding, _)] = Vec::from_iter(found)[..] else {
        panic!("{report}");
    };
    assert_eq!(
        (finding.report().steps().len(), report.has_passed()),
        (steps, false),
        "{report}"
    );
    // A mended zome may rightly refuse a post with an odd title, which is in quotes.
    let is_plain = |it: &str| it.starts_with(char::is_alphabetic);
    let mut titles = finding.case().split("title: ").skip(1);
    let must_succeed = steps > 2 && titles.any(is_plain);
    assert_eq!(
        finding.case().contains("succeeds: true"),
        must_succeed,
        "{report}"
    );
    let verdict = |app| {
        Suite::new(app)
            .case_files(finding.file().unwrap())
            .run()
            .reports()[0]
            .verdict()
    };
    assert_eq!(
        [faulty_forum(""), forum()].map(verdict),
        [Verdict::Failed, Verdict::Passed]
    );
}

#[test]
fn the_right_forum_has_no_finding_and_one_seed_gives_the_same_calls() {
    let run = |seed, cases| {
        Exploration::new(forum())
            .seed(seed)
            .cases(cases)
            .run()
            .unwrap()
    };
    let first = run(1, 8);
    first.assert_passed();
    assert_eq!(coverage(&first), coverage(&run(1, 8)));
    assert_ne!(coverage(&run(1, 1)), coverage(&run(2, 1)));
}

#[test]
fn a_saved_finding_is_replayed_first_and_its_own_line_allows_it() {
    let folder = tempfile::tempdir().unwrap();
    let run = |settings: &str, only, cases| {
        let exploration = explore(faulty_forum(settings), only, cases);
        exploration.failures_in(folder.path()).run().unwrap()
    };
    let found = run("", "create_post", 2).to_string();
    let line = found.lines().find(|it| it.contains("- {check: ")).unwrap();

    for only in ["create_post", "list_posts"] {
        let again = run("", only, 2);
        assert_eq!(titles(&again), ["failed_call_has_effects create_post"]);
        assert!(
            again.to_string().contains("saved by an earlier run"),
            "{again}"
        );
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);

    let idle = "    - {check: read_writes, function: get_post, reason: a cache}";
    let allowed = run(&format!("allow:\n{line}\n{idle}"), "create_post", 2);
    allowed.assert_passed();
    let [warning] = allowed.warnings() else {
        panic!("{allowed}");
    };
    let text = "dance.yaml:6:38: nothing needed the allowance of read_writes for get_post";
    assert!(warning.message.ends_with(text), "{warning}");
}

#[test]
fn invariants_are_asked_of_every_agent_after_agreement() {
    let settings = "invariants:
      - {name: none is listed, call: list_posts, returns: []}
      - {name: nobody has mail, call: list_my_messages, returns: [], same_for_all: true}
      - {name: no bio, call: find_agent, input: Nobody, returns: {$not: $me}}
allow: [{check: failed_call_has_effects, function: create_post, reason: tested elsewhere}]";
    let report = explore(faulty_forum(settings), "create_post", 2)
        .invariant("bob sees none", |d| {
            _ = d.agent("bob").call("list_posts", ()).returns(length(0))
        })
        .invariant("bob can list", |d| {
            _ = d.agent("bob").call("list_posts", ())
        })
        .run()
        .unwrap();
    assert_eq!(
        titles(&report),
        ["none is listed list_posts", "bob sees none "],
        "{report}"
    );
    assert!(
        report
            .findings()
            .iter()
            .all(|it| it.report().steps().len() == 2),
        "{report}"
    );
    let text = report.to_string();
    assert!(
        text.contains("dance.yaml:5:") && text.contains("explore.rs:"),
        "{text}"
    );
}

#[test]
fn a_read_that_depends_on_who_asks_or_on_chance_is_named_and_is_no_finding() {
    let report = explore(board(), "dice whoami", 6).run().unwrap();
    report.assert_passed();
    assert!(
        report
            .to_string()
            .contains("who asks or when: dice, whoami"),
        "{report}"
    );
}

#[test]
fn every_type_of_input_decodes() {
    let report = explore(board(), "echo_*", 12)
        .steps(200)
        .agents(1)
        .run()
        .unwrap();
    let coverage = coverage(&report);
    let echoes = coverage["functions"].as_array().unwrap().iter();
    let echoes =
        Vec::from_iter(echoes.filter(|it| it["name"].as_str().unwrap().starts_with("echo_")));
    let failing = Vec::from_iter(
        echoes
            .iter()
            .filter(|it| it["succeeded"] == 0)
            .map(|it| &it["name"]),
    );
    assert!(
        echoes.len() > 40 && failing.is_empty() && report.warnings().is_empty(),
        "{failing:?}\n{report}"
    );
}

#[test]
fn a_run_in_which_no_call_succeeds_is_no_pass() {
    let report = explore(forum(), "delete_post", 1).run().unwrap();
    assert!(
        !report.has_passed() && report.findings().is_empty(),
        "{report}"
    );
    assert_eq!(report.never_succeeded().len(), 18);
}

#[rstest]
#[case(|it: Exploration| it.cases(0), "at least one case")]
#[case(|it: Exploration| it.steps(2), "from 3 to 1000 steps")]
#[case(|it: Exploration| it.agents(0), "from 1 to 8 agents")]
#[case(|it: Exploration| it.agents(9), "from 1 to 8 agents")]
#[case(|it: Exploration| it.skip(["get_pots"]), "did you mean `get_post`?")]
#[case(|it: Exploration| it.skip(["forum"]), "no function to call")]
#[case(|it: Exploration| it.invariant("trap", |_| ()), "a name of its own")]
#[case(|it: Exploration| it.failures_in("Cargo.toml"), "is a file")]
fn settings_that_leave_nothing_to_explore_are_refused(
    #[case] set: fn(Exploration) -> Exploration,
    #[case] text: &str,
) {
    let error = set(Exploration::new(forum()))
        .run()
        .unwrap_err()
        .to_string();
    assert!(error.contains(text), "{error}");
}
