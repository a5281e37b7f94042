//! `sweet-stage` beneath a project's own async harness, and the checks of the page that shows it.

mod client;
mod example;

use std::process::{Command, Stdio};

#[test]
fn the_page_shows_the_example_as_it_is() {
    let page = include_str!("../../../../docs/own-harness.md");
    let blocks = page.split("```rust\n").skip(1);
    let blocks = Vec::from_iter(blocks.map(|rest| rest.split_once("```").unwrap().0));
    let (transport, rest) = blocks.split_first().unwrap();
    assert!(include_str!("client.rs").contains(transport), "{transport}");

    let (_, example) = include_str!("example.rs").split_once(";\n\n").unwrap();
    assert_eq!(rest.join("\n"), example);
}

/// Starts each test in a process of its own, as nextest does.
#[test]
fn processes_that_start_together_provision_once() {
    let cache = tempfile::tempdir().unwrap();
    let start = |test| {
        Command::new(std::env::current_exe().unwrap())
            .args([test, "--nocapture"])
            .env("DANCE_CACHE_DIR", cache.path())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap()
    };
    let tests = ["case_1", "case_2", "the_welcome_can_be_removed"];
    let outputs = tests.map(start).map(|it| it.wait_with_output().unwrap());
    let printed = String::from_utf8(outputs.map(|it| it.stdout).concat()).unwrap();
    assert_eq!(printed.matches("ok. 1 passed").count(), 3, "{printed}");
    assert_eq!(printed.matches("provisioning the notes").count(), 1);
}
