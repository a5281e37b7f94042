//! One page that needs no network and runs no script.

mod case;
mod coverage;
mod drawing;
mod layout;
mod scene;
mod timeline;

use std::fmt;
use std::io::{self, Write};

use dance_source::{plain, plain_lines};

use crate::stored::run::{Case, Level, Package, Run, Verdict};
use crate::words;
use crate::words::{counted, duration};

pub const GENERATOR: &str = r#"<meta name="generator" content="dance">"#;

/// Users' text, safe in an element or a quoted attribute. Nothing of theirs is written otherwise.
struct Text<'a>(&'a str);

/// As [`Text`], with its line breaks.
struct Lines<'a>(&'a str);

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&quick_xml::escape::escape(plain(self.0)))
    }
}

impl fmt::Display for Lines<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&quick_xml::escape::escape(plain_lines(self.0)))
    }
}

pub fn write(run: &Run, out: &mut dyn Write) -> io::Result<()> {
    let (class, outcome) = match run.passed {
        true => ("good", "passed"),
        false => ("bad", "failed"),
    };
    let command = Text(&run.command);
    write!(
        out,
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
{GENERATOR}
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>dance {command} {outcome}</title>
<style>
{}</style>
{}
<main>
<header>
<h1>dance {command} <span class="{class}">{outcome}</span></h1>
<p class="muted">{}{} · dance {}</p>
"#,
        include_str!("page.css"),
        drawing::ARROWHEADS,
        match run.packages.iter().any(Package::is_of_holons) {
            true => format!(
                "{} · {} lane · ",
                counted(run.packages.len(), "package"),
                Text(&run.lane)
            ),
            false => String::new(),
        },
        duration(run.seconds),
        Text(&run.dance_version),
    )?;
    write_totals(run, out)?;
    writeln!(out, "</header>")?;
    if let Some(problem) = &run.problem {
        writeln!(out, r#"<p class="notice bad">{}</p>"#, Text(problem))?;
    }
    write_failures(run, out)?;
    for (number, package) in run.packages.iter().enumerate() {
        write_package(package, number, out)?;
    }
    writeln!(out, "</main>\n</html>")
}

fn write_totals(run: &Run, out: &mut dyn Write) -> io::Result<()> {
    let totals = &run.totals;
    write!(out, r#"<div class="totals">"#)?;
    let verdicts = totals.verdicts();
    let mut pills: Vec<_> = verdicts
        .map(|it| (tone(it.0), words::verdict_count(it)))
        .collect();
    pills.extend((totals.cases() == 0).then(|| ("muted", "no cases".to_owned())));
    pills.extend((totals.errors > 0).then(|| ("bad", counted(totals.errors, "error"))));
    pills.extend((totals.warnings > 0).then(|| ("caution", counted(totals.warnings, "warning"))));
    for (class, words) in pills {
        write!(out, r#"<span class="pill {class}">{words}</span>"#)?;
    }
    if (1..totals.cases()).contains(&totals.passed) {
        let switch = r#"<input type="checkbox" id="hide-passed">"#;
        write!(out, "<label>{switch} Hide what passed</label>")?;
    }
    writeln!(out, "</div>")
}

/// Each cause of failure in a line, which leads to its cases.
fn write_failures(run: &Run, out: &mut dyn Write) -> io::Result<()> {
    if run.totals.failures() == 0 {
        return Ok(());
    }
    let count = counted(run.totals.failures(), "failure");
    writeln!(out, r#"<nav class="failures"><h2>{count}</h2><ol>"#)?;
    for group in words::failures(run) {
        write!(out, "<li>")?;
        write_link(group[0], out)?;
        let headline = words::headline(group[0].1).unwrap_or_default();
        writeln!(out, "<p>{}</p>", Text(&headline))?;
        if group.len() > 1 {
            let others = counted(group.len() - 1, "more case");
            write!(out, "<details><summary>{others} with this cause</summary>")?;
            for other in &group[1..] {
                write_link(*other, out)?;
                writeln!(out, "<br>")?;
            }
            writeln!(out, "</details>")?;
        }
    }
    writeln!(out, "</ol></nav>")
}

fn write_link(
    ((package, number), case): ((usize, usize), &Case),
    out: &mut dyn Write,
) -> io::Result<()> {
    let name = Text(&case.name);
    write!(out, r##"<a href="#case-{package}-{number}">{name}</a>"##)?;
    let mut place = case.failure.iter().flat_map(|it| &it.place);
    place.try_for_each(|place| write!(out, r#" <code class="muted">{place}</code>"#))
}

fn write_package(package: &Package, number: usize, out: &mut dyn Write) -> io::Result<()> {
    writeln!(
        out,
        r#"<section><h2 title="{}">{} <span class="{}">{}</span><time>{}</time></h2>"#,
        Text(&package.path),
        Text(&package.name),
        if package.sound { "muted" } else { "bad" },
        Text(&words::figures(package)),
        duration(package.load_seconds),
    )?;
    for diagnostic in words::shown_diagnostics(package) {
        let class = match diagnostic.level {
            Level::Error => "bad",
            Level::Warning => "caution",
            Level::Note => "muted",
        };
        let lines = Lines(&diagnostic.text);
        writeln!(out, r#"<pre class="notice {class}">{lines}</pre>"#)?;
    }
    if let Some(more) = words::unshown_diagnostics(package) {
        writeln!(out, r#"<p class="notice muted">{more}</p>"#)?;
    }
    let explored = package.happ.iter().flat_map(|it| &it.exploration);
    for finding in explored.flat_map(|it| &it.findings) {
        coverage::write_finding(finding, out)?;
    }
    for (place, each) in package.cases.iter().enumerate() {
        case::write(each, &format!("case-{number}-{place}"), out)?;
    }
    let mut reached = package.happ.iter().flat_map(|it| &it.coverage);
    reached.try_for_each(|it| coverage::write(it, out))?;
    (package.coverage.iter()).try_for_each(|it| coverage::write_schema(it, out))?;
    writeln!(out, "</section>")
}

fn tone(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Passed => "good",
        Verdict::Failed | Verdict::TimedOut => "bad",
        Verdict::Skipped | Verdict::NeedsConductor => "caution",
    }
}
