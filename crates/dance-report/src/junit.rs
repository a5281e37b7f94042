//! JUnit XML: a suite for each package, whose first test is that its files load. That of a hApp
//! has such a test only if something is wrong with its files.

use std::collections::HashMap;
use std::io::{self, Write};
use std::time::Duration;

use dance_source::{plain, plain_lines};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite, XmlString};

use crate::stored::run::{Case, Package, Place, Run};
use crate::{StepStatus, Verdict, words};

/// Writes the run as JUnit XML.
pub fn write(run: &Run, out: &mut dyn Write) -> io::Result<()> {
    let mut suites = Vec::from_iter(run.packages.iter().map(|it| (line(&it.name), tests(it))));
    // Or a dashboard would show green for a run that failed.
    suites.extend(run.problem.as_ref().map(|problem| {
        let status = failure("failed", problem, problem);
        ("dance".into(), vec![test("a case passes", status, 0.0)])
    }));
    make_distinct(suites.iter_mut().map(|it| &mut it.0));
    let mut report = Report::new(format!("dance {}", run.command));
    for (name, mut tests) in suites {
        make_distinct(tests.iter_mut().map(|it| &mut it.name));
        tests
            .iter_mut()
            .for_each(|it| it.classname = Some(name.clone()));
        let mut suite = TestSuite::new(name);
        suite.set_time(tests.iter().filter_map(|it| it.time).sum());
        suite.add_test_cases(tests);
        report.add_test_suite(suite);
    }
    report.set_time(report.test_suites.iter().filter_map(|it| it.time).sum());
    // Through a text, so that an error of `out` keeps its kind.
    out.write_all(report.to_string().map_err(io::Error::other)?.as_bytes())
}

/// Numbers each repeat of a name. GitLab keeps one test for each class and name, and drops the rest.
fn make_distinct<'a>(names: impl Iterator<Item = &'a mut XmlString>) {
    let mut uses: HashMap<String, usize> = HashMap::new();
    for name in names {
        while let Some(count) = uses.get_mut(name.as_str()) {
            *count += 1;
            *name = format!("{} ({count})", name.as_str()).into();
        }
        uses.insert(name.as_str().to_owned(), 1);
    }
}

fn tests(package: &Package) -> Vec<TestCase> {
    let has_load = package.is_of_holons() || !package.diagnostics.is_empty();
    let cases = package.cases.iter().map(case_test);
    has_load
        .then(|| load_test(package))
        .into_iter()
        .chain(cases)
        .collect()
}

fn load_test(package: &Package) -> TestCase {
    let mut blocks = vec![words::figures(package)];
    blocks.extend(words::shown_diagnostics(package).map(|it| it.text.clone()));
    blocks.extend(words::unshown_diagnostics(package));
    let (text, first) = (blocks.join("\n\n"), package.diagnostics.first());
    let name = match package.is_of_holons() {
        true => "the package loads",
        false => "the files are in order",
    };
    let mut load = test(name, TestCaseStatus::success(), package.load_seconds);
    if package.sound {
        load.system_out = output(&text);
    } else {
        load.status = failure("invalid", first.map_or("", |it| &it.message), &text);
        set_place(
            &mut load,
            first.and_then(|it| it.file.as_deref()),
            first.and_then(|it| it.line),
        );
    }
    load
}

/// Where a case failed, or else its first step in its own file: earlier ones are a set-up file's.
fn place(case: &Case) -> Option<&Place> {
    let failed_at = case.failed_at();
    let failed_step = case.steps.iter().find(|it| it.status == StepStatus::Failed);
    failed_at.or(failed_step.map(|it| &it.place)).or_else(|| {
        let own_file = &case.steps.last()?.place.file;
        let mut places = case.steps.iter().map(|it| &it.place);
        places.find(|it| it.file == *own_file)
    })
}

fn case_test(case: &Case) -> TestCase {
    let kind = case.verdict.words();
    let status = match case.verdict {
        Verdict::Passed => TestCaseStatus::success(),
        Verdict::Skipped | Verdict::NeedsConductor => {
            let (mut status, reason) = (TestCaseStatus::skipped(), case.reason.as_deref());
            status.set_message(line(&format!("{kind}: {}", reason.unwrap_or_default())));
            status
        }
        Verdict::Failed | Verdict::TimedOut => failure(
            kind,
            words::headline(case).as_deref().unwrap_or(kind),
            &case.text,
        ),
    };
    let (mut test, place) = (test(&case.name, status, case.seconds), place(case));
    set_place(
        &mut test,
        place.map(|it| &*it.file),
        place.map(|it| it.line as usize),
    );
    test.system_out = output(&case.log.join("\n"));
    test
}

fn test(name: &str, status: TestCaseStatus, seconds: f64) -> TestCase {
    let mut test = TestCase::new(line(name), status);
    test.set_time(Duration::try_from_secs_f64(seconds).unwrap_or_default());
    test
}

fn failure(kind: &str, message: &str, detail: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
    status
        .set_type(kind)
        .set_message(line(message))
        .set_description(plain_lines(detail));
    status
}

fn set_place(test: &mut TestCase, file: Option<&str>, number: Option<usize>) {
    test.extra.extend(file.map(|it| ("file".into(), line(it))));
    test.extra
        .extend(number.map(|it| ("line".into(), it.to_string().into())));
}

/// The library would drop a control character, where a reader should see its escape.
fn line(text: &str) -> XmlString {
    XmlString::new(plain(text))
}

fn output(text: &str) -> Option<XmlString> {
    (!text.is_empty()).then(|| XmlString::new(plain_lines(text)))
}

#[cfg(test)]
mod tests {
    use dance_source::{Diagnostic, SourceText};

    use super::*;

    #[test]
    fn files_that_cannot_be_read_fail_at_the_line_of_the_first_error() {
        let source = SourceText::new("tests/shared.yaml", "setup:\n- comit");
        let error = Diagnostic::error("unknown step").at(&source, 9..14);
        let package = Package {
            diagnostics: vec![(&error).into()],
            ..Package::default()
        };
        let mut suite = TestSuite::new("a");
        suite.add_test_cases(tests(&package));
        let xml = Report::new("a").add_test_suite(suite).to_string().unwrap();
        assert!(
            xml.contains(r#"file="tests/shared.yaml" line="2">"#),
            "{xml}"
        );
    }
}
