//! Faults that no step asks about fail a case, unless it says that it means them.

use dance_test::happ::{Case, Exploration};
use dance_test::{CaseReport, Verdict};
use rstest::rstest;

use crate::support::{assert_fails, both, play, play_file, play_with, workshop};

const SHARED_SECRET: &str = "{call: add_secret, input: mine, as: secret}, {call: add_about, input: [$secret, look]}, await_agreement";

fn warnings(report: &CaseReport) -> Vec<&str> {
    assert_eq!(report.verdict(), Verdict::Passed, "{report}");
    report
        .warnings()
        .iter()
        .filter_map(|it| it.message.as_deref())
        .collect()
}

#[rstest]
#[case::in_post_commit(
    "trap",
    "{call: add, input: <calm|panic after>}",
    1,
    "alice's post_commit panics after add"
)]
#[case::in_a_signals_handler(
    "trap",
    "{call: tell, input: [[$bob], [<calm|panic>]]}",
    1,
    "bob's recv_remote_signal panics after tell"
)]
#[case::under_a_call(
    "trap",
    "{call: shrug, input: <now|crash>}",
    1,
    "alice's crash panics under shrug"
)]
#[case::on_the_schedule(
    "trap",
    "{call: start, input: <once|doomed>}, {call: now}",
    2,
    "alice's doomed panics"
)]
#[case::as_the_clock_moves(
    "trap",
    "{call: start, input: <once|doomed>}, {advance_time: 1s}, {call: now}",
    2,
    "doomed is at tests/happs"
)]
#[case::post_commit_fails(
    "callback_failed",
    "{call: add, input: <calm|fail after>}",
    1,
    "no room"
)]
#[case::a_handler_fails(
    "callback_failed",
    "{call: tell, input: [[$bob], [<calm|fail>]]}",
    1,
    "bob's recv_remote_signal fails after tell"
)]
#[case::no_such_function(
    "callback_failed",
    "{call: start, input: <once|onse>}",
    1,
    "alice's onse is to run after start, and does not exist"
)]
#[case::two_handlers(
    "writes_race",
    "{call: tell, input: [[$bob], [write, <calm|write>]]}",
    1,
    "Two runs of bob's recv_remote_signal"
)]
#[case::strict_handlers(
    "writes_race",
    "{call: tell, input: [[$bob], <[write relaxed, write relaxed]|[write, write]>]}",
    1,
    "Relaxed"
)]
#[case::the_next_call(
    "writes_race",
    "{call: add, input: write <relaxed |>after}, {call: add, input: next}",
    2,
    "alice's post_commit and then alice's add"
)]
#[case::no_pause(
    "writes_race",
    "{call: add, input: write after}, <await_agreement|{act_as: alice}>, {call: add, input: next}",
    3,
    "post_commit is at"
)]
#[case::a_refusal(
    "honest_write_refused",
    "{call: <add|add_secret>, input: mine, as: it}, {call: add_about, input: [$it, look]}, await_agreement",
    3,
    "bob refuses what alice's add_about wrote"
)]
#[case::a_refusal_in_a_delivery(
    "honest_write_refused",
    "{call: <add|add_secret>, input: mine, as: it}, {call: add_about, input: [$it, look]},
    {deliver: alice, to: bob}, {call: now}",
    3,
    "what it is about is hidden"
)]
fn a_fault_fails_a_case_that_does_not_allow_it(
    #[case] check: &str,
    #[case] steps: &str,
    #[case] step: usize,
    #[case] text: &str,
) {
    let ([right, wrong], app) = (both(steps), workshop(""));
    assert_eq!(warnings(&play(app.clone(), &right)), [""; 0]);
    assert_fails(
        &play(app.clone(), &wrong),
        step,
        &[&format!("{check}: "), text],
    );

    let allowing = |steps| play_with(app.clone(), &format!("allow: [{check}],"), steps);
    assert_eq!(warnings(&allowing(&wrong)), [""; 0]);
    assert_eq!(
        warnings(&allowing(&right)),
        [format!(
            "the case allows `{check}`, and nothing in it needs that"
        )]
    );
    assert_fails(
        &play_with(app.clone(), "allow: [logs_error],", &wrong),
        step,
        &[text],
    );
}

