//! `dance` runs the program of the Holochain that a hApp was built for, and installs it if need be.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use rstest::rstest;
use sweet_stage::Happ;

use crate::support::{Desk, Outcome, forum_built_with, program};

const WASM: &str = "forum/target/wasm32-unknown-unknown/release/forum.wasm";
const OLD_PROGRAM: &str = "programs/dance-holochain-0-7-0";
const SAYS_ITS_ARGUMENTS: &str = "#!/bin/sh\nprintf '[%s]' \"$@\"; exit 7\n";

fn write_script(desk: &Desk, name: &str, text: &str) {
    desk.write(name, text);
    fs::set_permissions(desk.path(name), fs::Permissions::from_mode(0o755)).unwrap();
}

fn forum_for_0_7_0() -> Desk {
    let desk = Desk::with_forum();
    desk.write(WASM, forum_built_with("0.7.0"));
    desk
}

#[rstest]
#[case(&["test", "forum", "-k", "a b"])]
#[case(&["test", "forum/tests/posts.yaml"])]
#[case(&["check", "--happ", "a.happ"])]
#[case(&["explore", "forum"])]
#[case(&["describe", "forum/workdir/happ.yaml"])]
#[case(&["new", "--happ", "forum/dnas/forum/workdir", "mine"])]
#[case(&["serve", "forum"])]
fn each_command_is_handed_over_with_its_arguments(#[case] args: &[&str]) {
    let desk = forum_for_0_7_0();
    desk.write(
        "a.happ",
        Happ::from_path(desk.path("forum")).unwrap().to_bytes(),
    );
    write_script(&desk, OLD_PROGRAM, SAYS_ITS_ARGUMENTS);
    assert_eq!(
        desk.dance(args).exits(7).stdout,
        format!("[{}]", args.join("]["))
    );
}

#[test]
fn a_build_that_changes_the_hdk_changes_the_program() {
    let desk = Desk::with_forum();
    desk.write("old.wasm", forum_built_with("0.7.0"));
    let settings = desk.read("forum/dance.yaml");
    desk.write(
        "forum/dance.yaml",
        format!("{settings}build: cp ../old.wasm ../{WASM}\n"),
    );
    write_script(&desk, OLD_PROGRAM, SAYS_ITS_ARGUMENTS);
    desk.dance(&["test", "forum"])
        .exits(7)
        .prints("[test][forum]");
}

#[test]
fn a_pin_overrides_the_hdk_with_a_warning() {
    let desk = forum_for_0_7_0();
    let pinned = |release| {
        Outcome::of(
            desk.command(&["describe", "forum"])
                .env("DANCE_HOLOCHAIN", release),
        )
    };
    pinned("0.7.1")
        .exits(0)
        .complains("wants Holochain 0.7.0; this is Holochain 0.7.1");
    let served = Outcome::of(
        desk.command(&["serve", "--ignore-stdin", "--allow-origin", "none", "forum"])
            .env("DANCE_HOLOCHAIN", "0.7.1"),
    );
    // The wrong origin ends it.
    served
        .exits(2)
        .complains("warning: the zome \"forum\" was built with hdk 0.7.0");
    pinned("0.7").exits(2).complains("it takes 0.7.0 or 0.7.1");
}

#[test]
fn a_program_that_is_missing_or_has_another_release_is_an_error() {
    let desk = forum_for_0_7_0();
    let described = || desk.dance(&["describe", "forum"]).exits(2);
    described().complains("needs Holochain 0.7.0");
    desk.dance(&["--version"])
        .prints("Holochain 0.7.0: not installed\nHolochain 0.7.1: built in");

    fs::create_dir(desk.path("programs")).unwrap();
    std::os::unix::fs::symlink(program(), desk.path(OLD_PROGRAM)).unwrap();
    described().complains("does not have Holochain 0.7.0");
    desk.dance(&["--version"]).prints(OLD_PROGRAM);
}

