//! What is legal but almost surely a slip: each warning fires, and its mended case is clean.

mod case_files;
mod fixtures;
mod outright;

use dance_engine::case_file::CaseFileError;
use dance_test::prelude::*;
use holon_cases::case_file::CaseFile;

use crate::support::honest;

/// The line of a case's first step.
const FIRST_LINE: u32 = 4;

/// Reads a case whose steps are one to a line, unless the line starts with `+`: that is a setting.
fn read(steps: &str) -> Result<Vec<DancesTestCase>, CaseFileError> {
    let line = |line: &str| match line.trim().strip_prefix('+') {
        Some(setting) => format!("  {setting}\n"),
        None => format!("  - {}\n", line.trim()),
    };
    let steps: String = steps.lines().map(line).collect();
    read_file(&format!(
        "version: 1\ncases:\n  steps:\n{steps}  name: it\n"
    ))
}

fn read_file(text: &str) -> Result<Vec<DancesTestCase>, CaseFileError> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.yaml");
    std::fs::write(&path, text).unwrap();
    CaseFile::read(path).map(CaseFile::into_cases)
}

#[track_caller]
fn play(steps: &str) -> CaseReport {
    let mut cases = read(steps).unwrap_or_else(|it| panic!("{steps}\n{it}"));
    play_dance_test_case(cases.remove(0), &honest())
}

/// The right and the wrong version of a text in which each choice is written `<right|wrong>`.
fn versions(text: &str) -> [String; 2] {
    [0, 1].map(|side| {
        let parts = text.split(['<', '>']).enumerate();
        let chosen = parts.map(|(at, part)| match at % 2 {
            0 => part,
            _ => part.split('|').nth(side).unwrap(),
        });
        chosen.collect()
    })
}

fn words(warning: &Failure) -> String {
    let lines = warning.message.iter().chain(&warning.hints);
    Vec::from_iter(lines.map(String::as_str)).join("\n")
}

#[track_caller]
fn assert_clean(report: &CaseReport) {
    report.assert_passed();
    assert_eq!(report.warnings(), [], "{report}");
}
