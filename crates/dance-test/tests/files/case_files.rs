use dance_source::Diagnostic;
use dance_test::SuiteReport;
use dance_test::prelude::*;
use holon_cases::case_file::CaseFile;

use crate::{example, folder};

fn play(text: &str) -> SuiteReport {
    let files = folder(&[("a.yaml", text)]);
    Suite::new(Bootstrap::in_memory())
        .case_files(files.path())
        .run()
}

fn errors(text: &str) -> Vec<Diagnostic> {
    let files = folder(&[("a.yaml", text)]);
    let error = CaseFile::read(files.path().join("a.yaml")).expect_err(text);
    error.diagnostics().to_vec()
}

/// A file whose steps start on line 5, with their dashes in column 5.
fn with_steps(steps: &str) -> String {
    let steps: String = steps.lines().map(|line| format!("    {line}\n")).collect();
    format!("version: 1\ncases:\n  - name: it\n    steps:\n{steps}")
}

#[test]
fn the_sample_of_version_1_opens_and_plays() {
    fn count_holons(step: &StepContext) -> Result<(), Box<Failure>> {
        assert_eq!(step.payload::<serde_json::Value>()?["count"], 1);
        assert_eq!(step.holon(0)?.key()?, Some("007".into()));
        Ok(())
    }
    let bootstrap = Bootstrap::in_memory().with_package("tests/files/recipes-of-version-1");
    let report = Suite::new(bootstrap.with_step("count holons", count_holons))
        .case_files("tests/files/version-1")
        .run();
    let totals = "5 passed, 0 failed, 1 skipped, 1 not run for want of a conductor";
    assert_eq!(report.summary(), totals, "{report}");
    assert_eq!(report.reports()[2].name(), "sample: links [many]");
}

#[test]
fn a_failure_names_its_line_however_the_file_was_saved() {
    let steps = "- stage: 書\n  with: {Título: Война, N: 1}\n- commit\n- expect: '#書'\n  has: {Título: Война, N: 2}";
    let clean = with_steps(steps);
    let saved = [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace('\n', "\r"),
        clean.replace(": ", ":\t"),
        format!("{clean}---\n"),
        clean.trim_end().to_owned(),
    ];
    for text in saved {
        let report = play(&text);
        let failure = report.reports()[0].failure().unwrap();
        let origin = failure
            .origin
            .as_ref()
            .unwrap_or_else(|| panic!("{report}"));
        assert_eq!((origin.line, origin.column), (9, 28), "{report}");
        assert_eq!(failure.differences[0].found, "1");
    }
}

#[test]
fn keys_are_text_as_written_and_anchors_repeat_a_value() {
    let steps = "- stage: 007\n  with: &all {A: '1.0', B: 1815-12-10, C: $5}\n- stage: no\n- stage: 1.0\n- commit\n\
        - expect: {key: '007'}\n  has: *all\n- expect: '#no'\n  has: {Key: 'no'}\n- expect: 1.0\n  has: {Key: '1.0'}";
    play(&with_steps(steps)).assert_passed();
}

