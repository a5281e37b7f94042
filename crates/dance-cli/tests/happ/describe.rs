//! `dance describe` and `dance new`, which both go by the types in the WASM.

use serde_json::{Value, json};

use crate::support::{Desk, Outcome};

fn described(desk: &Desk, path: &str) -> Value {
    let outcome = desk
        .dance(&["describe", "--happ", path, "--json", "-"])
        .exits(0);
    serde_json::from_str(&outcome.stdout).unwrap()
}

#[test]
fn the_forum_is_described_with_its_source_lines() {
    let desk = Desk::with_forum();
    let zomes = described(&desk, "forum")["roles"][0]["zomes"].take();
    assert_eq!(
        zomes[0]["entry_types"][3],
        json!({"name": "message", "private": true})
    );
    assert_eq!(zomes[0]["link_types"][6], "HiddenPosts");
    assert_eq!(
        zomes[1]["callbacks"],
        json!(["init", "post_commit", "recv_remote_signal"])
    );
    let functions = zomes[1]["functions"].as_array().unwrap();
    for function in functions {
        let source = desk.read(&format!("forum/{}", function["file"].as_str().unwrap()));
        let below = source
            .lines()
            .nth(function["line"].as_u64().unwrap() as usize)
            .unwrap();
        assert!(
            below.starts_with(&format!("fn {}(", function["name"].as_str().unwrap())),
            "{function}"
        );
    }
    let comment = functions
        .iter()
        .find(|it| it["name"] == "create_comment")
        .unwrap();
    let fields = json!([
        {"name": "post", "required": true, "shape": {"kind": "hash", "name": "ActionHash"}},
        {"name": "text", "required": true, "shape": {"kind": "text"}},
    ]);
    assert_eq!(
        comment["input"],
        json!({"kind": "struct", "name": "Comment", "open": false, "fields": fields})
    );
    assert_eq!(comment["returns"], "Record");
}

#[test]
fn only_what_serde_hides_is_unknown() {
    let desk = Desk::with_sampler(json!([]));
    let zomes = described(&desk, "sampler")["roles"][0]["zomes"].take();
    assert_eq!(zomes[0]["link_types"], json!(vec![Value::Null; 7]));
    let functions = zomes[1]["functions"].as_array().unwrap();
    let unknown = functions
        .iter()
        .filter(|it| it["complete"] == false)
        .map(|it| &it["name"]);
    assert_eq!(
        Vec::from_iter(unknown),
        ["echo_duration", "echo_either", "echo_flat"]
    );
    desk.dance(&["describe", "--happ", "sampler"])
        .prints("70 functions; the inputs of 67 are known in full");
}

#[test]
fn first_cases_pass_or_say_why_they_are_skipped_and_overwrite_nothing() {
    let desk = Desk::with_forum();
    desk.dance(&["new", "--happ", "forum", "my cases"])
        .exits(0)
        .prints("16 cases passing, and 2 skipped");
    let outcome = desk
        .dance(&["test", "my cases"])
        .exits(0)
        .prints("16 passed, 2 skipped");
    outcome.prints(
        "hide_post (with this input, rejected by validation: only the moderator hides a post)",
    );

    let before = desk.read("my cases/tests/first.yaml");
    assert!(
        before.contains("input: $made.hash\n        writes: [delete, delete_link]"),
        "{before}"
    );
    desk.dance(&["new", "--happ", "forum", "my cases"])
        .exits(2)
        .complains("already exists");
    assert_eq!(desk.read("my cases/tests/first.yaml"), before);
}

#[test]
fn a_first_case_that_panics_is_not_skipped() {
    let desk = Desk::with_workshop("", "");
    desk.dance(&["new", "--happ", "happ.yaml", "first"])
        .exits(0)
        .prints("failing for a fault in a zome");
    desk.dance(&["test", "first", "-k", "crash"])
        .exits(1)
        .prints("trap: crash panics");
}

#[test]
fn a_happ_may_be_given_as_the_path() {
    let desk = Desk::with_forum();
    desk.dance(&["describe", "forum"])
        .exits(0)
        .prints("integrity zome forum_integrity");
    desk.dance(&["describe", "forum", "Post"])
        .exits(2)
        .complains("this is a hApp");
}

#[test]
fn a_crate_made_in_a_project_is_for_its_happ_and_leaves_its_workspace_alone() {
    let desk = Desk::with_forum();
    let new = |folder| {
        Outcome::of(
            desk.command(&["new", "--rust", folder])
                .current_dir(desk.path("forum")),
        )
    };
    new("cases").exits(0).prints("Next: cd cases && cargo test");
    let manifest = desk.read("forum/cases/Cargo.toml");
    assert!(
        manifest.contains("[workspace]") && manifest.contains(r#"features = ["happ"]"#),
        "{manifest}"
    );
    let test = desk.read("forum/cases/tests/first.rs");
    assert!(test.contains(r#"App::open("../dance.yaml")"#), "{test}");
    // Only with the project's properties is alice the moderator.
    assert!(
        !desk
            .read("forum/cases/tests/first.yaml")
            .contains("only the moderator")
    );
    assert!(
        test.contains(r#"alice.call("list_my_messages", ()).writes(&[]).returns("#),
        "{test}"
    );

    desk.write("forum/taken/Cargo.toml", "mine");
    new("taken")
        .exits(2)
        .complains("Cargo.toml already exists; nothing was written");
    assert!(!desk.path("forum/taken/tests").exists());
}
