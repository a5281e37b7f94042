//! JUnit XML: a suite for each package, whose first test is that its files load. That of a hApp
//! has such a test only if something is wrong with its files.

use std::collections::HashMap;
use std::io::{self, Write};

use dance_source::{plain, plain_lines};
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use crate::stored::run::{Case, Package, Place, Run};
use crate::{StepStatus, Verdict, words};

struct Suite<'a> {
    name: String,
    tests: Vec<Test<'a>>,
}

#[derive(Default)]
struct Test<'a> {
    name: String,
    seconds: f64,
    file: Option<&'a str>,
    line: Option<usize>,
    outcome: Outcome,
    output: String,
}

#[derive(Default)]
enum Outcome {
    #[default]
    Passed,
    Skipped(String),
    Failed {
        kind: &'static str,
        message: String,
        detail: String,
    },
}

/// Writes the run as JUnit XML.
pub fn write(run: &Run, out: &mut dyn Write) -> io::Result<()> {
    let mut suites: Vec<Suite<'_>> = run.packages.iter().map(suite).collect();
    // Or a dashboard would show green for a run that failed.
    suites.extend(run.problem.as_ref().map(|problem| Suite {
        name: "dance".into(),
        tests: vec![Test {
            name: "a case passes".into(),
            outcome: Outcome::Failed {
                kind: "failed",
                message: problem.clone(),
                detail: problem.clone(),
            },
            ..Test::default()
        }],
    }));
    make_distinct(suites.iter_mut().map(|it| &mut it.name));
    for suite in &mut suites {
        make_distinct(suite.tests.iter_mut().map(|it| &mut it.name));
    }
    let mut xml = Writer::new_with_indent(out, b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let all: Vec<&Test<'_>> = suites.iter().flat_map(|it| &it.tests).collect();
    let figures = figures(&format!("dance {}", run.command), &all);
    xml.create_element("testsuites")
        .with_attributes(borrowed(&figures))
        .write_inner_content(|xml| suites.iter().try_for_each(|it| write_suite(xml, it)))?;
    writeln!(xml.get_mut())
}

/// Numbers each repeat of a name. GitLab keeps one test for each class and name, and drops the rest.
fn make_distinct<'a>(names: impl Iterator<Item = &'a mut String>) {
    let mut uses: HashMap<String, usize> = HashMap::new();
    for name in names {
        while let Some(count) = uses.get_mut(name.as_str()) {
            *count += 1;
            *name = format!("{name} ({count})");
        }
        uses.insert(name.clone(), 1);
    }
}

fn suite(package: &Package) -> Suite<'_> {
    let shown = words::shown_diagnostics(package);
    let mut blocks = vec![words::figures(package)];
    blocks.extend(shown.map(|it| it.text.clone()));
    blocks.extend(words::unshown_diagnostics(package));
    let mut load = Test {
        name: match package.is_of_holons() {
            true => "the package loads".into(),
            false => "the files are in order".into(),
        },
        seconds: package.load_seconds,
        output: blocks.join("\n\n"),
        ..Test::default()
    };
    if !package.sound {
        let first = package.diagnostics.first();
        load.file = first.and_then(|it| it.file.as_deref());
        load.line = first.and_then(|it| it.line);
        load.outcome = Outcome::Failed {
            kind: "invalid",
            message: first.map(|it| it.message.clone()).unwrap_or_default(),
            detail: std::mem::take(&mut load.output),
        };
    }
    let load = Some(load).filter(|_| package.is_of_holons() || !package.diagnostics.is_empty());
    let cases = package.cases.iter().map(test);
    Suite {
        name: plain(&package.name).into_owned(),
        tests: load.into_iter().chain(cases).collect(),
    }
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

fn test(case: &Case) -> Test<'_> {
    let place = place(case);
    let (kind, reason) = (case.verdict.words(), case.reason.as_deref());
    Test {
        name: plain(&case.name).into_owned(),
        seconds: case.seconds,
        file: place.map(|it| it.file.as_str()),
        line: place.map(|it| it.line as usize),
        outcome: match case.verdict {
            Verdict::Passed => Outcome::Passed,
            Verdict::Skipped | Verdict::NeedsConductor => {
                Outcome::Skipped(format!("{kind}: {}", reason.unwrap_or_default()))
            }
            Verdict::Failed | Verdict::TimedOut => Outcome::Failed {
                kind,
                message: words::headline(case).unwrap_or_else(|| kind.to_owned()),
                detail: case.text.clone(),
            },
        },
        output: case.log.join("\n"),
    }
}

type Attributes = Vec<(&'static str, String)>;

fn figures(name: &str, tests: &[&Test<'_>]) -> Attributes {
    let count = |is: fn(&Outcome) -> bool| tests.iter().filter(|it| is(&it.outcome)).count();
    let failures = count(|it| matches!(it, Outcome::Failed { .. }));
    let skipped = count(|it| matches!(it, Outcome::Skipped(_)));
    let seconds: f64 = tests.iter().map(|it| it.seconds).sum();
    vec![
        ("name", name.to_owned()),
        ("tests", tests.len().to_string()),
        ("failures", failures.to_string()),
        ("errors", 0.to_string()),
        ("skipped", skipped.to_string()),
        ("time", format!("{seconds:.3}")),
    ]
}

fn borrowed(attributes: &Attributes) -> impl Iterator<Item = (&str, &str)> {
    attributes.iter().map(|(name, value)| (*name, &**value))
}

fn write_suite(xml: &mut Writer<impl Write>, suite: &Suite<'_>) -> io::Result<()> {
    let tests: Vec<&Test<'_>> = suite.tests.iter().collect();
    xml.create_element("testsuite")
        .with_attributes(borrowed(&figures(&suite.name, &tests)))
        .write_inner_content(|xml| tests.iter().try_for_each(|it| write_test(xml, suite, it)))
        .map(drop)
}

fn write_test(xml: &mut Writer<impl Write>, suite: &Suite<'_>, test: &Test<'_>) -> io::Result<()> {
    let mut attributes = vec![
        ("name", test.name.clone()),
        ("classname", suite.name.clone()),
        ("time", format!("{:.3}", test.seconds)),
    ];
    attributes.extend(test.file.map(|it| ("file", plain(it).into())));
    attributes.extend(test.line.map(|it| ("line", it.to_string())));
    let element = xml.create_element("testcase");
    let element = element.with_attributes(borrowed(&attributes));
    element.write_inner_content(|xml| {
        match &test.outcome {
            Outcome::Passed => {}
            Outcome::Skipped(why) => {
                let skipped = xml.create_element("skipped");
                skipped
                    .with_attribute(("message", &*plain(why)))
                    .write_empty()?;
            }
            Outcome::Failed {
                kind,
                message,
                detail,
            } => {
                xml.create_element("failure")
                    .with_attributes([("type", *kind), ("message", &*plain(message))])
                    .write_text_content(BytesText::new(&plain_lines(detail)))?;
            }
        }
        if !test.output.is_empty() {
            xml.create_element("system-out")
                .write_text_content(BytesText::new(&plain_lines(&test.output)))?;
        }
        Ok(())
    })?;
    Ok(())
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
        let mut xml = Writer::new(Vec::new());
        write_suite(&mut xml, &suite(&package)).unwrap();
        let xml = String::from_utf8(xml.into_inner()).unwrap();
        assert!(
            xml.contains(r#"file="tests/shared.yaml" line="2">"#),
            "{xml}"
        );
    }
}
