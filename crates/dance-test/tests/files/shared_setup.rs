//! Set-up files, which case files name in `setup_from`.

use dance_source::Diagnostic;
use dance_test::SuiteReport;
use dance_test::prelude::*;
use holon_cases::case_file::CaseFile;
use tempfile::TempDir;

use crate::folder;

const ADA: &str = "version: 1\nsetup:\n- stage: Ada\n";

/// A file that takes its set-up from `files`, on line 2, and expects this many holons to be saved.
fn user(files: &str, saved: usize) -> String {
    let count = saved + 1;
    format!(
        "version: 1\nsetup_from: {files}\ncases:\n- name: it\n  steps:\n  - commit\n  - expect_count: {count}\n"
    )
}

fn play(root: &TempDir) -> SuiteReport {
    let suite = Suite::new(Bootstrap::in_memory());
    suite.case_files(root.path()).run()
}

fn errors(root: &TempDir, file: &str) -> Vec<Diagnostic> {
    let error = CaseFile::read(root.path().join(file)).unwrap_err();
    error.diagnostics().to_vec()
}

#[track_caller]
fn assert_one_error(files: &[(&str, &str)], (file, line): (&str, usize), cause: &str) {
    let root = folder(files);
    let errors = errors(&root, "a.yaml");
    let [error] = errors.as_slice() else {
        panic!("{errors:#?}");
    };
    assert_eq!(error.file.as_deref(), root.path().join(file).to_str());
    assert_eq!(error.line, Some(line), "{error}");
    assert!(error.message.contains(cause), "{error}");
}

#[test]
fn files_are_played_in_order_and_once_before_the_own_set_up() {
    let then = |key| format!("version: 1\nsetup_from: ada.yaml\nsetup: {{stage: {key}}}");
    let case = user("[../shared/bo.yaml, ../shared/cy.yaml]", 4) + "setup: {stage: Di}";
    let report = play(&folder(&[
        ("shared/ada.yaml", ADA),
        ("shared/bo.yaml", &then("Bo")),
        ("shared/cy.yaml", &then("Cy")),
        ("cases/a.yaml", &case),
    ]));
    report.assert_passed();
    let [case] = report.reports() else {
        panic!("{report}");
    };
    let steps = case.steps().iter().map(|it| &it.description);
    let staged = steps.filter_map(|it| it.strip_prefix("stage "));
    assert_eq!(Vec::from_iter(staged), ["Ada", "Bo", "Cy", "Di"]);
}

#[test]
fn a_row_fills_the_steps_of_a_set_up_file() {
    let shared = "version: 1\nsetup:\n- {stage: Ada, with: $has}\n- commit";
    let case = "version: 1\nsetup_from: s.yaml\ncases:\n  name: it\n  \
        rows: {right: {has: {Age: 36}}, wrong: {has: {Age: 37}}}\n  \
        steps: {expect: Ada, has: {Age: 36}}";
    let report = play(&folder(&[("s.yaml", shared), ("a.yaml", case)]));
    let verdicts = report.reports().iter().map(|it| it.verdict());
    assert_eq!(Vec::from_iter(verdicts), [Verdict::Passed, Verdict::Failed]);

    let rowless = [("s.yaml", shared), ("a.yaml", &user("s.yaml", 1))];
    let first = &errors(&folder(&rowless), "a.yaml")[0];
    assert!(first.to_string().contains("s.yaml:3:22"), "{first}");
    assert!(first.message.contains("has no rows"), "{first}");
}

#[test]
fn a_wrong_setup_from_is_refused_at_its_line() {
    for (named, cause) in [
        ("lost.yaml", "lost.yaml: the set-up file cannot be read"),
        ("sub", "this is not a file"),
        ("[s.yaml, sub/../s.yaml]", "is named twice"),
        ("sub/b.yaml", "has cases, so it is no set-up file"),
        ("a.yaml", "has cases, so it is no set-up file"),
        ("''", "may not be blank"),
        ("", "found nothing"),
        ("{file: s.yaml}", "found a mapping"),
    ] {
        let (case, other) = (user(named, 1), user("../s.yaml", 1));
        let files = [("a.yaml", &*case), ("sub/b.yaml", &other), ("s.yaml", ADA)];
        assert_one_error(&files, ("a.yaml", 2), cause);
    }
}

#[test]
fn a_wrong_set_up_file_is_refused_at_its_own_line() {
    for (shared, line, cause) in [
        ("version: 1\nsetpu: commit", 2, "unknown field `setpu`"),
        ("setup: commit\nversion: 2", 2, "version 2 is not known"),
        ("setup: commit", 1, "`version` is missing"),
        ("version: 1\nsetup: []", 1, "has no steps"),
        ("version: 1\nsetup:", 1, "has no steps"),
        ("", 1, "the file is empty"),
        ("version: 1\n\nsetup_from: s.yaml", 3, "in a circle"),
        ("version: 1\n\nsetup_from: lost.yaml", 3, "cannot be read"),
    ] {
        let files = [("a.yaml", &*user("s.yaml", 0)), ("s.yaml", shared)];
        assert_one_error(&files, ("s.yaml", line), cause);
    }
}

#[test]
fn a_chain_of_files_may_be_long_but_not_endless() {
    let chain = |length: usize, last: &str| {
        let link = |it: usize| format!("version: 1\nsetup_from: {}.yaml", it + 1);
        let mut files = Vec::from_iter((1..length).map(|it| (format!("{it}.yaml"), link(it))));
        files.push((format!("{length}.yaml"), last.to_owned()));
        files.push(("a.yaml".to_owned(), user("1.yaml", 1)));
        files
    };
    fn borrowed(files: &[(String, String)]) -> Vec<(&str, &str)> {
        files.iter().map(|it| (&*it.0, &*it.1)).collect()
    }
    play(&folder(&borrowed(&chain(32, ADA)))).assert_passed();
    assert_one_error(&borrowed(&chain(33, ADA)), ("32.yaml", 2), "limit of 32");
    let circle = chain(3, "version: 1\nsetup_from: 2.yaml");
    assert_one_error(&borrowed(&circle), ("3.yaml", 2), "in a circle");
}

