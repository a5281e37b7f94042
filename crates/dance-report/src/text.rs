//! A report as a person reads it.

use std::fmt;
use std::io::{BufRead, BufReader};

use dance_source::{Origin, plain};

use crate::{CaseReport, Failure, Verdict};

const LOG_LINES_SHOWN: usize = 12;
const EXCERPT_WIDTH: usize = 140;

impl fmt::Display for CaseReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = plain(&self.name);
        let lane = self
            .lane
            .map(|lane| format!(" on the {lane} lane"))
            .unwrap_or_default();
        let reason = plain(self.reason.as_deref().unwrap_or_default());
        match self.verdict {
            Verdict::Passed => {
                let count = self.steps.len();
                let steps = if count == 1 { "step" } else { "steps" };
                write!(f, "\"{name}\" passed{lane}, in {count} {steps}")?;
                return (self.warnings.iter()).try_for_each(|it| write!(f, "\n{}", Warning(it)));
            }
            Verdict::Skipped => {
                return write!(f, "\"{name}\" was skipped, which is not a pass: {reason}");
            }
            Verdict::NeedsConductor => {
                return write!(
                    f,
                    "\"{name}\" needs a conductor, so it did not run: {reason}"
                );
            }
            Verdict::Failed => write!(f, "\"{name}\" failed{lane}")?,
            Verdict::TimedOut => write!(f, "\"{name}\" timed out{lane}")?,
        }
        if let Some(failure) = &self.failure {
            self.write_failure(f, failure)?;
        }
        self.write_log(f)?;
        self.rerun
            .iter()
            .try_for_each(|command| write!(f, "\n   rerun: {}", plain(command)))
    }
}

impl CaseReport {
    fn write_failure(&self, f: &mut fmt::Formatter<'_>, failure: &Failure) -> fmt::Result {
        if let Some(number) = failure.step
            && let Some(step) = self.steps.get(number.wrapping_sub(1))
        {
            let verb = if self.verdict == Verdict::TimedOut {
                "timed out"
            } else {
                "failed"
            };
            write!(
                f,
                "\nstep {number} of {} {verb}: {}",
                self.steps.len(),
                plain(&step.description)
            )?;
        }
        write_place(f, failure)?;
        for line in failure.message.iter().flat_map(|message| message.lines()) {
            write!(f, "\n   {}", plain(line))?;
        }
        for difference in &failure.differences {
            let path = difference.path();
            write!(
                f,
                "\n   expected  {}: {}",
                plain(&path),
                plain(&difference.expected)
            )?;
            write!(
                f,
                "\n   found     {}: {}",
                plain(&path),
                plain(&difference.found)
            )?;
        }
        write_hints(f, failure)
    }

    fn write_log(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hidden = self.log.len().saturating_sub(LOG_LINES_SHOWN);
        match (self.log.len(), hidden) {
            (0, _) => return Ok(()),
            (_, 0) => f.write_str("\n   log:")?,
            (all, _) => write!(f, "\n   log, the last {LOG_LINES_SHOWN} of {all} lines:")?,
        }
        self.log[hidden..]
            .iter()
            .try_for_each(|line| write!(f, "\n     {}", plain(line)))
    }
}

/// One of a case's warnings, as a person reads it.
pub(super) struct Warning<'a>(pub(super) &'a Failure);

impl fmt::Display for Warning<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message = self.0.message.as_deref().unwrap_or_default();
        write!(f, "warning: {}", plain(message))?;
        write_place(f, self.0)?;
        write_hints(f, self.0)
    }
}

fn write_place(f: &mut fmt::Formatter<'_>, failure: &Failure) -> fmt::Result {
    failure.origin.iter().try_for_each(|origin| {
        write!(f, "\n  --> {}", plain(&origin.to_string()))?;
        write_excerpt(f, origin)
    })
}

fn write_hints(f: &mut fmt::Formatter<'_>, failure: &Failure) -> fmt::Result {
    (failure.hints.iter()).try_for_each(|hint| write!(f, "\n   help: {}", plain(hint)))
}

/// Shows the author's line, if its file is still there to read.
fn write_excerpt(f: &mut fmt::Formatter<'_>, origin: &Origin) -> fmt::Result {
    let Some(line) = source_line(origin) else {
        return Ok(());
    };
    let column = origin.column.saturating_sub(1) as usize;
    let skipped = column.saturating_sub(EXCERPT_WIDTH - 40);
    let shown = |count| {
        let part: String = line.chars().skip(skipped).take(count).collect();
        plain(&part.replace('\t', "    ")).to_string()
    };
    let number = origin.line.to_string();
    let indent = unicode_width::UnicodeWidthStr::width(shown(column - skipped).as_str());
    write!(f, "\n   {number} | {}", shown(EXCERPT_WIDTH))?;
    write!(
        f,
        "\n   {} | {}^",
        " ".repeat(number.len()),
        " ".repeat(indent)
    )
}

/// The compiler names files from the workspace root, and tests run in their package.
fn source_line(origin: &Origin) -> Option<String> {
    let here = std::env::current_dir().ok()?;
    let path = here
        .ancestors()
        .map(|folder| folder.join(&*origin.file))
        .find(|path| path.is_file())?;
    let file = BufReader::new(std::fs::File::open(path).ok()?);
    let line = file
        .lines()
        .nth(origin.line.checked_sub(1)? as usize)?
        .ok()?;
    Some(line.trim_start_matches('\u{feff}').to_owned())
}
