//! `dance diff` on hApps, and the pin of a DNA hash.

use std::fs::File;
use std::time::{Duration, SystemTime};

use rstest::rstest;
use serde_json::{Value, json};
use sweet_stage::Happ;
use test_happs::{BUILT, FORUM_WASMS, lay_out_forum};

use crate::support::{Desk, Outcome};

const DNA: &str = "forum/dnas/forum/workdir/dna.yaml";

/// The forum in `forum`, and the same as `old.happ` and in the folder `old`.
fn released_forum() -> Desk {
    let desk = Desk::with_forum();
    lay_out_forum(&desk.path("old")).unwrap();
    std::fs::remove_file(desk.path("old/Cargo.toml")).unwrap();
    desk.write(
        "old.happ",
        Happ::from_path(desk.path("old")).unwrap().to_bytes(),
    );
    desk
}

/// Writes `new` over the integrity zome wherever that has `old`.
fn patch(desk: &Desk, old: &str, new: &str) {
    let mut wasm = FORUM_WASMS[0].1.to_vec();
    for place in Vec::from_iter(memchr::memmem::find_iter(&wasm, old)) {
        wasm[place..][..new.len()].copy_from_slice(new.as_bytes());
    }
    assert!(wasm != FORUM_WASMS[0].1);
    desk.write(&format!("forum/{BUILT}/forum_integrity.wasm"), wasm);
}

fn json_of(outcome: Outcome) -> Value {
    serde_json::from_str(&outcome.stdout).unwrap()
}

#[test]
fn each_form_of_one_build_is_the_same_network_whatever_its_tests_set() {
    let desk = released_forum();
    for old in [
        "old.happ",
        "old",
        "old/dance.yaml",
        "old/workdir/happ.yaml",
        "old/dnas/forum/workdir/dna.yaml",
    ] {
        desk.dance(&["diff", old, "forum"])
            .exits(0)
            .prints("ok: the same network; no breaking change");
    }
}

#[test]
fn the_json_has_both_hashes_and_the_cause() {
    let desk = released_forum();
    desk.edit(DNA, "properties: null", "properties: {limit: 3}");
    let hash = |path| {
        json_of(desk.dance(&["describe", path, "--json", "-"]).exits(0))["roles"][0]["dna_hash"]
            .take()
    };
    let mut diff = json_of(
        desk.dance(&["diff", "old.happ", "forum", "--json", "-"])
            .exits(1),
    );
    diff["dance_version"].take();
    let cause = json!({"kind": "properties", "zome": null, "sentence": "the property `limit` goes from nothing to 3", "details": []});
    let role = json!({"name": "forum", "network": "new", "old_dna_hash": hash("old.happ"), "new_dna_hash": hash("forum"), "causes": [cause]});
    assert_eq!(
        diff,
        json!({"format": 1, "dance_version": null, "breaking": true, "roles": [role], "changes": [], "not_compared": []})
    );
}

#[rstest]
#[case::paths(
    "old.happ",
    "/registry/src/",
    "/yrtsiger/src/",
    "and not its code, as far as the WASM shows\n    the paths built into the WASM go from"
)]
#[case::library(
    "old",
    "hdi-0.8.1",
    "hdi-0.8.0",
    "and not its sources\n    the library hdi goes from 0.8.1 to 0.8.0"
)]
#[case::compiler(
    "old",
    "/rustc/",
    "/rustc/000000000",
    "and not its sources\n    the compiler goes from rustc "
)]
#[case::code(
    "old.happ",
    "only its author",
    "only the author",
    "the code of the integrity zome forum_integrity differs\n"
)]
fn what_differs_in_a_build_is_named(
    #[case] old: &str,
    #[case] text: &str,
    #[case] patched: &str,
    #[case] cause: &str,
) {
    let desk = released_forum();
    patch(&desk, text, patched);
    desk.dance(&["diff", old, "forum"]).exits(1).prints(cause);
}

