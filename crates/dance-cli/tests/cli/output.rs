use serde_json::json;

use crate::support::{AWKWARD, Desk, Outcome, failing, passing};

#[test]
fn colour_is_for_those_who_want_it() {
    let desk = Desk::with_package();
    let has_colour = |variables: &[(&str, &str)]| {
        let mut command = desk.command(&["check", "x"]);
        let outcome = Outcome::of(command.envs(variables.iter().copied())).exits(0);
        assert_eq!(outcome.stderr, "", "progress is for terminals");
        outcome.stdout.contains('\x1b')
    };
    assert!(!has_colour(&[]));
    assert!(has_colour(&[("CLICOLOR_FORCE", "1")]));
    assert!(!has_colour(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn escape_codes_in_names_keys_and_paths_stay_text_on_a_terminal() {
    let desk = Desk::with_cases(json!([failing(AWKWARD, AWKWARD)]));
    let folder = "x\u{1b}[35m";
    std::fs::rename(desk.path("x"), desk.path(folder)).unwrap();
    desk.write(&format!("{folder}/tests/\u{1b}[35m.txt"), "a stray");
    let broken = json!({ "holons": [{ "key": "\u{1b}[35m", "type": "\u{1b}[35m\u{1}" }] });
    desk.write("broken.json", broken.to_string());

    for (paths, code) in [([folder, "broken.json"], 1), ([folder, "\u{1b}[35m"], 2)] {
        let mut command = desk.command(&["check"]);
        let outcome = Outcome::of(command.args(paths).env("CLICOLOR_FORCE", "1")).exits(code);
        let all = outcome.stdout + &outcome.stderr;
        assert!(all.contains("\\u{1b}[35m"), "{all}");
        assert!(
            !all.contains("\u{1b}[35m") && !all.contains(['\u{1}', '\u{202e}']),
            "{all:?}"
        );
    }
}

#[test]
fn a_closed_pipe_changes_neither_the_exit_code_nor_the_reports() {
    for (case, code) in [(passing("one"), 0), (failing("one", "Note"), 1)] {
        let desk = Desk::with_cases(json!([case]));
        for extra in [&[][..], &["--json", "-"], &["--watch"]] {
            let (reader, writer) = std::io::pipe().unwrap();
            drop(reader);
            let mut command = desk.command(&["test", "x", "--junit", "r.xml"]);
            let outcome = Outcome::of(command.args(extra).stdout(writer)).exits(code);
            assert_eq!(outcome.stderr, "");
            std::fs::remove_file(desk.path("r.xml")).unwrap();
        }
    }
}
