use std::process::Command;

use serde_json::json;
use sweet_stage::Happ;

use crate::support::{Desk, Outcome, Running, program};

const ONE_CASE: &str =
    "version: 1\ncases: [{name: empty, steps: [{call: list_posts, returns: []}]}]";

#[test]
fn the_forums_own_cases_pass() {
    let outcome = Desk::with_forum().dance(&["test", "forum", "--strict"]);
    outcome
        .exits(0)
        .prints("forum: 1 role, 2 zomes, 18 functions")
        .prints("ok: 30 cases: 30 passed");
}

#[test]
fn every_kind_of_path_is_the_same_happ() {
    let desk = Desk::with_forum();
    let happ = Happ::from_path(desk.path("forum")).unwrap();
    desk.write("packed/forum.happ", happ.to_bytes());
    desk.write("packed/forum.dna", happ.dna_bytes("forum").unwrap());
    desk.write(
        "forum/workdir/web-happ.yaml",
        "manifest_version: '0'\nui: {path: ui.zip}\nhapp: {path: forum.happ}",
    );
    let described = |path: &str| {
        let text = desk.dance(&["describe", "--happ", path]).exits(0).stdout;
        Vec::from_iter(
            text.lines()
                .filter(|it| !it.contains("link types"))
                .map(str::to_owned),
        )
    };
    let manifests = [
        "dance.yaml",
        "workdir/happ.yaml",
        "workdir/web-happ.yaml",
        "dnas/forum/workdir/dna.yaml",
    ];
    for path in manifests
        .map(|it| format!("forum/{it}"))
        .iter()
        .chain(&["packed/forum.happ".into(), "packed/forum.dna".into()])
    {
        assert_eq!(described(path), described("forum"), "{path}");
    }

    desk.write("tests/a.yaml", ONE_CASE);
    desk.write("tests/node_modules/x/b.yaml", "no: case");
    desk.dance(&["test", "--happ", "packed/forum.happ"])
        .exits(0)
        .prints("1 case: 1 passed");
}

#[test]
fn a_file_is_played_on_the_happ_of_the_manifest_above_it_and_can_be_rerun() {
    let desk = Desk::with_forum();
    desk.edit(
        "forum/tests/replies.yaml",
        "call: hide_post, by: alice",
        "call: hide_post, by: bob",
    );
    let outcome = desk
        .dance(&["test", "forum/tests/replies.yaml", "-k", "moderator"])
        .exits(1);
    let command = outcome
        .stdout
        .lines()
        .find_map(|it| it.strip_prefix("   rerun: "))
        .unwrap();

    desk.edit(
        "forum/tests/replies.yaml",
        "call: hide_post, by: bob",
        "call: hide_post, by: alice",
    );
    let mut shell = Command::new("bash");
    shell
        .args(["-c", &format!("PATH=$0; {command}")])
        .arg(program().parent().unwrap());
    Outcome::of(shell.current_dir(desk.path("")))
        .exits(0)
        .prints("1 case: 1 passed");
}

#[test]
fn each_file_has_its_nearest_settings_and_none_is_left_out_in_silence() {
    let desk = Desk::with_forum();
    let hides = "version: 1\ncases: [{name: hides, steps: [{call: create_post, input: {title: A, author: $alice}, as: post},
        {call: hide_post, input: $post.hash}]}]";
    desk.write(
        "m/dance.yaml",
        "version: 1\nhapp: ../forum\nproperties: {forum: {moderator: $alice}}",
    );
    desk.write(
        "m/tests/inner/dance.yaml",
        "version: 1\nhapp: ../../../forum",
    );
    for file in [
        "m/tests/outer.yaml",
        "m/tests/inner/inner.yaml",
        "m/beside.yaml",
    ] {
        desk.write(file, hides);
    }
    for args in [&["test", "m"][..], &["test", "--happ", "m/dance.yaml", "m"]] {
        let outcome = desk
            .dance(args)
            .exits(1)
            .prints("2 cases: 1 passed, 1 failed");
        outcome
            .prints("FAILED  inner: hides")
            .prints("m/beside.yaml is not played");
    }
}

