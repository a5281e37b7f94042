//! Every command and flag of that release's `dance`.

use crate::support::{Desk, Outcome, Running};

/// Holds the package `x`, and a Core Schema in `core`.
pub fn desk() -> Desk {
    let desk = Desk::with_package().in_the_older_format();
    for (name, text) in holons_happ::older_core_schema_files() {
        desk.write(&format!("core/{name}"), text);
    }
    desk
}

fn run(desk: &Desk, line: &str) -> Outcome {
    desk.dance(&line.split(' ').collect::<Vec<_>>())
}

#[test]
fn help_and_version() {
    let desk = Desk::empty();
    for line in [
        "-h",
        "--help",
        "help",
        "help new",
        "test -h",
        "-V",
        "--version",
    ] {
        run(&desk, line).exits(0).prints("dance");
    }
}

#[test]
fn check_and_test() {
    for command in ["check", "test"] {
        let desk = desk();
        let flags = "--core core --lane memory --strict --junit r.xml --json r.json --html r.html";
        run(&desk, &format!("{command} x {flags}"))
            .exits(0)
            .prints("2 passed");
        for report in ["r.xml", "r.json", "r.html"] {
            assert!(desk.read(report).contains("a book needs a title"));
        }
        run(&desk, &format!("{command} x --json -"))
            .exits(0)
            .prints("\"format\": 1");
    }
}

#[test]
fn chosen_cases() {
    let desk = desk();
    for flag in ["-k", "--filter"] {
        run(&desk, &format!("test x {flag} title"))
            .exits(0)
            .prints("1 passed");
        run(&desk, &format!("test x {flag} title --exact")).exits(1);
    }
}

#[test]
fn watching() {
    let desk = desk();
    for flag in ["-w", "--watch"] {
        let watch = Running::start(&mut desk.command(&["test", "x", flag]));
        assert!(std::iter::from_fn(|| watch.line()).any(|line| line.starts_with("ok: ")));
    }
}

#[test]
fn exploring() {
    let desk = desk();
    let flags = "--core core --cases 2 --seed 1 --steps 5 --threads 1 --failures kept";
    for lanes in ["--lane memory", "--lane conductor", "--differential"] {
        run(&desk, &format!("explore x {flags} {lanes}"))
            .exits(0)
            .prints("2 cases passed");
    }
}

#[test]
fn self_test() {
    run(&desk(), "self-test --core core --lane memory").exits(0);
}

/// `files` serves a package, with the other flags.
#[test]
fn serving_a_happ() {
    let desk = Desk::empty();
    desk.write("app.happ", "not a bundle");
    let line = "serve --happ app.happ --agents ann,bob --ignore-stdin";
    run(&desk, line).exits(2).complains("app.happ");
}