#[rstest]
#[case::a_panic("{call: relay, input: <[add, '']|[crash, null]>, fails: true}")]
#[case::an_unknown_function("{call: relay, input: <[add, '']|[no_such, null]>, fails: true}")]
#[case::a_bad_input("{call: relay, input: <[add, '']|[add, null]>, fails: true}")]
#[case::an_unknown_role("{call: relay_to, input: [<workshop|worksop>, ''], fails: true}")]
#[case::a_remote_panic("{call: ask, input: [$bob, <add, ''|crash, null>], fails: true}")]
#[case::a_remote_unknown_function(
    "{call: ask, input: [$bob, <add, ''|no_such, null>], fails_saying: no answer}"
)]
#[case::a_remote_bad_input("{call: ask, input: [$bob, add, <''|null>], fails: true}")]
fn fails_never_counts(#[case] steps: &str) {
    let [right, wrong] = both(steps).map(|it| play_with(workshop(""), "allow: [trap],", &it));
    assert_eq!(right.verdict(), Verdict::Passed, "{right}");
    assert_fails(&wrong, 1, &["however deep"]);
}

#[test]
fn a_later_step_may_expect_a_refusal_and_its_reason() {
    let expecting = |what| {
        play(
            workshop(""),
            &format!("{SHARED_SECRET}, {{call: now}}, {{expect_refusals: {what}}}"),
        )
    };
    expecting("1, by: bob").assert_passed();
    expecting("1, by: bob, reason: is hidden").assert_passed();
    assert_fails(
        &expecting("1, by: bob, reason: is empty"),
        5,
        &["saying \"is empty\": 0", "is hidden"],
    );
    assert_fails(&expecting("0, by: alice"), 3, &["honest_write_refused"]);
    assert_fails(
        &expecting("0, by: bob, reason: is empty"),
        3,
        &["honest_write_refused"],
    );
}

#[test]
fn a_refused_genesis_fails_the_first_step() {
    let app = workshop(
        "properties: {workshop: {needs_proof: true}}\nmembrane_proofs: {alice: {workshop: invited}}",
    );
    assert_fails(
        &play(app.clone(), "{call: now}"),
        1,
        &["alice refuses what bob's genesis wrote", "not invited"],
    );
    play(
        app,
        "{call: now}, {expect_refusals: 1, reason: not invited}",
    )
    .assert_passed();
}

#[test]
fn the_same_holds_in_rust() {
    let case = |reason: Option<&'static str>| {
        Case::new("a").agents(["alice", "bob"]).steps(move |d| {
            let [alice, bob] = d.agents();
            let secret: serde_json::Value = alice.call("add_secret", "mine").value();
            alice.call("add_about", (secret, "look"));
            d.await_agreement();
            alice.call("add", "panic after");
            reason.inspect(|it| bob.expect_refusals_saying(1, it));
        })
    };
    let app = workshop("");
    assert_fails(
        &app.play(case(Some("hidden"))),
        4,
        &["trap: alice's post_commit"],
    );
    app.play(case(Some("hidden")).allow(["callback_failed"]))
        .assert_passed();
    assert_fails(
        &app.play(case(None).allow(["trap"])),
        4,
        &["honest_write_refused"],
    );
    assert_fails(
        &app.play(case(Some("empty")).allow(["trap"])),
        5,
        &["saying \"empty\""],
    );
}

#[test]
fn a_fault_in_a_shared_set_up_is_judged_by_each_case() {
    let text = "setup: [{call: add, input: fail after}]
cases:
- {name: a, steps: [{call: now}]}
- {name: b, allow: callback_failed, steps: [{call: now}]}";
    let reports = play_file(workshop(""), text);
    assert_fails(&reports[0], 1, &["callback_failed"]);
    assert_eq!(warnings(&reports[1]), [""; 0]);
}

#[test]
fn the_settings_allow_a_fault_of_one_function_and_a_typo_allows_nothing() {
    let app = workshop("allow: [{check: callback_failed, function: post_commit, reason: known}]");
    play(app.clone(), "{call: add, input: fail after}").assert_passed();
    assert_fails(
        &play(app.clone(), "{call: tell, input: [[$bob], [fail]]}"),
        1,
        &["callback_failed"],
    );
    for (word, text) in [
        ("trapp", "did you mean `trap`?"),
        ("read_writes", "only dance.yaml"),
    ] {
        let report = play_with(app.clone(), &format!("allow: [{word}],"), "{call: now}");
        assert!(
            report.failure().is_some() && report.to_string().contains(text),
            "{report}"
        );
    }
}

#[test]
fn a_signal_that_is_not_let_in_is_a_failed_callback() {
    let app = workshop("properties: {workshop: {init: grant nothing}}");
    assert_fails(
        &play(app, "{call: tell, input: [[$bob], [calm]]}"),
        1,
        &["is not let in", "`init` must grant"],
    );
}

