//! Verdicts come as they are known, and a signal ends the run in order.

use std::process::Command;

use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{Desk, Running};

#[rstest]
#[case("-INT", 130)]
#[case("-TERM", 143)]
fn a_signal_leaves_the_verdicts_so_far_the_reports_and_nothing_else(
    #[case] signal: &str,
    #[case] code: i32,
) {
    let case = |name: &str, function| json!({"name": name, "deadline": "10m", "steps": [{"call": function}]});
    let mut cases = vec![case("quick", "whoami")];
    cases.extend((0..70).map(|it| case(&format!("endless {it}"), "spin")));
    let desk = Desk::with_sampler(cases.into());
    desk.write("tmp/own", "");
    let mut command = desk.command(&["test", "--happ", "sampler", "--json", "r.json"]);
    let mut run = Running::start(command.env("TMPDIR", desk.path("tmp")));
    std::iter::from_fn(|| run.line())
        .find(|it| it.contains("ok      a: quick"))
        .unwrap();

    assert!(
        Command::new("kill")
            .args([signal, &run.child.id().to_string()])
            .status()
            .unwrap()
            .success()
    );
    let rest = Vec::from_iter(std::iter::from_fn(|| run.line())).join("\n");
    assert_eq!(run.child.wait().unwrap().code(), Some(code), "{rest}");
    assert!(
        rest.contains("a: endless 69") && rest.contains("so 70 cases did not run to the end"),
        "{rest}"
    );
    let report: Value = serde_json::from_str(&desk.read("r.json")).unwrap();
    let verdicts = [0, 1].map(|it| &report["packages"][0]["cases"][it]["verdict"]);
    assert_eq!(
        json!([report["passed"], verdicts]),
        json!([false, ["passed", "skipped"]])
    );
    assert_eq!(std::fs::read_dir(desk.path("tmp")).unwrap().count(), 1);
}