#[test]
fn a_broken_set_up_file_is_one_failure_however_many_use_it() {
    let (case, below) = (user("s.yaml", 1), user("../s.yaml", 1));
    let report = play(&folder(&[
        ("a.yaml", &case),
        ("b.yaml", &case),
        ("more/c.yaml", &below),
        ("s.yaml", "version: 1\nsetpu: commit"),
        ("z.yaml", &user("[]", 0)),
    ]));
    let verdicts = report.reports().iter().map(|it| (it.name(), it.verdict()));
    let expected = [("s", Verdict::Failed), ("z: it", Verdict::Passed)];
    assert_eq!(Vec::from_iter(verdicts), expected);
    let text = report.reports()[0].to_string();
    assert_eq!(text.matches("unknown field").count(), 1, "{text}");
    assert!(text.contains("a.yaml and 2 more files"), "{text}");
}

#[test]
fn a_set_up_file_that_is_named_alone_says_what_it_is() {
    let root = folder(&[("s.yaml", ADA)]);
    let cause = "this is a set-up file";
    assert!(errors(&root, "s.yaml")[0].message.contains(cause));
    let suite = Suite::new(Bootstrap::in_memory());
    let report = suite.case_files(root.path().join("s.yaml")).run();
    assert!(report.has_failures() && report.to_string().contains(cause));
}

#[test]
fn a_case_file_whose_cases_are_astray_is_no_set_up_file() {
    for (rest, cause) in [
        ("case: {name: it, steps: commit}", "unknown field `case`"),
        ("  cases: {name: it, steps: commit}", "`cases` is missing"),
    ] {
        let root = folder(&[
            ("a.yaml", &format!("{ADA}{rest}")),
            ("b.yaml", &user("[]", 0)),
        ]);
        let report = play(&root);
        assert!(report.has_failures(), "{report}");
        assert!(report.to_string().contains(cause), "{report}");
    }
}

/// The opening tag of the first test.
fn junit_tag(report: &SuiteReport) -> String {
    let mut xml = Vec::new();
    report.write_junit("all", &mut xml).unwrap();
    let xml = String::from_utf8(xml).unwrap();
    let tag = xml.lines().find(|it| it.contains("<testcase name=\"a: it"));
    tag.unwrap().to_owned()
}

#[test]
fn junit_has_the_line_of_a_step_that_fails_in_the_own_set_up() {
    let case = user("s.yaml", 1) + "setup:\n- expect_count: 9";
    let tag = junit_tag(&play(&folder(&[("a.yaml", &case), ("s.yaml", ADA)])));
    assert!(tag.contains(r#"a.yaml" line="9""#), "{tag}");
}

#[test]
fn junit_leads_to_a_set_up_file_only_for_a_step_that_fails_there() {
    let case = user("../shared/s.yaml", 1);
    let played = |shared: &str| {
        let root = folder(&[("cases/a.yaml", &case), ("shared/s.yaml", shared)]);
        let suite = Suite::new(Bootstrap::in_memory());
        let report = suite.case_files(root.path().join("cases")).run();
        // The excerpt is read from the file, which goes with the folder.
        (junit_tag(&report), report.to_string())
    };
    let (tag, _) = played(ADA);
    assert!(tag.contains(r#"a.yaml" line="6""#), "{tag}");

    let (tag, text) = played(&format!("{ADA}- expect_count: 9"));
    assert!(tag.contains(r#"s.yaml" line="4""#), "{tag}");
    assert!(!tag.contains("/../"), "{tag}");
    assert!(text.contains("4 | - expect_count: 9"), "{text}");
}

#[test]
fn an_unknown_step_has_its_line_in_the_set_up_file() {
    let shared = format!("{ADA}- comit");
    let files = [("a.yaml", &*user("s.yaml", 1)), ("s.yaml", &shared)];
    assert_one_error(&files, ("s.yaml", 4), "unknown step `comit`");
}

#[test]
fn a_set_up_file_loads_from_its_own_folder() {
    let root = folder(&[
        ("a.yaml", &user("shared/s.yaml", 0)),
        ("shared/s.yaml", "version: 1\nsetup:\n- load: data.json"),
        ("shared/data.json", r#"{"holons": []}"#),
    ]);
    let cases = CaseFile::read(root.path().join("a.yaml")).unwrap();
    assert_eq!(cases.into_cases().len(), 1);
}

#[test]
fn a_package_watches_its_set_up_files_and_warns_of_an_idle_one() {
    let schema = std::fs::read_to_string(crate::example("recipes").join("schema.json")).unwrap();
    let root = folder(&[
        ("p/schema.json", &schema),
        ("p/tests/a.yaml", &user("../../outside.yaml", 1)),
        ("p/tests/idle.yaml", ADA),
        ("outside.yaml", ADA),
    ]);
    let set = holon_schema::package::PackageSet::read(
        ["p", "p/tests/a.yaml"].map(|it| root.path().join(it)),
    );
    let watched = set.watched_paths();
    assert!(watched.contains(&root.path().join("outside.yaml")));
    let warnings = |index| {
        let package = set.check(index, &Bootstrap::in_memory());
        assert!(!package.has_errors());
        let said = package.diagnostics().iter();
        said.filter(|it| it.message.contains("no case file uses"))
            .count()
    };
    assert_eq!([warnings(0), warnings(1)], [1, 0]);
}