#[test]
fn an_invariant_is_asked_at_each_whole_agreement() {
    let app = workshop(
        "invariants: [{name: few notes, call: count, returns: {$at_most: 1}, same_for_all: true},
        {name: all know themselves, call: caller, returns: $me}]",
    );
    let one = "{call: add, input: a, as: me}, await_agreement, {call: record, input: $me, returns: {entry: {text: a}}}";
    play(app.clone(), one).assert_passed();
    let two = format!("{one}, {{call: add, by: bob, input: b}}");
    // Not at step 5, where bob is away, but at the end, when he is back.
    let parted = format!("{two}, {{go_offline: bob}}, await_agreement");
    assert_fails(
        &play(app.clone(), &parted),
        6,
        &["deliver everything", "few notes: "],
    );
    let agreed = format!("{two}, await_agreement");
    assert_fails(
        &play(app.clone(), &agreed),
        5,
        &["few notes: Your invariant does not hold for alice"],
    );
    play_with(app, "allow: [few notes],", &agreed).assert_passed();
}

#[test]
fn an_invariant_runs_no_init_early_and_is_asked_of_all_in_the_end() {
    let app = workshop(
        "properties: {workshop: {init: found}}\ninvariants: [{name: one founder, call: count, returns: 1}]",
    );
    let steps = "await_agreement, {call: now}, {call: now, by: bob}";
    assert_fails(
        &play(app.clone(), steps),
        3,
        &["one founder: ", "found     result: 2"],
    );
    for parting in ["{go_offline: bob}", "{partition: [[alice], [bob]]}"] {
        let report = play(app.clone(), &format!("{steps}, {parting}"));
        assert_fails(&report, 4, &["one founder: "]);
    }
    play(app, "{call: now}, await_agreement, {call: now}").assert_passed();
}

#[test]
fn an_invariant_of_a_clone_is_asked_of_all_who_run_it() {
    let app = |count| {
        workshop(&format!(
            "invariants: [{{name: notes, role: workshop.0, call: count, returns: {count}, same_for_all: true}}]"
        ))
    };
    let clone = "{create_clone: workshop, seed: a, as: room}";
    let uncalled = format!("{clone}, await_agreement, {{call: now}}");
    play(app(0), &uncalled).assert_passed();
    assert_fails(&play(app(1), &uncalled), 3, &["notes: ", "for alice"]);
    let disabled =
        format!("{clone}, {{call: now, role: $room}}, {{disable_clone: $room}}, await_agreement");
    play(app(1), &disabled).assert_passed();
}

#[rstest]
#[case(
    "logs_error",
    "{call: <add|complain>, input: out of ink}",
    "alice's complain logged an error"
)]
#[case(
    "signal_burst",
    "{call: count_aloud, input: <64|65>}",
    "count_aloud sends alice 65 signals at once"
)]
fn a_case_that_passes_is_warned_of(#[case] word: &str, #[case] steps: &str, #[case] text: &str) {
    let ([right, wrong], app) = (both(steps), workshop(""));
    assert_eq!(warnings(&play(app.clone(), &right)), [""; 0]);
    assert_eq!(
        warnings(&play_with(
            app.clone(),
            &format!("allow: [{word}],"),
            &wrong
        )),
        [""; 0]
    );
    let in_a_set_up = format!(
        "setup: [{wrong}]\ncases: [{{name: a, rows: {{x: {{}}, y: {{}}}}, steps: [{{call: now}}]}}]"
    );
    for report in play_file(app.clone(), &in_a_set_up)
        .into_iter()
        .chain([play(app, &wrong)])
    {
        assert!(
            matches!(warnings(&report)[..], [it] if it.contains(text)),
            "{report}"
        );
        assert_eq!(report.warnings()[0].origin.as_ref().unwrap().line, 2);
    }
}

#[test]
fn a_peers_validate_that_panics_is_a_trap() {
    let steps = "{call: add, by: bob, input: panic in validate}, {deliver: bob, to: alice}";
    let report = play_with(workshop(""), "without_self_validation: [bob],", steps);
    assert_fails(&report, 2, &["trap: alice's validate panics"]);
}

#[test]
fn an_exploration_finds_a_failed_callback() {
    let report = Exploration::new(workshop(""))
        .only(["start"])
        .cases(1)
        .run()
        .unwrap();
    assert!(
        report.to_string().contains("callback_failed in "),
        "{report}"
    );
}
