//! One case on the page: its failure, graph or timeline, steps and log.

use std::collections::HashSet;

use dance_source::{plain, plain_lines};
use maud::{Markup, html};

use super::{graph, timeline, trace};
use crate::stored::run::{Case, Holon, StoredFailure};
use crate::words::{counted, duration};
use crate::{Difference, StepStatus, Verdict};

/// A browser is slow to lay out much longer tables. The JSON report has every row.
const ROWS_SHOWN: usize = 500;
const MEMBERS_SHOWN: usize = 20;

/// The class that gives a verdict its colour.
pub fn tone(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Passed => "good",
        Verdict::Failed | Verdict::TimedOut => "bad",
        Verdict::Skipped | Verdict::NeedsConductor => "caution",
    }
}

pub fn case(case: &Case, id: &str) -> Markup {
    let (class, words) = (tone(case.verdict), case.verdict.words());
    let icon = match case.verdict {
        Verdict::Passed => "✓",
        Verdict::Failed | Verdict::TimedOut => "✕",
        Verdict::Skipped | Verdict::NeedsConductor => "–",
    };
    let saved = case.graph.as_deref().unwrap_or_default();
    let differences = case.failure.as_ref().map_or(&[][..], |it| &it.differences);
    html! {
        details class={ "case is-" (class) } open[case.verdict.is_failure()] id=(id) {
            summary {
                i class=(class) role="img" aria-label=(words) { (icon) }
                b { (plain(&case.name)) }
                @if case.verdict != Verdict::Passed {
                    span class=(class) {
                        (words) @if let Some(it) = &case.reason { ": " (plain(it)) }
                    }
                }
                time { (duration(case.seconds)) }
            }
            div {
                @if !case.description.is_empty() { p.muted { (plain_lines(&case.description)) } }
                @if let Some(it) = &case.failure { (failure(case, it)) }
                (trace::figure(case))
                (graph::figure(saved, differences))
                @if !case.timeline.moments.is_empty() { (timeline::figure(case)) }
                (steps(case))
                @if !saved.is_empty() { (holons(saved, differences)) }
                @if !case.log.is_empty() {
                    details {
                        summary { "Log, " (counted(case.log.len(), "line")) }
                        pre { (plain_lines(&case.log.join("\n"))) }
                    }
                }
            }
        }
    }
}

fn failure(case: &Case, failure: &StoredFailure) -> Markup {
    let step = (failure.step).and_then(|it| Some((it, case.steps.get(it.checked_sub(1)?)?)));
    html! {
        div.failure {
            h3 {
                @if let Some((number, step)) = step {
                    "Step " (number) " of " (case.steps.len()) ": " (plain(&step.description)) " "
                }
                @if let Some(place) = &failure.place { code.muted { (place) } }
            }
            @if let Some(message) = &failure.message { pre { (plain_lines(message)) } }
            @if !failure.differences.is_empty() {
                table.diff {
                    tr { th {} th { "Expected" } th { "Found" } }
                    @for it in failure.differences.iter().take(ROWS_SHOWN) {
                        tr {
                            td { (plain(&it.path())) }
                            td.good { (plain(&it.expected)) }
                            td.bad { (plain(&it.found)) }
                        }
                    }
                }
                (unshown(failure.differences.len()))
            }
            @for hint in &failure.hints { p { "Help: " (plain(hint)) } }
            @if let Some(command) = &case.rerun { p.muted { "Rerun: " kbd { (plain(command)) } } }
        }
    }
}

fn steps(case: &Case) -> Markup {
    let slowest = case.steps.iter().map(|it| it.seconds).fold(1e-6, f64::max);
    let failed = case.failure.as_ref().and_then(|it| it.step).unwrap_or(0);
    let first = failed.saturating_sub(ROWS_SHOWN - 1);
    html! {
        details open[case.steps.len() <= 40] {
            summary { (counted(case.steps.len(), "step")) }
            table.steps {
                tr {
                    th {} th { "Step" } th { "Line" } th { "Zome calls" } th colspan="2" { "Time" }
                }
                @for (step, number) in case.steps.iter().zip(1..).skip(first).take(ROWS_SHOWN) {
                    @let class = match step.status {
                        StepStatus::Passed => "",
                        StepStatus::Failed => "bad",
                        StepStatus::NotRun => "muted",
                    };
                    tr class=(class) {
                        td { (number) }
                        td { (plain(&step.description)) }
                        td title=(step.place) { (step.place.line) }
                        @if step.status == StepStatus::NotRun {
                            td {} td { "not run" } td {}
                        } @else {
                            td { (step.zome_calls) }
                            td { (duration(step.seconds)) }
                            td {
                                u style=(format!("width:{:.0}%", 100.0 * step.seconds / slowest)) {}
                            }
                        }
                    }
                }
            }
            (unshown(case.steps.len()))
        }
    }
}

fn holons(holons: &[Holon], differences: &[Difference]) -> Markup {
    let differing: HashSet<_> = differences.iter().flat_map(|it| &it.holon).collect();
    let mut holons = Vec::from_iter(holons);
    holons.sort_by_key(|it| !differing.contains(&it.name));
    html! {
        details {
            summary { (counted(holons.len(), "saved holon")) }
            table.holons {
                tr { th { "Holon" } th { "Properties" } th { "Relationships" } }
                @for holon in holons.iter().take(ROWS_SHOWN) {
                    tr {
                        td.bad[differing.contains(&holon.name)] {
                            (plain(&holon.name)) @if holon.deleted { " (deleted)" }
                        }
                        td {
                            @for (name, value) in &holon.properties { (plain(name)) ": " (plain(value)) br; }
                        }
                        td {
                            @for (name, members) in &holon.relationships {
                                @let (shown, more) = members.split_at(members.len().min(MEMBERS_SHOWN));
                                (plain(name)) " → " (plain(&shown.join(", ")))
                                @if !more.is_empty() { " and " (more.len()) " more" }
                                br;
                            }
                        }
                    }
                }
            }
            (unshown(holons.len()))
        }
    }
}

fn unshown(rows: usize) -> Markup {
    html! {
        @if rows > ROWS_SHOWN {
            p.muted { (ROWS_SHOWN) " of " (rows) " are listed; --json has them all." }
        }
    }
}
