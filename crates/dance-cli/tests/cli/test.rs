use std::process::Command;

use serde_json::json;

use crate::support::{AWKWARD, CASES, Desk, Outcome, Running, SCHEMA, failing, passing};

#[test]
fn a_filter_chooses_cases_and_must_match_one() {
    let desk = Desk::with_cases(json!([passing("one"), failing("one more", "Note")]));
    desk.dance(&["test", "x", "-k", "one"])
        .exits(1)
        .prints("2 cases");
    desk.dance(&["test", "x", "-k", "more"])
        .exits(1)
        .prints("1 case: 1 failed");
    desk.dance(&["test", "x", "--exact", "-k", "books: one"])
        .exits(0)
        .prints("1 case: 1 passed");
    desk.dance(&["test", "x", "-k", "two"])
        .exits(1)
        .prints("no case's name matches \"two\"");
}

#[test]
fn a_shell_can_run_each_rerun_command_as_printed() {
    let names = ["it's $HOME `id`", "it's $HOME `id` again", AWKWARD];
    let desk = Desk::with_cases(json!(names.map(|name| failing(name, "Note"))));
    std::fs::rename(desk.path("x"), desk.path("-my package")).unwrap();
    let stdout = desk.dance(&["check", "--", "-my package"]).exits(1).stdout;
    let commands: Vec<_> = stdout
        .lines()
        .filter_map(|it| it.strip_prefix("   rerun: "))
        .collect();
    assert_eq!(commands.len(), names.len());

    let program = crate::support::program();
    let programs = program.parent().unwrap();
    for command in commands {
        let mut shell = Command::new("bash");
        shell
            .args(["-c", &format!("PATH=$0; {command}")])
            .arg(programs);
        let again = Outcome::of(shell.current_dir(desk.path("")));
        again.exits(1).prints("1 case: 1 failed").prints(command);
    }
}

#[test]
fn a_watch_runs_again_after_each_edit_and_outlives_a_broken_file() {
    let desk = Desk::with_package();
    let watch = Running::start(&mut desk.command(&["test", "x", "--watch", "--html", "x/r.html"]));
    let next_summary = || {
        let mut lines = std::iter::from_fn(|| watch.line());
        lines
            .find(|it| it.starts_with("ok: ") || it.starts_with("FAILED: "))
            .unwrap()
    };
    assert!(next_summary().starts_with("ok: "));

    desk.edit(CASES, "AuthorOf: [Notes]", "AuthorOf: []");
    assert!(next_summary().contains("1 failed"));

    desk.edit(SCHEMA, "\"holons\": [", "\"holons\": [,");
    assert!(next_summary().contains("0 of 1 package loaded"));

    desk.edit(SCHEMA, "\"holons\": [,", "\"holons\": [");
    assert!(next_summary().contains("1 failed"));

    std::fs::remove_file(desk.path(CASES)).unwrap();
    assert!(next_summary().contains("no cases"));
}
