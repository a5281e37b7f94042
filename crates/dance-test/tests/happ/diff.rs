//! What two builds' WASM and manifests tell of a release.

use dance_test::happ::App;
use dance_test::sweet_stage::Stage;
use happ_cases::diff::Diff;
use serde_json::{Value, json};

use crate::next_forum::{DNA, edited, next};
use crate::support::{board, forum, library, workshop};

/// The kind and the name of each change.
fn changes(old: &App, new: &App) -> Vec<String> {
    let diff = json!(Diff::between(old, new).unwrap());
    let told = |it: &Value| format!("{} {}", it["kind"], it["name"]).replace('"', "");
    diff["changes"]
        .as_array()
        .unwrap()
        .iter()
        .map(told)
        .collect()
}

#[test]
fn the_dna_hash_is_the_one_that_holochain_installs() {
    let modifiers =
        "modifiers: {network_seed: ours, properties: {b: 1, a: [x]}}\n      clone_limit";
    let folder = edited(&[
        ("workdir/happ.yaml", "clone_limit", modifiers),
        (DNA, "properties: null", "properties: {c: 2}"),
    ]);
    let modified = App::open(folder.path()).unwrap();
    assert_ne!(
        modified.dna_hash("forum").unwrap(),
        forum().dna_hash("forum").unwrap()
    );
    for app in [modified, forum(), board()] {
        let lease = Stage::new(app.happ.clone())
            .template()
            .unwrap()
            .lease()
            .unwrap();
        for role in app.happ.roles() {
            let installed = lease.agents()[0].cell_id(role).unwrap();
            assert_eq!(
                app.dna_hash(role).unwrap(),
                installed.dna_hash().to_string()
            );
        }
    }
}

#[test]
fn what_breaks_an_old_client_comes_first() {
    let diff = Diff::between(&forum(), &next()).unwrap();
    assert!(diff.is_breaking());
    assert_eq!(diff.summary(), "the same network; 3 breaking changes");
    assert_eq!(
        changes(&forum(), &next()),
        [
            "function_removed hide_post",
            "input_refused recv_remote_signal",
            "field_ignored update_post",
            "input_changed send_message",
            "function_added bury_post",
            "function_added count_posts",
        ]
    );
    let text = diff.to_string();
    assert!(
        text.contains("example: <ActionHash") && text.contains("no longer reads `content`"),
        "{text}"
    );
}

#[test]
fn a_build_has_no_change_from_itself() {
    let diff = Diff::between(&next(), &next()).unwrap();
    assert_eq!(
        (diff.is_breaking(), &*diff.summary()),
        (false, "the same network; no breaking change")
    );
}

#[test]
fn a_role_that_is_gone_or_renamed_breaks_its_clients() {
    assert_eq!(
        changes(&workshop(""), &library("")),
        ["role_removed null", "role_added null"]
    );
    let renamed = edited(&[
        ("workdir/happ.yaml", "- name: forum", "- name: board"),
        ("dance.yaml", "  forum:", "  board:"),
    ]);
    let diff = Diff::between(&forum(), &App::open(renamed.path()).unwrap()).unwrap();
    assert!(
        diff.is_breaking() && diff.to_string().contains("forum is now called board"),
        "{diff}"
    );
}

#[test]
fn types_are_read_from_the_wasm_and_link_types_named_by_the_sources() {
    let links = "dnas/forum/zomes/integrity/forum/src/lib.rs";
    let folder = edited(&[
        (
            links,
            "AllPosts,\n    PostUpdates,",
            "PostUpdates,\n    AllPosts,",
        ),
        (links, "#[entry_type(visibility = \"private\")]", ""),
    ]);
    test_happs::build_forum(folder.path()).unwrap();
    let new = App::open(folder.path()).unwrap();
    assert_eq!(
        changes(&forum(), &new),
        [
            "visibility_changed message",
            "type_reordered AllPosts",
            "type_reordered PostUpdates"
        ]
    );
    let text = Diff::between(&forum(), &new).unwrap().to_string();
    assert!(
        text.contains(&format!("forum_integrity differs, in {links}")),
        "{text}"
    );

    let bundle =
        App::new(dance_test::sweet_stage::Happ::from_bytes(forum().happ.to_bytes()).unwrap())
            .unwrap();
    let text = Diff::between(&bundle, &new).unwrap().to_string();
    assert!(
        text.contains("not compared: the order of the link types"),
        "{text}"
    );
}