#[test]
fn a_missing_release_is_installed_once_from_the_commit_of_this_program() {
    let desk = forum_for_0_7_0();
    // Beside the original, since a link cannot cross to another file system and a copy is slow.
    let root = tempfile::tempdir_in(program().parent().unwrap()).unwrap();
    let installed = root.path().join("bin/dance");
    fs::create_dir(root.path().join("bin")).unwrap();
    fs::hard_link(program(), &installed).unwrap();
    let listed = "[v1]\n'dance-cli 0.1.0 (git+file:///origin?branch=next#0123abcd)' = ['dance']";
    fs::write(root.path().join(".crates.toml"), listed).unwrap();
    write_script(&desk, "built", SAYS_ITS_ARGUMENTS);
    let cargo = r#"#!/bin/sh
        echo "$* with flags <$RUSTFLAGS>" >>"$HOME/asked"
        test -e "$HOME/is-online" && mkdir bin && cp "$HOME/built" bin/dance-holochain-0-7-0"#;
    write_script(&desk, "tools/cargo", cargo);
    let dance = |args: &[&str]| {
        let mut command = Command::new(&installed);
        command
            .args(args)
            .current_dir(desk.path(""))
            .env_clear()
            .env("HOME", desk.path(""));
        command.env(
            "PATH",
            format!("{}:/usr/bin:/bin", desk.path("tools").display()),
        );
        Outcome::of(command.env("RUSTFLAGS", "--cfg for_zomes"))
    };

    dance(&["describe", "forum"])
        .exits(2)
        .complains("Holochain 0.7.0 was not installed");
    desk.write("is-online", "");
    dance(&["describe", "forum"])
        .exits(7)
        .complains("installing Holochain 0.7.0");
    assert_eq!(dance(&["describe", "forum"]).exits(7).stderr, "");
    dance(&["install", "0.7.0"])
        .exits(0)
        .prints("Holochain 0.7.0 is installed");

    let asked = desk.read("asked");
    assert_eq!(asked.lines().count(), 2, "{asked}");
    let wanted =
        "install --locked --force --git file:///origin --rev 0123abcd dance-holochain-0-7-0 ";
    assert!(
        asked.starts_with(wanted) && asked.ends_with("with flags <>\n"),
        "{asked}"
    );
}

#[test]
fn a_prebuilt_program_runs_those_beside_it_and_knows_its_source_only_if_told() {
    let desk = forum_for_0_7_0();
    let folder = tempfile::tempdir_in(program().parent().unwrap()).unwrap();
    let beside = |name| folder.path().join(name);
    fs::hard_link(program(), beside("dance")).unwrap();
    std::os::unix::fs::symlink(beside("dance"), desk.path("linked")).unwrap();
    fs::write(beside("dance-prebuilt.toml"), "").unwrap();
    let dance = |args: &[&str]| {
        let mut command = Command::new(desk.path("linked"));
        Outcome::of(command.args(args).current_dir(desk.path("")).env_clear())
    };

    dance(&["describe", "forum"])
        .exits(2)
        .complains("nothing is installed by a `dance` that came built");
    write_script(&desk, "old", SAYS_ITS_ARGUMENTS);
    fs::copy(desk.path("old"), beside("dance-holochain-0-7-0")).unwrap();
    dance(&["describe", "forum"]).exits(7);
    dance(&["serve", "--scenarios-of=1", "--happ=forum"]).exits(7);

    dance(&["new", "--rust", "cases"])
        .exits(2)
        .complains("does not give their `git` URL");
    fs::write(
        beside("dance-prebuilt.toml"),
        "git = 'file:///origin'\ncommit = '0123abcd'",
    )
    .unwrap();
    dance(&["new", "--rust", "cases"]).exits(0);
    assert!(
        desk.read("cases/Cargo.toml")
            .contains(r#"git = "file:///origin", rev = "0123abcd""#)
    );
}

/// Its one function returns null.
const COUNTERSIGNER: &str = r#"(module
  (import "env" "__hc__accept_countersigning_preflight_request_1" (func (param i32 i32) (result i64)))
  (memory (export "memory") 1)
  (data (i32.const 0) "\81\a2Ok\c4\01\c0")
  (func (export "__hc__allocate_1") (param i32) (result i32) i32.const 1024)
  (func (export "__hc__deallocate_1") (param i32 i32))
  (func (export "nothing") (param i32 i32) (result i64) i64.const 7))"#;

#[test]
fn a_zome_with_unstable_imports_runs_and_is_warned_of_until_that_is_meant() {
    let desk = Desk::with_sampler(
        serde_json::json!([{"name": "a", "steps": [{"call": "nothing", "returns": null}]}]),
    );
    desk.write(
        "sampler/sampler.wasm",
        wat::parse_str(COUNTERSIGNER).unwrap(),
    );
    let strictly = || desk.dance(&["test", "--strict", "--happ", "sampler"]);
    strictly()
        .exits(1)
        .prints("`unstable-countersigning`")
        .prints("1 passed");
    desk.write("dance.yaml", "version: 1\nunstable_features: true");
    strictly().exits(0);
}
