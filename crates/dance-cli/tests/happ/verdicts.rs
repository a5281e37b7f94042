//! The flags that change how a verdict is reached.

use crate::support::{Desk, Outcome};

#[test]
fn a_case_has_the_same_hashes_from_an_empty_cache_and_a_warm_one() {
    let steps = "{call: add, input: a}, {call: fresh_keys, as: keys}, {call: add, input: b, as: b},
        {call: count, returns: [{$bytes: $b}, $keys]}";
    let desk = Desk::with_workshop("", &format!("{{name: a, steps: [{steps}]}}"));
    let expected = |cache| {
        let outcome = Outcome::of(
            desk.command(&["test"])
                .env("DANCE_CACHE_DIR", desk.path(cache)),
        );
        let text = outcome.exits(1).stdout;
        text.lines()
            .find(|it| it.contains("expected  result"))
            .unwrap()
            .to_owned()
    };
    let first = expected("one");
    assert_eq!([expected("one"), expected("other")], [&*first; 2]);
}

#[test]
fn seeds_find_luck_and_a_strict_run_fails_on_a_warning() {
    let cases = "{name: coin, rows: {heads: {side: true}, tails: {side: false}}, steps: [{call: coin, returns: $side}]},
        {name: noisy, steps: [{call: complain, input: out of ink}]}";
    let desk = Desk::with_workshop("", cases);
    desk.dance(&["test"])
        .exits(1)
        .prints("2 passed, 1 failed")
        .prints("out of ink");
    let seeded = desk.dance(&["test", "--seeds", "20"]).exits(1);
    seeded
        .prints("1 passed, 2 failed")
        .prints("holds only by luck")
        .prints("--seeds 20 --exact");
    desk.dance(&["test", "-k", "noisy"]).exits(0);
    desk.dance(&["test", "-k", "noisy", "--strict"])
        .exits(1)
        .prints("only a strict run fails on");
    desk.dance(&["test", "--seeds", "0"]).exits(2);
    desk.dance(&["test", "--seeds", "2", "--live-network"])
        .exits(2);
    Desk::with_package()
        .dance(&["test", "x", "--seeds", "2"])
        .exits(2)
        .complains("for a hApp");
}

#[test]
fn a_live_run_counts_and_names_what_it_cannot_play() {
    let cases = "{name: plain, steps: [{call: count, returns: 0}]}, {name: late, steps: [{advance_time: 1d}, {call: now}]}";
    let desk = Desk::with_workshop("", cases);
    let outcome = desk.dance(&["test", "--live-network"]).exits(0);
    outcome
        .prints("1 passed, 1 skipped")
        .prints("step 1 moves the clock");
    desk.dance(&["test", "--live-network", "-k", "late"])
        .exits(1)
        .prints("none passed");
}

#[test]
fn a_manifest_that_holochain_could_not_pack_is_refused() {
    let desk = Desk::with_workshop("", "{name: a, steps: [{call: now}]}");
    desk.edit("happ.yaml", "workshop.dna", "worksop.dna");
    desk.dance(&["test"])
        .exits(2)
        .complains("packs to workshop.dna");
}

#[test]
fn a_lone_dna_has_the_clone_limit_of_its_manifest() {
    let desk = Desk::with_workshop("", "{name: a, steps: [{create_clone: workshop, seed: a}]}");
    desk.dance(&["test", "--happ", "dna.yaml"]).exits(0);
    desk.edit("happ.yaml", "clone_limit: 2", "clone_limit: 0");
    desk.dance(&["test", "--happ", "dna.yaml"])
        .exits(1)
        .prints("Clone limit of 0");
}

#[test]
fn a_new_setting_that_is_wrong_is_named() {
    for (settings, words) in [
        ("starts_at: 2027-01-01T09:00:00", "has no time zone"),
        ("seed: -1", "a whole number"),
        ("limits: {call_depth: 0}", "from 1 to"),
        ("limits: {memory: 1}", "unknown field"),
    ] {
        let desk = Desk::with_workshop(settings, "{name: a, steps: [{call: now}]}");
        desk.dance(&["test"])
            .exits(2)
            .complains("dance.yaml:3:")
            .complains(words);
    }
    let desk = Desk::with_workshop("", "{name: a, steps: [{advance_time: 2}, {call: now}]}");
    desk.dance(&["test"])
        .exits(1)
        .prints("a.yaml:2:")
        .prints("with one unit");
}
