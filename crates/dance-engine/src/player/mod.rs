//! Plays a case on a thread of its own, under a deadline.

mod performance;
mod playable;
mod progress;
mod watch;

use std::sync::Arc;
use std::time::Instant;

use dance_report::{CaseEvent, CaseReport, Failure, Verdict};
pub use performance::panic_text;
pub use playable::{Checked, Outline, Performance, Playable, Refusal};
pub use progress::{Progress, Stopper};

/// Is shown each event of a case, as it happens.
pub type Observer = Arc<dyn Fn(&CaseEvent) + Send + Sync>;

/// Plays a case. It never panics: whatever goes wrong is in the report.
pub fn play(case: Arc<dyn Playable>, observers: &[Observer]) -> CaseReport {
    let outline = case.outline();
    let steps = outline.steps.as_slice().into();
    let mut record = Record::begin(outline, Instant::now(), observers);
    match case.refusal() {
        None => {
            let verdict = watch::watch(case, steps, &mut |event| record.emit(event));
            record.finish(verdict, None)
        }
        Some(Refusal::Unplayed(verdict, reason)) => record.finish(verdict, Some(reason)),
        Some(Refusal::Failed(failure)) => record.fail(Verdict::Failed, failure),
    }
}

/// The events of one case so far.
pub struct Record<'a> {
    events: Vec<CaseEvent>,
    started: Instant,
    observers: &'a [Observer],
}

impl<'a> Record<'a> {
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
