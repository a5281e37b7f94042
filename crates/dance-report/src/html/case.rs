//! One case on the page: its failure, graph or timeline, steps and log.

use std::fmt;
use std::io::{self, Write};

use super::scene::Scene;
use super::{Lines, Text, drawing, timeline, tone};
use crate::stored::run::{Case, Difference, Failure, Holon, Place, StepStatus, Verdict};
use crate::words::{counted, duration};

/// A browser is slow to lay out much longer tables. The JSON report has every row.
const ROWS_SHOWN: usize = 500;
const MEMBERS_SHOWN: usize = 20;

pub fn write(case: &Case, id: &str, out: &mut dyn Write) -> io::Result<()> {
    let class = tone(case.verdict);
    let (open, icon) = match case.verdict {
        Verdict::Passed => ("", "✓"),
        Verdict::Failed | Verdict::TimedOut => (" open", "✕"),
        Verdict::Skipped | Verdict::NeedsConductor => ("", "–"),
    };
    let words = case.verdict.words();
    write!(
        out,
        r#"<details class="case is-{class}"{open} id="{id}"><summary><i class="{class}" role="img" aria-label="{words}">{icon}</i><b>{}</b>"#,
        Text(&case.name),
    )?;
    if case.verdict != Verdict::Passed {
        let reason = case.reason.iter().map(|it| format!(": {}", Text(it)));
        let reason: String = reason.collect();
        write!(out, r#"<span class="{class}">{words}{reason}</span>"#)?;
    }
    writeln!(
        out,
        "<time>{}</time></summary><div>",
        duration(case.seconds)
    )?;
    if !case.description.is_empty() {
        writeln!(out, r#"<p class="muted">{}</p>"#, Lines(&case.description))?;
    }
    if let Some(failure) = &case.failure {
        write_failure(case, failure, out)?;
    }
    let holons = case.graph.as_deref().unwrap_or_default();
    let differences = case.failure.as_ref().map_or(&[][..], |it| &it.differences);
    drawing::write(&Scene::of(holons, differences), out)?;
    timeline::write(case, out)?;
    write_steps(case, out)?;
    write_holons(holons, differences, out)?;
    if !case.log.is_empty() {
        let (count, log) = (counted(case.log.len(), "line"), case.log.join("\n"));
        let log = Lines(&log);
        writeln!(
            out,
            "<details><summary>Log, {count}</summary><pre>{log}</pre></details>"
        )?;
    }
    writeln!(out, "</div></details>")
}

fn write_failure(case: &Case, failure: &Failure, out: &mut dyn Write) -> io::Result<()> {
    write!(out, r#"<div class="failure"><h3>"#)?;
    if let Some(number) = failure.step
        && let Some(step) = case.steps.get(number.wrapping_sub(1))
    {
        let (all, description) = (case.steps.len(), Text(&step.description));
        write!(out, "Step {number} of {all}: {description} ")?;
    }
    if let Some(place) = &failure.place {
        write!(out, r#"<code class="muted">{place}</code>"#)?;
    }
    writeln!(out, "</h3>")?;
    if let Some(message) = &failure.message {
        writeln!(out, "<pre>{}</pre>", Lines(message))?;
    }
    if !failure.differences.is_empty() {
        writeln!(out, r#"<table class="diff"><tr><th><th>Expected<th>Found"#)?;
        for difference in failure.differences.iter().take(ROWS_SHOWN) {
            writeln!(
                out,
                r#"<tr><td>{}<td class="good">{}<td class="bad">{}"#,
                Text(&difference.path()),
                Text(&difference.expected),
                Text(&difference.found),
            )?;
        }
        end_table(failure.differences.len(), out)?;
    }
    for hint in &failure.hints {
        writeln!(out, "<p>Help: {}</p>", Text(hint))?;
    }
    if let Some(command) = &case.rerun {
        let command = Text(command);
        writeln!(out, r#"<p class="muted">Rerun: <kbd>{command}</kbd></p>"#)?;
    }
    writeln!(out, "</div>")
}

fn write_steps(case: &Case, out: &mut dyn Write) -> io::Result<()> {
    let count = counted(case.steps.len(), "step");
    let open = if case.steps.len() <= 40 { " open" } else { "" };
    writeln!(
        out,
        r#"<details{open}><summary>{count}</summary><table class="steps"><tr><th><th>Step<th>Line<th>Zome calls<th colspan="2">Time"#
    )?;
    let slowest = case.steps.iter().map(|it| it.seconds).fold(1e-6, f64::max);
    let failed = case.failure.as_ref().and_then(|it| it.step).unwrap_or(0);
    let first = failed.saturating_sub(ROWS_SHOWN - 1);
    for (step, number) in case.steps.iter().zip(1..).skip(first).take(ROWS_SHOWN) {
        let class = match step.status {
            StepStatus::Passed => "",
            StepStatus::Failed => "bad",
            StepStatus::NotRun => "muted",
        };
        let (description, place) = (Text(&step.description), &step.place);
        write!(
            out,
            r#"<tr class="{class}"><td>{number}<td>{description}<td title="{place}">{}"#,
            place.line
        )?;
        if step.status == StepStatus::NotRun {
            writeln!(out, "<td><td>not run<td>")?;
        } else {
            let (calls, time) = (step.zome_calls, duration(step.seconds));
            let share = 100.0 * step.seconds / slowest;
            writeln!(
                out,
                r#"<td>{calls}<td>{time}<td><u style="width:{share:.0}%"></u>"#
            )?;
        }
    }
    end_table(case.steps.len(), out)?;
    writeln!(out, "</details>")
}

fn write_holons(
    holons: &[Holon],
    differences: &[Difference],
    out: &mut dyn Write,
) -> io::Result<()> {
    if holons.is_empty() {
        return Ok(());
    }
    let differing: std::collections::HashSet<&str> = differences
        .iter()
        .filter_map(|it| it.holon.as_deref())
        .collect();
    let mut holons: Vec<&Holon> = holons.iter().collect();
    holons.sort_by_key(|it| !differing.contains(&*it.name));
    writeln!(
        out,
        r#"<details><summary>{}</summary><table class="holons"><tr><th>Holon<th>Properties<th>Relationships"#,
        counted(holons.len(), "saved holon"),
    )?;
    for holon in holons.iter().take(ROWS_SHOWN) {
        let class = if differing.contains(&*holon.name) {
            "bad"
        } else {
            ""
        };
        let note = if holon.deleted { " (deleted)" } else { "" };
        write!(
            out,
            r#"<tr><td class="{class}">{}{note}<td>"#,
            Text(&holon.name)
        )?;
        for (name, value) in &holon.properties {
            write!(out, "{}: {}<br>", Text(name), Text(value))?;
        }
        write!(out, "<td>")?;
        for (name, members) in &holon.relationships {
            let shown = &members[..members.len().min(MEMBERS_SHOWN)];
            write!(out, "{} → {}", Text(name), Text(&shown.join(", ")))?;
            match members.len() - shown.len() {
                0 => write!(out, "<br>")?,
                more => write!(out, " and {more} more<br>")?,
            }
        }
        writeln!(out)?;
    }
    end_table(holons.len(), out)?;
    writeln!(out, "</details>")
}

fn end_table(rows: usize, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "</table>")?;
    if rows > ROWS_SHOWN {
        let words = format!("{ROWS_SHOWN} of {rows} are listed; --json has them all.");
        writeln!(out, r#"<p class="muted">{words}</p>"#)?;
    }
    Ok(())
}

/// Escaped, like [`Text`].
impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", Text(&self.file), self.line, self.column)
    }
}
