//! Cargo builds the forum, and its lines are counted.

use std::path::Path;

use serde_json::Value;

use crate::support::Desk;

const POSTS: &str = "dnas/forum/zomes/coordinator/forum/src/posts.rs";

/// Its target folder lasts, so that the zomes' dependencies are built once.
fn project() -> Desk {
    let (desk, target) = (
        Desk::empty(),
        Path::new(env!("CARGO_TARGET_TMPDIR")).join("forum-target"),
    );
    test_happs::lay_out_forum(&desk.path("")).unwrap();
    std::fs::remove_dir_all(desk.path("target")).unwrap();
    std::fs::create_dir_all(&target).unwrap();
    std::os::unix::fs::symlink(target, desk.path("target")).unwrap();
    desk
}

/// The words of each refusal that was never reached, and the missed lines of the posts' file.
fn gaps(desk: &Desk) -> (Vec<String>, Vec<usize>) {
    let run: Value = serde_json::from_str(&desk.read("r.json")).unwrap();
    let lines = &run["packages"][0]["happ"]["coverage"]["lines"];
    let refusals = lines["refusals"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["reached"] == false);
    let posts = lines["files"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["path"] == POSTS)
        .unwrap();
    (
        refusals
            .map(|it| it["words"].as_str().unwrap().to_owned())
            .collect(),
        serde_json::from_value(posts["missed"].clone()).unwrap(),
    )
}

/// One test, since all of it needs the one target folder.
#[test]
fn the_sources_are_built_and_what_no_case_reaches_is_named() {
    let desk = project();
    let reports = [
        "test", "--json", "r.json", "--lcov", "r.info", "--html", "r.html",
    ];
    desk.dance(&[&reports[..], &["--fail-under", "80"]].concat())
        .exits(0)
        .prints("30 passed")
        .prints("refusals in validation:");
    let (refusals, missed) = gaps(&desk);
    assert!(
        refusals.contains(&"only a post is edited".to_owned()),
        "{refusals:?}"
    );
    assert_eq!(missed, [0; 0]);

    let cases = desk.read("tests/replies.yaml");
    desk.write(
        "tests/replies.yaml",
        cases.split_once("  - name: only the moderator").unwrap().0,
    );
    let outcome = desk
        .dance(&[&reports[..], &["--fail-under", "99"]].concat())
        .exits(1);
    outcome
        .prints("29 passed")
        .prints("--fail-under wants 99%")
        .prints("links.rs:54  only the moderator hides a post");
    let (mut fewer, missed) = gaps(&desk);
    fewer.retain(|it| !refusals.contains(it));
    assert_eq!(fewer, ["only the moderator hides a post"]);
    let hides = 1 + desk
        .read(POSTS)
        .lines()
        .position(|it| it.starts_with("fn hide_post"))
        .unwrap();
    assert_eq!(missed, [hides, hides + 1, hides + 2]);
    let lcov = desk.read("r.info");
    let record = lcov.split("SF:").find(|it| it.contains(POSTS)).unwrap();
    assert!(
        record.contains(&format!("DA:{hides},0")) && record.contains("DA:17,1"),
        "{record}"
    );
    assert!(
        desk.read("r.html")
            .contains("<li class=\"missed\">fn hide_post")
    );

    let explored = desk.dance(&[
        "explore",
        "--cases",
        "2",
        "--only",
        "create_post",
        "--coverage",
    ]);
    explored
        .exits(0)
        .prints("refusals in validation:")
        .prints(POSTS);

    // What only the project's own build has must not pass for want of it in the build for lines.
    let (posts, settings) = (desk.read(POSTS), desk.read("dance.yaml"));
    desk.edit(
        POSTS,
        "let hidden =",
        "assert!(option_env!(\"CLOSED\").is_none()); let hidden =",
    );
    let build =
        "build: CLOSED=1 cargo build --release --target wasm32-unknown-unknown --target-dir target";
    desk.write("dance.yaml", settings.clone() + build);
    desk.dance(&["test", "--coverage", "-k", "saved, listed"])
        .exits(1)
        .prints("list_posts panics");
    desk.dance(&[
        "explore",
        "--cases",
        "4",
        "--only",
        "list_posts",
        "--fail-under",
        "1",
    ])
    .exits(1)
    .prints("finding: trap in list_posts");
    desk.write(POSTS, posts);
    desk.write("dance.yaml", settings);

    let line = desk.edit(
        POSTS,
        "links_from(all_posts()?, LinkTypes::AllPosts)",
        "links_from(all_posts()?, LinkTypes::PostUpdates)",
    );
    let outcome = desk.dance(&["test", "-k", "saved, listed"]).exits(1);
    outcome
        .prints(&format!(
            "get_links(\"all_posts\", PostUpdates) -> 0  ({POSTS}:{line})"
        ))
        .prints("that base has 1 AllPosts link");

    desk.edit(POSTS, "PostUpdates)", "NoSuchType)");
    desk.dance(&["test"])
        .exits(2)
        .complains("NoSuchType")
        .complains("the zomes were not built");
}

#[test]
fn zomes_without_lines_give_functions_and_say_how_to_get_lines() {
    let desk = Desk::with_workshop("", "{name: a, steps: [{call: add, input: write after}]}");
    let outcome = desk
        .dance(&["test", "--coverage", "--json", "r.json"])
        .exits(0);
    outcome
        .prints("only functions are counted in rules")
        .prints("`debug = true`");
    let run: Value = serde_json::from_str(&desk.read("r.json")).unwrap();
    // One of them is written by `post_commit`.
    assert_eq!(
        run["packages"][0]["happ"]["coverage"]["types"][0]["created"], 2,
        "{run:#}"
    );

    for flags in [["--fail-under", "0"], ["--lcov", "r.info"]] {
        desk.dance(&[&["test"][..], &flags].concat())
            .exits(2)
            .complains("need lines");
    }
    assert!(!desk.path("r.info").exists());
}
