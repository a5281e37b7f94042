//! Tells of a case's steps, as its thread plays them.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use dance_report::{CaseEvent, Failure, StepReport, StepStatus};
use dance_source::Origin;

/// Gives up a case's space from another thread, while a call may still be running in it. Gives a
/// line for each thing that is known to have been running.
pub type Stopper = Box<dyn Fn() -> Vec<String> + Send + Sync>;

/// What it takes to stop a case that hangs.
#[derive(Default)]
pub(super) struct Controls {
    pub(super) cancelled: AtomicBool,
    pub(super) stopper: OnceLock<Stopper>,
}

/// Sends the events of one case's steps.
#[derive(Clone)]
pub struct Progress {
    events: Sender<CaseEvent>,
    pub(super) controls: Arc<Controls>,
    begun: usize,
    running: Option<Running>,
}

#[derive(Clone)]
struct Running {
    origin: Origin,
    started: Instant,
    calls_before: u64,
}

impl Progress {
    pub(super) fn new(events: Sender<CaseEvent>, controls: Arc<Controls>) -> Self {
        Self {
            events,
            controls,
            begun: 0,
            running: None,
        }
    }

    /// For steps that belong to no report. Their events go to `events`.
    pub fn apart(events: Sender<CaseEvent>) -> Self {
        Self::new(events, Arc::default())
    }

    /// Passes an event on. It is lost if the case has been given up.
    pub fn send(&self, event: CaseEvent) {
        drop(self.events.send(event));
    }

    /// `zome_calls` is how many the case has made so far.
    pub fn begin(&mut self, step: &StepReport, zome_calls: u64) {
        self.begun += 1;
        self.send(CaseEvent::StepStarted { number: self.begun });
        self.running = Some(Running {
            origin: step.origin.clone(),
            started: Instant::now(),
            calls_before: zome_calls,
        });
    }

    /// Ends the step that is running, if one is, and says whether the case goes on. A failure with
    /// no place of its own is given the step's.
    pub fn end(&mut self, failure: Option<Failure>, zome_calls: u64) -> bool {
        if self.is_cancelled() {
            return false;
        }
        let (running, goes_on) = (self.running.take(), failure.is_none());
        if let Some(running) = &running {
            self.send(CaseEvent::StepEnded {
                number: self.begun,
                status: if goes_on {
                    StepStatus::Passed
                } else {
                    StepStatus::Failed
                },
                elapsed: running.started.elapsed(),
                zome_calls: zome_calls - running.calls_before,
            });
        }
        if let Some(mut failure) = failure {
            failure.step = running.as_ref().map(|_| self.begun);
            failure.origin = failure.origin.or(running.map(|it| it.origin));
            self.send(CaseEvent::Failed { failure });
        }
        goes_on
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.controls.cancelled.load(Ordering::Relaxed)
    }
}
