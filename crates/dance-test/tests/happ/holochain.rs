//! What the scripted network does as Holochain does, where the conformance suite cannot tell: before
//! agreement, and at a cell's first call.

use dance_test::sweet_stage::Coordinator;
use rstest::rstest;

use crate::support::{assert_fails, both, play, play_file, play_with, workshop};

#[rstest]
#[case::must_get(
    "{call: add, input: a, as: note}, {go_<online|offline>: alice}, {call: demand, by: bob, input: $note}",
    3
)]
#[case::get_does_not_ask(
    "{call: add, input: a, as: note}, {call: record, by: <bob|alice>, input: $note, returns: null}",
    2
)]
#[case::activity(
    "{call: add, input: a}, {go_<online|offline>: alice}, {call: standing, by: bob, input: $alice, returns: [7, 0, false]}",
    3
)]
#[case::validation_asks(
    "{call: add_for, input: $bob}, await_agreement, {call: count, returns: <2|1>}",
    3
)]
#[case::listed_twice(
    "{call: tell, input: [[$bob, $bob], [hi]]}, {expect_signals: bob, received: {$length: <1|2>}}",
    2
)]
#[case::clone_limit(
    "{create_clone: workshop, seed: a}, {create_clone: workshop, seed: b}, {create_clone: workshop, by: <bob|alice>, seed: c}",
    3
)]
fn between_two_agents(#[case] steps: &str, #[case] step: usize) {
    let [right, wrong] = both(steps).map(|it| play(workshop(""), &it));
    right.assert_passed();
    assert_fails(&wrong, step, &[]);
}

#[test]
fn a_warrant_travels_and_its_agent_is_blocked() {
    let text = "cases:
- name: a
  agents: [alice, bob, mallory, phone]
  without_self_validation: [mallory]
  steps:
  - {call: add, input: good}
  - {call: add_relaxed, by: mallory, input: spam}
  - {deliver: mallory, to: alice}
  - {call: ask, by: mallory, input: [$alice, caller, null], fails_saying: no answer}
  - {call: ask, by: mallory, input: [$bob, caller, null]}
  - {deliver: alice, to: bob}
  - {call: ask, by: mallory, input: [$bob, caller, null], fails_saying: no answer}
  - {go_offline: mallory}
  - {call: standing, by: bob, input: $mallory, returns: [{$at_least: 3}, {$at_least: 0}, true]}
  - {call: texts, by: phone, returns: {$contains: [good]}}";
    play_file(workshop("without_arc: [phone]"), text)[0].assert_passed();
}

#[test]
fn init_runs_at_a_cells_first_call() {
    let steps =
        "{call: now}, <await_agreement|heal>, {call: now, by: bob, writes: []}, await_agreement,
        {call: texts, returns: [founder], same_for_all: true}";
    let [right, wrong] =
        both(steps).map(|it| play(workshop("properties: {workshop: {init: found}}"), &it));
    right.assert_passed();
    assert_fails(&wrong, 5, &[r#"["founder", "founder"]"#]);

    let steps = "{expect_signals: alice, received: []}, {call: now, signals: []}, {expect_signals: alice, received: [hello]}";
    play(workshop("properties: {workshop: {init: greet}}"), steps).assert_passed();

    let failed = play(
        workshop("properties: {workshop: {init: fail}}"),
        "{call: now, fails: true}",
    );
    assert_fails(
        &failed,
        1,
        &["alice's `init` failed", "not today", "init is at"],
    );
    let app = workshop("properties: {workshop: {init: fail}}");
    play(app, "{call: now, fails_saying: not today}").assert_passed();
}

#[test]
fn a_refused_write_of_init_is_no_refusal_of_the_call() {
    let app = workshop("properties: {workshop: {init: spam}}");
    for ending in ["rejected: true", "rejected: no spam", "fails: true"] {
        let report = play(app.clone(), &format!("{{call: now, {ending}}}"));
        assert_fails(&report, 1, &["alice's `init` failed", "no spam"]);
    }
    play(app, "{call: now, fails_saying: no spam}").assert_passed();
}

/// Holochain's meter counts a `nop`, which takes no time.
#[test]
fn a_function_traps_when_it_has_spent_holochains_meter() {
    let burner = |rounds: u32| {
        let text = format!(
            r#"(module (memory (export "memory") 1) (data (i32.const 8) "\81\a2Ok\c4\01\c0")
            (func (export "__hc__allocate_1") (param i32) (result i32) (i32.const 64))
            (func (export "__hc__deallocate_1") (param i32 i32))
            (func (export "burn") (param i32 i32) (result i64)
                (local.set 0 (i32.const {rounds}))
                (loop {} (br_if 0 (local.tee 0 (i32.sub (local.get 0) (i32.const 1)))))
                (i64.const 0x800000007)))"#,
            "nop ".repeat(9995)
        );
        workshop("")
            .coordinator(Coordinator::new("burner", wat::parse_str(text).unwrap()))
            .unwrap()
    };
    play_with(burner(9_999_000), "", "{call: burn}").assert_passed();
    assert_fails(
        &play(burner(10_001_000), "{call: burn}"),
        1,
        &["past Holochain's limit on instructions"],
    );
}
