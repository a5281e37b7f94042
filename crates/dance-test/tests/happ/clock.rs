//! A case has its own clock and seed, so it goes the same way every time.

use std::time::Duration;

use dance_test::happ::{App, Case, Suite};
use dance_test::sweet_stage::holochain::prelude::Timestamp;
use dance_test::{CaseReport, Verdict};
use rstest::rstest;

use crate::support::{assert_fails, both, play, play_file, play_with, workshop};

const NEW_YEAR: i64 = 1_798_761_600_000_000;
const DAY: i64 = 86_400_000_000;

/// What the last step of a case returned, which is not null.
fn found(report: &CaseReport) -> String {
    report.failure().unwrap().differences[0].found.clone()
}

#[rstest]
#[case::advance_time(
    "{call: add, input: a, as: note}, {advance_time: <2d|47h>}, {call: age, input: $note, returns: 172800}",
    3
)]
#[case::now("{call: now, as: then}, {call: now, returns: $<now|then>}", 2)]
#[case::now_at_a_first_call(
    "{advance_time: 1h}, {call: now, by: bob, returns: <$now|{$not: $now}>}",
    2
)]
#[case::a_result_called_now("{call: count, as: now}, {call: <count|now>, returns: $now}", 2)]
#[case::in_order(
    "{call: start, input: nightly}, {call: start, input: hourly}, {advance_time: <170m|2h>},
    {expect_signals: alice, received: [nightly, hourly, hourly, hourly, nightly]}",
    4
)]
#[case::a_function_that_schedules_itself(
    "{call: start, input: poll}, {advance_time: <950ms|2s>}, {expect_signals: alice, received: {$length: 10}}",
    3
)]
fn the_clock(#[case] steps: &str, #[case] step: usize) {
    let [right, wrong] = both(steps).map(|it| play(workshop(""), &it));
    right.assert_passed();
    assert_fails(&wrong, step, &[]);
}

#[test]
fn a_case_overrides_its_file_and_that_the_settings() {
    let within = |day: i64| {
        format!(
            "{{$at_least: {0}, $at_most: {1}}}",
            NEW_YEAR + day * DAY,
            NEW_YEAR + day * DAY + 1_000_000
        )
    };
    let case = |name, field, day| {
        format!(
            "- {{name: {name}, {field} steps: [{{call: now, returns: {}}}]}}\n",
            within(day)
        )
    };
    let app = workshop("starts_at: 2027-01-02");
    let own = case("b", "starts_at: 2027-01-04T01:00:00+01:00,", 3);
    for (app, text) in [
        (workshop(""), format!("cases:\n{}", case("a", "", 0))),
        (app.clone(), format!("cases:\n{}", case("a", "", 1))),
        (
            app,
            format!("starts_at: 2027-01-03\ncases:\n{}{own}", case("a", "", 2)),
        ),
    ] {
        play_file(app, &text)
            .iter()
            .for_each(CaseReport::assert_passed);
    }

    let drawn = |settings, file, case| {
        let text = format!(
            "{file}\ncases: [{{name: a, {case} steps: [{{call: draw, input: 8, returns: null}}]}}]"
        );
        found(&play_file(workshop(settings), &text)[0])
    };
    let seven = drawn("seed: 7", "", "");
    assert_eq!(
        [
            drawn("seed: 1", "seed: 7", ""),
            drawn("seed: 1", "seed: 2", "seed: 7,")
        ],
        [&*seven; 2]
    );
    assert_ne!(drawn("", "", ""), seven);
}

/// The set-up is cached where two cases share it, and is played in the case that is alone.
#[rstest]
fn hashes_keys_and_times_are_the_same_alone_and_among_others(#[values("", "seed: 3")] seed: &str) {
    let file = |rows| {
        format!("{seed}
setup: [{{call: add, input: a, as: a}}, await_agreement, {{call: draw, input: 8, as: drawn}}, {{advance_time: 1m}}, {{call: add_for, input: $bob}}]
cases:
- name: a
  agents: [alice, bob]
  rows: {rows}
  steps:
  - await_agreement
  - {{call: fresh_keys, as: keys}}
  - {{call: add_about, by: bob, input: [$a, b], as: last}}
  - {{call: now, as: time}}
  - {{call: count, returns: [{{$bytes: $last}}, $drawn, $keys, $time]}}")
    };
    let expected = |report: &CaseReport| {
        assert_fails(report, 10, &[]);
        report.failure().unwrap().differences[0].expected.clone()
    };
    let alone = expected(&play_file(workshop(""), &file("{x: {}}"))[0]);
    let others = play_file(workshop(""), &file("{x: {}, y: {}, z: {}}"));
    assert_eq!(Vec::from_iter(others.iter().map(expected)), [&*alone; 3]);
}

fn under_seeds(app: App, count: u64, steps: &str) -> CaseReport {
    let folder = tempfile::tempdir().unwrap();
    let text = format!("version: 1\ncases: [{{name: a, agents: [alice, bob], steps: [{steps}]}}]");
    std::fs::write(folder.path().join("a.yaml"), text).unwrap();
    Suite::new(app)
        .case_files(folder.path())
        .seeds(count)
        .run()
        .into_reports()
        .remove(0)
}

#[rstest]
#[case("{call: coin, returns: <true|false>}", 1)]
#[case(
    "{call: add, input: a}, {call: add, input: b}, {call: texts_by_hash, returns: <[a, b]|[b, a]>}",
    3
)]
fn a_case_that_holds_by_luck_is_found_out(#[case] steps: &str, #[case] step: usize) {
    let (app, mut both) = (workshop(""), both(steps));
    both.sort_by_key(|it| play(app.clone(), it).verdict());
    let [lucky, unlucky] = both;
    assert_fails(
        &play(app.clone(), &unlucky),
        step,
        &["goes away under seed"],
    );
    under_seeds(app.clone(), 1, &lucky).assert_passed();

    let report = under_seeds(app.clone(), 20, &lucky);
    assert_fails(&report, step, &["holds only by luck"]);
    let hint = report.failure().unwrap().hints.last().unwrap();
    let seed = hint.split('`').nth(1).unwrap();
    assert_eq!(
        play_with(app, &format!("{seed},"), &lucky).verdict(),
        Verdict::Failed
    );
}

#[test]
fn a_case_that_needs_no_luck_goes_alike_under_each_seed() {
    under_seeds(
        workshop(""),
        4,
        "{call: add, input: a}, {call: texts_by_hash, returns: [a]}",
    )
    .assert_passed();
    let report = play(workshop(""), "{call: count, returns: 1}");
    assert_eq!(report.failure().unwrap().hints, [""; 0]);
}

#[test]
fn rust_has_the_same_words() {
    let start = Timestamp(NEW_YEAR + 5 * DAY);
    let case = Case::new("a").starts_at(start).steps(move |d| {
        let alice = d.agent("alice");
        alice.call("start", "hourly");
        d.advance_time(Duration::from_mins(90));
        alice.expect_signals(["hourly"; 2]);
        let now = d.now();
        assert_eq!((now.0 - start.0) / 60_000_000, 90);
        alice.call("now", ()).returns(now);
    });
    workshop("").play(case).assert_passed();

    let draw = Case::new("a").steps(|d| _ = d.agent("alice").call("draw", 8).returns(()));
    let seven = found(&workshop("").seed(7).play(draw.clone()));
    assert_eq!(found(&workshop("").play(draw.clone().seed(7))), seven);
    assert_ne!(found(&workshop("").play(draw)), seven);
}
