//! `dance new --rust`: a crate for cases in Rust, with a first test.
//!
//! It is a workspace of its own. In the hApp's, Holochain's dependencies could move the versions in
//! `Cargo.lock`, and so change the integrity zomes and the DNA's hash.

use happ_release::Release;
use toml::{Table, Value};

use super::files::NewFiles;
use crate::launcher::Source;

const PROFILE: &str = include_str!("profile.toml");
/// The versions that we test with. Cargo drops those that the crate does not need.
const LOCK: &str = include_str!("../../../../../Cargo.lock");
const MANIFEST: &str = "Cargo.toml";
const TEST: &str = "tests/first.rs";
/// The files that are written.
pub const NAMES: [&str; 4] = [MANIFEST, TEST, "Cargo.lock", ".gitignore"];

const HOLON_TEST: &str = r#"use dance_test::prelude::*;

#[test]
fn a_holon_is_saved() {
    let case = Dance::plan("a holon is saved", |d| {
        let notes = d.stage("Notes").with("Title", "Notes on the Engine");
        d.commit();
        d.expect(&notes).has("Title", "Notes on the Engine");
    });
    // DANCE_LANE says whether it plays in memory or on a conductor.
    play_dance_test_case(case, &Bootstrap::from_env()).assert_passed();
}
"#;

pub fn for_holons(source: &Source) -> NewFiles {
    files(manifest(source, None), HOLON_TEST.to_owned())
}

/// `settings` is the path of `dance.yaml` from the crate, and `call` a statement in which `alice` calls a function.
#[cfg(feature = "happ")]
pub fn for_a_happ(
    source: &Source,
    release: Release,
    settings: &str,
    call: Option<&str>,
) -> NewFiles {
    let mut test = r#"use dance_test::happ::{App, Suite};

fn app() -> App {
    App::open("dance.yaml").unwrap()
}

#[test]
fn the_case_files_pass() {
    Suite::new(app()).case_files("tests").run().assert_passed();
}
"#
    .replace("\"dance.yaml\"", &format!("{settings:?}"));
    if let Some(call) = call {
        test = test.replacen("App, Suite", "App, Case, Suite", 1);
        test += &format!(
            r#"
#[test]
fn a_first_call_does_what_it_did() {{
    let case = Case::new("a first call").steps(|d| {{
        let alice = d.agent("alice");
        {call}
    }});
    app().play(case).assert_passed();
}}
"#
        );
    }
    files(manifest(source, Some(release)), test)
}

fn files(manifest: String, test: String) -> NewFiles {
    NAMES
        .map(str::to_owned)
        .into_iter()
        .zip([manifest, test, LOCK.to_owned(), "/target\n".to_owned()])
        .collect()
}

/// `release` is that of the hApp, if the cases are on one.
fn manifest(source: &Source, release: Option<Release>) -> String {
    let line = |name: &str, table: Table| format!("{name} = {}\n", Value::Table(table));
    let (mut library, mut pins) = (source.dependency("crates/dance-test"), String::new());
    if let Some(release) = release {
        library.insert("default-features".to_owned(), false.into());
        library.insert("features".to_owned(), vec!["happ"].into());
        let folder = format!("{}/pins", release.folder());
        pins.extend(
            release
                .pins()
                .map(|it| line(&it, source.dependency(&folder))),
        );
    }
    let library = line("dance-test", library);
    let patch = line("portmapper", source.dependency("crates/inert-portmapper"));
    format!(
        r#"[package]
name = "dance-cases"
edition = "2024"
publish = false

# A workspace of its own, so that these dependencies never change the versions that zomes are built with.
[workspace]

[dev-dependencies]
{library}{pins}serde = {{ version = "1", features = ["derive"] }}
serde_json = "1"

# Holochain's own port mapper would call your router whenever a conductor starts.
[patch.crates-io]
{patch}
# A conductor spends its time in the crates that are optimised here.
{PROFILE}"#
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_profile_is_the_one_that_we_test_with_and_that_the_manual_gives() {
        let packages = PROFILE.split_once("\n\n").unwrap().1;
        assert!(include_str!("../../../../../Cargo.toml").contains(packages));
        assert!(include_str!("../../../../../docs/installing.md").contains(PROFILE));
    }

    #[test]
    fn all_comes_from_one_commit_and_an_older_release_is_pinned() {
        let url = "https://a.example/\"dance\"";
        let source = Source::Git {
            url: url.into(),
            commit: "0123".into(),
        };
        let read =
            |release| toml::from_str::<Table>(&manifest(&source, Release::named(release))).unwrap();
        let (old, main) = (read("0.7.0"), read("0.7.1"));
        let needed = &old["dev-dependencies"];
        for it in [
            &needed["dance-test"],
            &needed["holochain-0-7-0"],
            &old["patch"]["crates-io"]["portmapper"],
        ] {
            assert_eq!(
                (it["git"].as_str(), it["rev"].as_str()),
                (Some(url), Some("0123"))
            );
        }
        assert_eq!(
            main["dev-dependencies"].as_table().unwrap().len() + 1,
            needed.as_table().unwrap().len()
        );
    }
}