#[test]
fn the_new_side_is_built_and_the_old_one_only_if_it_is_stale() {
    let desk = released_forum();
    for side in ["old", "forum"] {
        let file = format!("{side}/dance.yaml");
        desk.write(
            &file,
            desk.read(&file) + &format!("build: echo {side} >> ../builds; touch {BUILT}/*.wasm"),
        );
    }
    desk.dance(&["diff", "old", "forum"]).exits(0);
    assert_eq!(desk.read("builds"), "forum\n");

    let wasm = File::options()
        .append(true)
        .open(desk.path(&format!("old/{BUILT}/forum.wasm")))
        .unwrap();
    wasm.set_modified(SystemTime::now() - Duration::from_secs(60))
        .unwrap();
    for sides in [["old", "forum"], ["forum", "old"]] {
        desk.dance(&[&["diff", "--no-build"], &sides[..]].concat())
            .exits(2)
            .complains("forum.wasm is older than");
    }
    desk.dance(&["diff", "old", "forum"]).exits(0);
    assert_eq!(desk.read("builds"), "forum\nold\nforum\n");
}

#[rstest]
#[case(&["diff", "cut.happ", "forum"], "cut.happ: not a Holochain")]
#[case(&["diff", "old", "forum", "--core", "old"], "--core is for schema packages")]
#[case(&["diff", "old.happ", "forum", "--json", "old.happ"], "old.happ")]
#[case(&["explore", "forum", "--against", "cut.happ"], "cut.happ: not a Holochain")]
#[case(&["explore", "forum", "--against", "nowhere"], "nowhere: no such file")]
#[case(&["explore", "--against", "old.happ"], "--against, --time")]
fn a_slip_gives_no_verdict(#[case] args: &[&str], #[case] text: &str) {
    let desk = released_forum();
    desk.write(
        "cut.happ",
        &std::fs::read(desk.path("old.happ")).unwrap()[..1000],
    );
    assert_eq!(desk.dance(args).exits(2).complains(text).stdout, "");
}

#[test]
fn a_broken_pin_fails_the_run_and_says_as_much_as_is_known() {
    let desk = released_forum();
    // No other run has had this DNA, so the cache has not seen it.
    let seed = format!("network_seed: {:?}", desk.path(""));
    desk.edit(DNA, "network_seed: null", &seed);
    let hash = Happ::from_path(desk.path("forum"))
        .unwrap()
        .dna("forum")
        .unwrap()
        .hash
        .to_string();
    desk.write(
        "forum/dance.yaml",
        desk.read("forum/dance.yaml") + &format!("dna_hashes: {{forum: {hash}}}"),
    );
    let test = || desk.dance(&["test", "forum", "-k", "no messages"]);

    desk.edit(DNA, &seed, "network_seed: null");
    test()
        .exits(1)
        .prints("dance.yaml:5")
        .prints("new, empty network")
        .prints("the compiler, now rustc")
        .prints("1 passed");
    desk.edit(DNA, "network_seed: null", &seed);
    test().exits(0);
    desk.edit(DNA, &seed, "network_seed: null");
    test()
        .exits(1)
        .prints("That is because the network seed goes from");
}

#[rstest]
#[case("{forum: uhC0kshort}", "no DNA hash")]
#[case("{forum: é}", "no DNA hash")]
#[case(
    "{forum: uhC0k5nfGLzjGIXCGAPSCQ7XdnOVXihMID-op1a2jjLxlLj4gS3op}",
    "no DNA hash"
)]
#[case("{forum: }", "dance.yaml:5")]
#[case(
    "{froum: uhC0k5nfGLzjGIXCGAPSCQ7XdnOVXihMID-op1a2jjLxlLj4gS3oq}",
    "no role"
)]
#[case(
    "uhC0k5nfGLzjGIXCGAPSCQ7XdnOVXihMID-op1a2jjLxlLj4gS3oq",
    "dance.yaml:5"
)]
fn a_pin_that_cannot_hold_is_an_error(#[case] pins: &str, #[case] text: &str) {
    let desk = Desk::with_forum();
    desk.write(
        "forum/dance.yaml",
        desk.read("forum/dance.yaml") + &format!("dna_hashes: {pins}"),
    );
    desk.dance(&["test", "forum"]).exits(2).complains(text);
}