#[test]
fn no_case_and_a_broken_file_are_no_pass() {
    let desk = Desk::empty();
    test_happs::lay_out_sampler(&desk.path("sampler")).unwrap();
    let run = |more: &[&str]| {
        desk.dance(&[&["test", "--happ", "sampler"], more].concat())
            .exits(1)
    };
    run(&[]).prints("no case ran");

    desk.write(
        "tests/a.yaml",
        "version: 1\ncases: [{name: a, steps: [{call: whoami, returns: {}}]}]",
    );
    run(&["-k", "other"])
        .prints("tests/a.yaml:2:")
        .prints("checks nothing");
}

#[test]
fn a_watch_sees_a_case_and_a_zome_change_and_outlives_a_build() {
    let desk = Desk::with_sampler(
        json!([{"name": "a", "steps": [{"call": "echo_byte", "input": 1, "returns": 1}]}]),
    );
    let mut command = Command::new("bash");
    command
        .args(["-c", "exec $0 test --happ sampler --watch 2>&1"])
        .arg(program());
    let watch = Running::start(command.current_dir(desk.path("")));
    let next_end = || {
        let is_end = |it: &String| {
            ["ok: ", "FAILED: ", "error: "]
                .iter()
                .any(|start| it.starts_with(start))
        };
        std::iter::from_fn(|| watch.line()).find(is_end).unwrap()
    };
    assert!(next_end().starts_with("ok: "));

    desk.edit("tests/a.yaml", "\"returns\": 1", "\"returns\": 22");
    assert!(next_end().contains("1 failed"));

    std::fs::remove_file(desk.path("sampler/sampler.wasm")).unwrap();
    assert!(next_end().contains("is not built"));

    desk.write("sampler/sampler.wasm", test_happs::SAMPLER_WASM);
    assert!(next_end().contains("1 failed"));
}

#[test]
fn a_watch_keeps_a_pass_until_its_case_or_the_happ_changes() {
    let case = |name, input| json!({"name": name, "steps": [{"call": "echo_byte", "input": input, "returns": 1}]});
    let desk = Desk::with_sampler(json!([case("a", 1), case("b", 2)]));
    let watch = Running::start(&mut desk.command(&["test", "--happ", "sampler", "--watch"]));
    let next_run = || {
        let mut text = String::new();
        while !text.contains("2 cases: ") {
            text += &watch.line().unwrap();
        }
        text
    };
    assert!(!next_run().contains("not played again"));

    desk.edit("tests/a.yaml", "\"input\": 2", "\"input\":  1");
    let second = next_run();
    assert!(
        second.contains("1 of these passed before") && second.contains("2 passed"),
        "{second}"
    );

    desk.write("sampler/dna.yaml", desk.read("sampler/dna.yaml") + "\n");
    assert!(!next_run().contains("not played again"));
}

#[test]
fn a_first_run_says_what_it_does_and_a_wrong_input_starts_nothing() {
    let desk = Desk::with_sampler(json!([
        {"name": "right", "steps": [{"call": "whoami"}]},
        {"name": "wrong", "steps": [{"call": "echo_byte", "input": 256}]},
    ]));
    let run = |name| {
        let mut command = desk.command(&["test", "--happ", "sampler", "-k", name]);
        Outcome::of(command.env("DANCE_CACHE_DIR", desk.path("cache")))
    };
    assert_eq!(run("wrong").exits(1).prints("takes u8").stderr, "");
    assert!(!desk.path("cache").exists());
    run("right")
        .exits(0)
        .complains("compiling the zome sampler")
        .complains("installing the hApp for alice");
    assert_eq!(run("right").exits(0).stderr, "");
}

#[test]
fn a_step_of_a_shared_set_up_fails_at_its_own_line() {
    let desk = Desk::with_forum();
    desk.write(
        "tests/shared/start.yaml",
        "version: 1\nsetup:\n  - call: no_such",
    );
    let cases = "cases: [{name: a, steps: [{call: get_all_posts, returns: []}]}]";
    desk.write(
        "tests/a.yaml",
        format!("version: 1\nsetup_from: shared/start.yaml\n{cases}"),
    );
    desk.dance(&["test", "--happ", "forum", "tests"])
        .exits(1)
        .prints("--> tests/shared/start.yaml:3:");
}
