//! Makes a release of the forum as the manual does, with the page's own edits.

use std::fs;
use std::path::Path;

use sweet_stage::Happ;
use test_happs::{BUILT, build_forum, lay_out_forum};

use crate::reader::follow;
use crate::support::Desk;

const PAGE: &str = include_str!("../../../../docs/happ-releases.md");

/// Each line with `-` gives way to those with `+` that follow it.
fn apply(diff: &str, folder: &Path) {
    let (file, changes) = diff
        .strip_prefix("--- ")
        .unwrap()
        .split_once("\n-")
        .unwrap();
    let mut text = fs::read_to_string(folder.join(file)).unwrap();
    for change in changes.trim_end().split("\n-") {
        let (old, new) = change.split_once("\n+").unwrap();
        assert!(text.contains(old), "{file} has no {old}");
        text = text.replacen(old, &new.replace("\n+", "\n"), 1);
    }
    fs::write(folder.join(file), text).unwrap();
}

#[test]
fn the_page_prints_what_it_shows() {
    // The zomes are built below the target folder, where their dependencies are.
    let (desk, builder) = (
        Desk::empty(),
        tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap(),
    );
    for folder in [&*desk.path(""), builder.path()] {
        lay_out_forum(folder).unwrap();
    }
    fs::remove_file(desk.path("Cargo.toml")).unwrap();
    let released = Happ::from_path(desk.path("")).unwrap();
    desk.write("releases/1.0.happ", released.to_bytes());

    let shown = PAGE
        .split_whitespace()
        .find(|it| it.starts_with("uhC0k"))
        .unwrap();
    let page = PAGE.replace(shown, &released.dna("forum").unwrap().hash.to_string());
    let mut parts = page.split("```diff\n");
    let mut commands = follow(&desk, parts.next().unwrap());
    for (diff, rest) in parts.map(|it| it.split_once("```").unwrap()) {
        apply(diff, &desk.path(""));
        if diff.contains(".rs\n") {
            apply(diff, builder.path());
            build_forum(builder.path()).unwrap();
            for (zome, _) in test_happs::FORUM_WASMS {
                fs::copy(
                    builder.path().join(BUILT).join(zome),
                    desk.path(BUILT).join(zome),
                )
                .unwrap();
            }
            desk.dance(&["test"]).exits(0);
        }
        commands += follow(&desk, rest);
    }
    assert_eq!(commands, 6);
}