#[test]
fn a_slip_gets_one_error_at_its_place() {
    #[rustfmt::skip]
    let slips = [
        ("- comit", (5, 7), "did you mean `commit`"),
        ("- stgae: A\n- delete: A", (5, 7), "did you mean `stage`"),
        ("- stage: A\n  wiht: {N: 1}", (6, 7), "did you mean `with`"),
        ("- stage: A\n- with: {N: 1}", (6, 7), "take its `-` away"),
        ("- stage: A\n  delete: A", (6, 7), "two steps"),
        ("- stage: A\n  with: {N: 1, N: 2}", (6, 20), "appears twice"),
        ("- stage: A\n  with: {ab:  1, Ab: 2}", (6, 22), "second spelling"),
        ("- stage: A\n  with: {N:1}", (6, 14), "a space must follow"),
        ("- stage: A\n  with: {N: no}", (6, 17), "text or a boolean"),
        ("- stage: A\n  with: {N: 007}", (6, 17), "text or a number"),
        ("- stage: A\n  with: {N: 1_000}", (6, 17), "text or a number"),
        ("- stage: A\n  with: {N: 1.0}", (6, 17), "is a float"),
        ("- stage: A\n  with: {N: 9223372036854775808}", (6, 17), "64 bits"),
        ("- stage: A\n  with: {N: {bytes: abc}}", (6, 25), "hexadecimal"),
        ("- stage: A\n  with: {N: $n}", (6, 17), "has no rows"),
        ("- stage: A\n  with: {<<: {N: 1}}", (6, 14), "merging"),
        ("- stage: !!str A", (5, 14), "tags"),
        ("- stage: #1", (5, 7), "starts a comment"),
        ("- stage: A\n  with: {N: a, b}", (6, 20), "holds a comma"),
        ("- stage: Zoë\n- delete: Zoe\u{308}", (6, 15), "did you mean `Zoë`"),
        ("- stage: A\n- expect: A\n  listed: true\n  includes: {R: []}", (8, 18), "states nothing"),
        ("- begin\nskip: true", (6, 11), "no reason to skip"),
        ("- stage: Emma\n- delete: Ema", (6, 15), "did you mean `Emma`"),
        ("- stage: A\n- stage: A", (6, 14), "already has a holon"),
        ("- stage: A\n- expect: A", (6, 7), "states nothing"),
        ("- stage: A\n- expect: A\n  has: {}", (6, 7), "states nothing"),
        ("- stage: A\n- expect: A\n  gone: false", (7, 13), "only be `true`"),
        ("- commit:\n  fails_with: HolonNotFund", (6, 19), "did you mean `HolonNotFound`"),
        ("- commit: Rejected", (5, 15), "must state its findings"),
        ("- begin: now", (5, 14), "takes no value"),
        ("- load: absent.json", (5, 13), "no such file"),
        ("- act_as: bob", (5, 15), "no agents"),
        ("- call: f", (5, 7), "`zome` is missing"),
        ("- stage: A\0", (5, 15), "NUL"),
    ];
    let wrong: Vec<_> = slips.into_iter().filter_map(|(steps, (line, column), cause)| {
        let found = errors(&with_steps(steps));
        let is_right = matches!(&found[..], [it] if (it.line, it.column) == (Some(line), Some(column))
            && it.excerpt.is_some() && it.to_string().contains(cause));
        let found: Vec<_> = found.iter().map(Diagnostic::to_string).collect();
        (!is_right).then(|| format!("{steps}\n{}", found.join("\n")))
    }).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn a_fault_of_the_whole_file_names_its_cause() {
    let good = with_steps("- begin");
    let bomb: String = (1..40)
        .map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1))
        .collect();
    let rows: String = (0..1000).map(|n| format!("r{n}: {{}}, ")).collect();
    let many_rows = format!(
        "version: 1\ncases: {{name: a, rows: {{{rows}}}, steps: {{stage: {}}}}}",
        "a".repeat(1 << 20)
    );
    let faults = [
        (String::new(), "is empty"),
        (good.replace("version: 1\n", ""), "`version` is missing"),
        (
            good.replace("version: 1", "version: 2\nnovel: 1"),
            "version 2 is not known",
        ),
        (good.replace("    ", "\t"), "indent with spaces"),
        (format!("{good}---\n{good}"), "second YAML document"),
        (
            format!("{good}  - {{name: it, steps: begin}}"),
            "another case is called",
        ),
        (format!("{good}    deadline: 5"), "with its unit"),
        (format!("{good}    rows: {{}}"), "no rows"),
        (
            format!("{good}    rows: {{a: {{n: 1}}}}"),
            "nothing uses the column",
        ),
        (
            good.replace("version: ", "version:\u{a0}"),
            "no-break space",
        ),
        (
            with_steps("- stage: A\n  with: {N: No #4}\n- commit"),
            "starts a comment",
        ),
        (with_steps("  []"), "no steps"),
        ("version: 1\ncases: []".to_owned(), "no cases"),
        (format!("a0: &a0 x\n{bomb}"), "limit of 2000000 values"),
        (many_rows, "limit of 2000000 values"),
        ("a: &a [*a]".to_owned(), "inside its anchor"),
        ("- ".repeat(100_000), "limit of 64 levels"),
    ];
    for (text, cause) in faults {
        let found = errors(&text);
        assert!(
            matches!(&found[..], [it] if it.to_string().contains(cause)),
            "{cause}: {found:?}"
        );
    }
}

