//! A run is on the zomes of today's sources, or there is none.

use std::fs::File;
use std::time::{Duration, SystemTime};

use rstest::rstest;
use sweet_stage::Happ;

use crate::support::{Desk, Running};

const WASM: &str = "forum/target/wasm32-unknown-unknown/release/forum.wasm";
const SOURCE: &str = "forum/dnas/forum/zomes/coordinator/forum/src/likes.rs";
const BUILD: &str = "echo built >> builds; touch target/wasm32-unknown-unknown/release/*.wasm";
const ONE_CASE: [&str; 4] = ["test", "forum", "-k", "no messages"];

/// A forum whose coordinator is older than a source.
fn stale_forum(build: Option<&str>) -> Desk {
    let desk = Desk::with_forum();
    let file = File::options().append(true).open(desk.path(WASM)).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(60))
        .unwrap();
    if let Some(line) = build {
        desk.write(
            "forum/dance.yaml",
            desk.read("forum/dance.yaml") + &format!("build: {line}"),
        );
    }
    desk
}

#[rstest]
#[case::no_means(None, &[], "forum.wasm is older than forum/dnas")]
#[case::not_wanted(Some(BUILD), &["--no-build"], "the cases would judge old code")]
#[case::a_build_of_something_else(Some("echo done"), &[], "the build has run and did not write it")]
#[case::a_build_that_fails(Some("echo no luck; exit 1"), &[], "no luck\nerror: the zomes were not built")]
fn a_stale_zome_gets_no_verdict(
    #[case] build: Option<&str>,
    #[case] more: &[&str],
    #[case] text: &str,
) {
    let desk = stale_forum(build);
    for command in [
        &ONE_CASE[..],
        &["explore", "forum"],
        &["serve", "--happ", "forum", "--ignore-stdin"],
    ] {
        let outcome = desk
            .dance(&[command, more].concat())
            .exits(2)
            .complains(text);
        assert_eq!(outcome.stdout, "");
    }
}

#[test]
fn the_projects_own_line_comes_before_its_script() {
    let package = |line| format!(r#"{{"scripts": {{"build:zomes": "{line}"}}}}"#);
    for (own, script) in [(None, BUILD), (Some(BUILD), "exit 1")] {
        let desk = stale_forum(own);
        desk.write("forum/package.json", package(script));
        desk.dance(&ONE_CASE).exits(0).prints("1 passed");
        assert_eq!(desk.read("forum/builds"), "built\n");
    }
}

#[test]
fn a_bundle_is_stale_only_beside_other_code_of_its_own() {
    let desk = Desk::with_forum();
    let packed = Happ::from_path(desk.path("forum")).unwrap();
    let run = |bundle| desk.dance(&["test", "--happ", bundle, "forum/tests", "-k", "no messages"]);
    for bundle in ["forum/workdir/forum.happ", "forum/workdir/old.happ"] {
        desk.write(bundle, packed.to_bytes());
    }
    run("forum/workdir/forum.happ").exits(0);
    desk.write(WASM, [test_happs::FORUM_WASMS[1].1, &[0, 1, 0]].concat());
    // Packed again, but from an old DNA.
    desk.write("forum/workdir/forum.happ", packed.to_bytes());
    run("forum/workdir/forum.happ")
        .exits(2)
        .complains("pack it again");
    run("forum/workdir/old.happ").exits(0);
}

#[test]
fn a_file_that_a_zome_includes_is_a_source_too() {
    let desk = Desk::with_forum();
    let [wasm, source, words] = [WASM, SOURCE, "forum/words.txt"]
        .map(|it| desk.path(it).canonicalize().unwrap_or(desk.path(it)));
    desk.write(
        &WASM.replace(".wasm", ".d"),
        format!(
            "{}: {} {}",
            wasm.display(),
            source.display(),
            words.display()
        ),
    );
    desk.write("forum/words.txt", "new");
    let file = File::options().append(true).open(words).unwrap();
    file.set_modified(SystemTime::now() + Duration::from_secs(60))
        .unwrap();
    desk.dance(&ONE_CASE)
        .exits(2)
        .complains("is older than forum/words.txt");
}

#[test]
fn a_watch_builds_when_a_source_changes_and_not_when_a_case_does() {
    let desk = stale_forum(Some(BUILD));
    let watch = Running::start(desk.command(&ONE_CASE).arg("--watch"));
    let builds_at_the_next_pass = || {
        std::iter::from_fn(|| watch.line())
            .find(|it| it.starts_with("ok: "))
            .unwrap();
        desk.read("forum/builds").lines().count()
    };
    assert_eq!(builds_at_the_next_pass(), 1);
    desk.write(
        "forum/tests/messages.yaml",
        desk.read("forum/tests/messages.yaml") + "\n",
    );
    assert_eq!(builds_at_the_next_pass(), 1);
    desk.write(SOURCE, desk.read(SOURCE) + "\n");
    assert_eq!(builds_at_the_next_pass(), 2);
}

#[test]
fn a_project_needs_no_settings_and_may_be_written_on_windows() {
    let desk = Desk::with_forum();
    std::fs::remove_file(desk.path("forum/dance.yaml")).unwrap();
    desk.write("forum/node_modules/x/package.json", "{}");
    for manifest in [
        "forum/workdir/happ.yaml",
        "forum/dnas/forum/workdir/dna.yaml",
    ] {
        desk.write(manifest, desk.read(manifest).replace('/', "\\"));
    }
    for (folder, path) in [
        ("forum", "."),
        ("", "forum"),
        ("forum/tests", "messages.yaml"),
    ] {
        let mut command = desk.command(&["test", path, "-k", "no messages"]);
        let outcome = crate::support::Outcome::of(command.current_dir(desk.path(folder)));
        outcome.exits(0).prints("1 case: 1 passed");
    }
}
