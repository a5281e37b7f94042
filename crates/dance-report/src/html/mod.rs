//! One page that needs no network and runs no script.
//!
//! `maud` escapes markup. Users' text also goes through `plain`, which shows control characters.

mod case;
mod coverage;
mod graph;
mod timeline;
mod trace;

use std::io::{self, Write};

use case::tone;
use dance_source::{DiagnosticLevel, plain, plain_lines};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::stored::run::{Case, Package, Run, Totals};
use crate::words::{self, counted, duration};

/// The tag by which a file is known to be one of these pages.
pub const GENERATOR: &str = r#"<meta name="generator" content="dance">"#;

/// Writes the run as a page.
pub fn write(run: &Run, out: &mut dyn Write) -> io::Result<()> {
    let (class, outcome) = match run.passed {
        true => ("good", "passed"),
        false => ("bad", "failed"),
    };
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            meta charset="utf-8";
            (PreEscaped(GENERATOR))
            meta http-equiv="Content-Security-Policy"
                content="default-src 'none'; style-src 'unsafe-inline'";
            meta name="viewport" content="width=device-width, initial-scale=1";
            title { "dance " (plain(&run.command)) " " (outcome) }
            style { (PreEscaped(include_str!("page.css"))) }
            (graph::arrowheads())
            main {
                header {
                    h1 { "dance " (plain(&run.command)) " " span class=(class) { (outcome) } }
                    p.muted {
                        @if run.packages.iter().any(Package::is_of_holons) {
                            (counted(run.packages.len(), "package")) " · " (plain(&run.lane)) " lane · "
                        }
                        (duration(run.seconds)) " · dance " (plain(&run.dance_version))
                    }
                    (totals(&run.totals))
                }
                @if let Some(problem) = &run.problem { p.notice.bad { (plain(problem)) } }
                @if run.totals.failures() > 0 { (failures(run)) }
                @for (number, each) in run.packages.iter().enumerate() { (package(each, number)) }
            }
        }
    };
    writeln!(out, "{}", page.into_string())
}

fn totals(totals: &Totals) -> Markup {
    html! {
        div.totals {
            @for it in totals.verdicts() { span.pill.(tone(it.0)) { (words::verdict_count(it)) } }
            @if totals.cases() == 0 { span.pill.muted { "no cases" } }
            @if totals.errors > 0 { span.pill.bad { (counted(totals.errors, "error")) } }
            @if totals.warnings > 0 { span.pill.caution { (counted(totals.warnings, "warning")) } }
            @if (1..totals.cases()).contains(&totals.passed) {
                label { input type="checkbox" id="hide-passed"; " Hide what passed" }
            }
        }
    }
}

/// Each cause of failure in a line, which leads to its cases.
fn failures(run: &Run) -> Markup {
    html! {
        nav.failures {
            h2 { (counted(run.totals.failures(), "failure")) }
            ol {
                @for group in words::failures(run) {
                    li {
                        (link(group[0]))
                        p { (plain(&words::headline(group[0].1).unwrap_or_default())) }
                        @if group.len() > 1 {
                            details {
                                summary {
                                    (counted(group.len() - 1, "more case")) " with this cause"
                                }
                                @for other in &group[1..] { (link(*other)) br; }
                            }
                        }
                    }
                }
            }
        }
    }
}

fn link(((package, number), case): ((usize, usize), &Case)) -> Markup {
    html! {
        a href={ "#case-" (package) "-" (number) } { (plain(&case.name)) }
        @if let Some(place) = case.failed_at() { " " code.muted { (place) } }
    }
}

fn package(package: &Package, number: usize) -> Markup {
    let happ = package.happ.as_ref();
    let explored = happ.and_then(|it| it.exploration.as_ref());
    html! {
        section {
            h2 title=(plain(&package.path)) {
                (plain(&package.name)) " "
                span class=(if package.sound { "muted" } else { "bad" }) {
                    (plain(&words::figures(package)))
                }
                time { (duration(package.load_seconds)) }
            }
            @for diagnostic in words::shown_diagnostics(package) {
                @let class = match diagnostic.level {
                    DiagnosticLevel::Error => "bad",
                    DiagnosticLevel::Warning => "caution",
                    DiagnosticLevel::Note => "muted",
                };
                pre.notice.(class) { (plain_lines(&diagnostic.text)) }
            }
            @if let Some(more) = words::unshown_diagnostics(package) { p.notice.muted { (more) } }
            @for found in explored.iter().flat_map(|it| &it.findings) { (coverage::finding(found)) }
            @if let Some(it) = explored { (coverage::exploration(it)) }
            @for (place, each) in package.cases.iter().enumerate() {
                (case::case(each, &format!("case-{number}-{place}")))
            }
            @if let Some(it) = happ.and_then(|it| it.coverage.as_ref()) { (coverage::of_happ(it)) }
            @if let Some(it) = happ.and_then(|it| it.costs.as_ref()) { (coverage::costs(it)) }
            @if let Some(it) = &package.coverage { (coverage::of_schema(it)) }
        }
    }
}