#[test]
fn all_errors_come_at_once_and_those_of_the_set_up_once() {
    let text = "version: 1\nsetup: [begn]\ncases:\n- {name: a, steps: [comit]}\n- {nmae: b, steps: [{delete: X}]}";
    let lines: Vec<_> = errors(text).iter().filter_map(|it| it.line).collect();
    assert_eq!(lines, [2, 4, 5, 5]);
}

#[test]
fn a_row_that_cannot_be_planned_fails_alone_at_its_line() {
    let steps = "- stage: A\n- commit: $status\n  fails_with: $error\n\
        rows: {odd: {status: Incomplete, error: Misc}, plain: {status: Complete, error: null}}";
    let report = play(&with_steps(steps));
    assert_eq!(report.summary(), "1 passed, 1 failed", "{report}");
    let origin = report.reports()[0].failure().unwrap().origin.clone();
    assert_eq!(origin.unwrap().line, 6);
    assert_eq!(errors(&with_steps(steps))[0].line, Some(6));
}

#[test]
fn a_file_gives_its_cases_in_order_one_for_each_row() {
    let text = with_steps("- expect_count: $n\nrows: {right: {n: 1}, wrong: {n: 2}}");
    let files = folder(&[("a.yaml", &text)]);
    let cases = CaseFile::read(files.path().join("a.yaml"))
        .unwrap()
        .into_cases();
    let play = |case| play_dance_test_case(case, &Bootstrap::in_memory()).verdict();
    assert_eq!(
        Vec::from_iter(cases.into_iter().map(play)),
        [Verdict::Passed, Verdict::Failed]
    );
}

#[test]
fn a_row_is_skipped_only_for_a_reason() {
    let steps =
        "- expect_count: 1\nskip: $why\nrows: {a: {why: false}, b: {why: null}, c: {why: later}}";
    assert_eq!(
        play(&with_steps(steps)).summary(),
        "2 passed, 0 failed, 1 skipped"
    );
}

#[test]
fn a_flood_of_misspellings_is_counted_and_only_the_first_are_compared_with_every_name() {
    let stages = (0..2000).map(|n| format!("- stage: Holon{n}\n"));
    let slips = (0..1200).map(|n| format!("- delete: Hloon{n}\n"));
    let found = errors(&with_steps(
        String::from_iter(stages.chain(slips)).trim_end(),
    ));
    assert_eq!(found[0].suggestion.as_deref(), Some("Holon0"));
    assert_eq!(found.iter().flat_map(|it| &it.suggestion).count(), 50);
    assert_eq!((found.len(), found[1000].unlisted), (1001, Some(200)));
}

#[test]
fn a_step_of_a_set_up_file_has_that_files_lines_and_folder() {
    let setup = "version: 1\nsetup:\n- load: ada.json\n- expect_count: 7";
    let files = folder(&[
        ("shared/setup.yaml", setup),
        (
            "shared/ada.json",
            r#"{"holons": [{"key": "Ada", "type": "Ingredient.HolonType"}]}"#,
        ),
        (
            "a.yaml",
            &(with_steps("- begin") + "setup_from: shared/setup.yaml"),
        ),
    ]);
    let mut cases = CaseFile::read(files.path().join("a.yaml"))
        .unwrap()
        .into_cases();
    let bootstrap = Bootstrap::in_memory().with_package(example("recipes"));
    let report = play_dance_test_case(cases.remove(0), &bootstrap);
    let origin = report.failure().unwrap().origin.clone().unwrap();
    assert!(origin.file.ends_with("setup.yaml"), "{report}");
    assert_eq!(origin.line, 4);
}
