//! Plays a case on a thread of its own, under a deadline.

mod case_thread;
mod deadline;
mod playable;
mod progress;

use std::sync::Arc;
use std::time::Instant;

pub use case_thread::panic_text;
use dance_report::{CaseEvent, CaseReport, Failure, Verdict};
pub use playable::{Checked, NotPlayed, Outline, Playable, RunningCase};
pub use progress::{Progress, Stopper};

use crate::interrupt;

/// Is shown each event of a case, as it happens.
pub type Observer = Arc<dyn Fn(&CaseEvent) + Send + Sync>;

/// Plays a case. It never panics: whatever goes wrong is in the report.
pub fn play(case: Arc<dyn Playable>, observers: &[Observer]) -> CaseReport {
    let outline = case.outline();
    let steps = outline.steps.as_slice().into();
    let mut record = Record::begin(outline, Instant::now(), observers);
    match case.why_not_played() {
        None if interrupt::is_requested() => {
            record.finish(Verdict::Skipped, Some(interrupt::REASON.to_owned()))
        }
        None => {
            let verdict = deadline::watch(case, steps, &mut |event| record.emit(event));
            record.finish(
                verdict,
                (verdict == Verdict::Skipped).then(|| interrupt::REASON.to_owned()),
            )
        }
        Some(NotPlayed::Ignored(verdict, reason)) => record.finish(verdict, Some(reason)),
        Some(NotPlayed::Failed(failure)) => record.fail(Verdict::Failed, failure),
    }
}

/// The events of one case so far.
pub struct Record<'a> {
    events: Vec<CaseEvent>,
    started: Instant,
    observers: &'a [Observer],
}

impl<'a> Record<'a> {
    /// Emits the case's first event.
    pub fn begin(outline: Outline, started: Instant, observers: &'a [Observer]) -> Self {
        let mut record = Self {
            events: Vec::new(),
            started,
            observers,
        };
        record.emit(CaseEvent::Planned {
            name: outline.name,
            description: outline.description,
            lane: outline.lane,
            steps: outline.steps,
            core: outline.core,
        });
        record
    }

    /// Ends a case of which no step is played.
    pub fn fail(mut self, verdict: Verdict, failure: Failure) -> CaseReport {
        self.emit(CaseEvent::Failed { failure });
        self.finish(verdict, None)
    }

    fn emit(&mut self, event: CaseEvent) {
        self.observers.iter().for_each(|observer| observer(&event));
        self.events.push(event);
    }

    fn finish(mut self, verdict: Verdict, reason: Option<String>) -> CaseReport {
        let elapsed = self.started.elapsed();
        self.emit(CaseEvent::Finished {
            verdict,
            reason,
            elapsed,
        });
        CaseReport::from_events(self.events)
    }
}
