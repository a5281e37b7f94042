//! The report of one case, as a person reads it.

use std::fmt;

use dance_source::{excerpt_at, plain};

use crate::{CaseReport, Failure, Verdict};

const LOG_LINES_SHOWN: usize = 12;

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
        if !self.timeline.short_trace.is_empty() {
            write!(
                f,
                "\n   trace:{}",
                super::trace::tree(&self.timeline.short_trace)
            )?;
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
pub(crate) struct Warning<'a>(pub(crate) &'a Failure);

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
        let excerpt = excerpt_at(origin).unwrap_or_default();
        excerpt.lines().try_for_each(|row| write!(f, "\n   {row}"))
    })
}

fn write_hints(f: &mut fmt::Formatter<'_>, failure: &Failure) -> fmt::Result {
    (failure.hints.iter()).try_for_each(|hint| write!(f, "\n   help: {}", plain(hint)))
}
