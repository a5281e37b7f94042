//! The report of one case, which its events add up to.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::timeline::Timeline;
use crate::{CaseEvent, CoreUsed, Failure, HolonGraph, Lane, StepReport, StepStatus, Verdict};

/// Follows a warning that has failed a case.
pub const STRICT_HINT: &str = "this is a warning, which only a strict run fails on";

impl Verdict {
    pub(crate) fn is_failure(self) -> bool {
        matches!(self, Self::Failed | Self::TimedOut)
    }

    pub(crate) fn words(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::TimedOut => "timed out",
            Self::Skipped => "skipped",
            Self::NeedsConductor => "needs a conductor",
        }
    }
}

/// The result of one case. `Display` gives the text that a person reads.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use = "a report checks nothing until its verdict is read; call `assert_passed`"]
pub struct CaseReport {
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) lane: Option<Lane>,
    pub(crate) verdict: Verdict,
    pub(crate) reason: Option<String>,
    pub(crate) steps: Vec<StepReport>,
    pub(crate) failure: Option<Failure>,
    pub(crate) log: Vec<String>,
    pub(crate) graph: Option<HolonGraph>,
    pub(crate) elapsed: Duration,
    pub(crate) rerun: Option<String>,
    #[serde(default, skip_serializing_if = "Timeline::is_empty")]
    pub(crate) timeline: Timeline,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) core: Option<CoreUsed>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) warnings: Vec<Failure>,
}

impl CaseReport {
    /// The report that `events` add up to. Without a `Finished` event the case has failed.
    pub fn from_events(events: impl IntoIterator<Item = CaseEvent>) -> Self {
        let mut report = Self {
            name: String::new(),
            description: String::new(),
            lane: None,
            verdict: Verdict::Failed,
            reason: None,
            steps: Vec::new(),
            failure: None,
            log: Vec::new(),
            graph: None,
            elapsed: Duration::ZERO,
            rerun: None,
            timeline: Timeline::default(),
            core: None,
            warnings: Vec::new(),
        };
        events.into_iter().for_each(|event| report.fold(event));
        report
    }

    /// The report of a case that failed before it could be played.
    pub fn unplayed(name: impl Into<String>, failure: Failure) -> Self {
        Self {
            name: name.into(),
            failure: Some(failure),
            ..Self::from_events([])
        }
    }

    fn fold(&mut self, event: CaseEvent) {
        match event {
            CaseEvent::Planned {
                name,
                description,
                lane,
                steps,
                core,
            } => {
                self.core = core;
                (self.name, self.description, self.lane, self.steps) =
                    (name, description, lane, steps);
            }
            CaseEvent::SpaceReady {} => {}
            CaseEvent::StepAdded { step } => self.steps.push(step),
            CaseEvent::Happened { timeline } => self.timeline.extend(timeline),
            CaseEvent::StepStarted { number } => {
                if let Some(step) = self.step_mut(number) {
                    step.status = StepStatus::Failed;
                }
            }
            CaseEvent::StepEnded {
                number,
                status,
                elapsed,
                zome_calls,
            } => {
                if let Some(step) = self.step_mut(number) {
                    (step.status, step.elapsed, step.zome_calls) = (status, elapsed, zome_calls);
                }
            }
            CaseEvent::Logged { line } => self.log.push(line),
            CaseEvent::Failed { failure } => self.failure = Some(failure),
            CaseEvent::Warned { warning } => self.warnings.push(warning),
            CaseEvent::GraphRead { graph } => self.graph = Some(graph),
            CaseEvent::Finished {
                verdict,
                reason,
                elapsed,
            } => {
                (self.verdict, self.reason, self.elapsed) = (verdict, reason, elapsed);
            }
        }
    }

    fn step_mut(&mut self, number: usize) -> Option<&mut StepReport> {
        self.steps.get_mut(number.checked_sub(1)?)
    }

    /// The case's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the case shows.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// Where the case was to run, if that was settled.
    pub fn lane(&self) -> Option<Lane> {
        self.lane
    }

    /// The Core Schema that the case was to run on, if it is a case of holons and has one.
    pub fn core(&self) -> Option<&CoreUsed> {
        self.core.as_ref()
    }

    /// What is legal in the case, but almost surely a slip.
    pub fn warnings(&self) -> &[Failure] {
        &self.warnings
    }

    /// How the case ended.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// Why the case was skipped, or needs a conductor.
    pub fn reason(&self) -> Option<&str> {
        self.reason.as_deref()
    }

    /// Every step, played or not.
    pub fn steps(&self) -> &[StepReport] {
        &self.steps
    }

    /// Why the case failed or timed out.
    pub fn failure(&self) -> Option<&Failure> {
        self.failure.as_ref()
    }

    /// The lines that this case, and no other, logged.
    pub fn log(&self) -> &[String] {
        &self.log
    }

    /// What the case left in the space, if the `Bootstrap` asked for it.
    pub fn graph(&self) -> Option<&HolonGraph> {
        self.graph.as_ref()
    }

    /// How long the case took, with the start of its space.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// The command that plays the case again.
    pub fn rerun(&self) -> Option<&str> {
        self.rerun.as_deref()
    }

    /// Sets the command that plays the case again.
    pub fn with_rerun(mut self, command: impl Into<String>) -> Self {
        self.rerun = Some(command.into());
        self
    }

    /// The same report, with advice on its failure.
    #[doc(hidden)]
    pub fn with_hint(mut self, hint: String) -> Self {
        self.failure = self.failure.map(|it| it.with_hint(hint));
        self
    }

    /// The same report, with one more warning.
    #[doc(hidden)]
    pub fn with_warning(mut self, warning: Failure) -> Self {
        self.warnings.push(warning);
        self
    }

    /// The same report, with the trace of another play of its case, and its log if this has none.
    #[doc(hidden)]
    pub fn with_the_trace_of(mut self, other: &Self) -> Self {
        self.timeline.trace.clone_from(&other.timeline.trace);
        self.timeline
            .short_trace
            .clone_from(&other.timeline.short_trace);
        if self.log.is_empty() {
            self.log.clone_from(&other.log);
        }
        self
    }

    /// For a case that no test command would play again.
    #[doc(hidden)]
    pub fn without_rerun(mut self) -> Self {
        self.rerun = None;
        self
    }

    /// Panics with the report and its Core unless the case passed. A skip is not a pass. Warnings go
    /// to standard error, where libtest does not hide them.
    #[track_caller]
    pub fn assert_passed(&self) {
        let core = self.core.as_ref().map(|it| format!("\n   on {it}"));
        let core = core.unwrap_or_default();
        assert!(self.verdict == Verdict::Passed, "\n{self}{core}");
        self.tell_warnings();
    }

    #[doc(hidden)]
    pub fn tell_warnings(&self) {
        if !self.warnings.is_empty() {
            tell_uncaptured(self);
        }
    }
}

/// Writes a line to standard error. libtest would show an `eprintln!` only for a failure.
pub fn tell_uncaptured(text: impl std::fmt::Display) {
    let _ = std::io::Write::write_all(&mut std::io::stderr(), format!("{text}\n").as_bytes());
}
