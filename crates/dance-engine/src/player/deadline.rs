//! Keeps a case to its deadline.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use dance_report::{CaseEvent, Failure, StepReport, StepStatus, Verdict};
use tracing::Span;

use super::Playable;
use super::case_thread::run_case;
use super::progress::{Controls, Progress};
use crate::interrupt;

/// Building a template takes a minute or so, and a case may have to wait for others to.
const START_LIMIT: Duration = Duration::from_secs(30 * 60);
const INTERRUPT_POLL: Duration = Duration::from_millis(100);
const CASE_STACK_BYTES: usize = 16 << 20;

/// Starts the case's thread, and passes its events on until it ends or its time is up. A case
/// that is interrupted counts as skipped.
pub(super) fn watch(
    case: Arc<dyn Playable>,
    steps: Arc<[StepReport]>,
    emit: &mut impl FnMut(CaseEvent),
) -> Verdict {
    let (sender, receiver) = channel();
    let controls = Arc::new(Controls::default());
    let (deadline, own_steps, own_controls) = (case.deadline(), steps.clone(), controls.clone());
    let thread = std::thread::Builder::new()
        .name("dance case".to_owned())
        .stack_size(CASE_STACK_BYTES);
    // Should the thread not start, the channel closes with no step passed, which is a failure.
    let span = Span::current();
    let progress = Progress::new(sender, own_controls);
    let _ = thread.spawn(move || span.in_scope(|| run_case(&*case, &own_steps, progress)));

    let (mut since, mut limit) = (Instant::now(), START_LIMIT);
    let mut origins = Vec::from_iter(steps.iter().map(|step| step.origin.clone()));
    let (mut running, mut passed, mut has_failed) = (None, 0, false);
    let (verdict, failure) = loop {
        let rest = limit.saturating_sub(since.elapsed());
        let event = match receiver.recv_timeout(rest.min(INTERRUPT_POLL)) {
            _ if interrupt::is_requested() && !has_failed && passed < origins.len() => {
                controls.cancelled.store(true, Ordering::Relaxed);
                controls.stopper.get().iter().for_each(|stop| drop(stop()));
                if let Some(number) = running.filter(|it| *it > passed) {
                    let (status, elapsed) = (StepStatus::NotRun, Duration::ZERO);
                    emit(CaseEvent::StepEnded {
                        number,
                        status,
                        elapsed,
                        zome_calls: 0,
                    });
                }
                return Verdict::Skipped;
            }
            Ok(event) => event,
            Err(RecvTimeoutError::Timeout) if rest > INTERRUPT_POLL => continue,
            Err(RecvTimeoutError::Timeout) => {
                controls.cancelled.store(true, Ordering::Relaxed);
                let failure = match controls.stopper.get() {
                    Some(stop) => {
                        Failure::new(format!("the case ran past its deadline of {limit:?}"))
                            .explained_by(stop())
                    }
                    None => Failure::new(format!("no space was ready after {limit:?}")),
                };
                break (Verdict::TimedOut, failure);
            }
            Err(RecvTimeoutError::Disconnected) if passed == origins.len() && !has_failed => {
                return Verdict::Passed;
            }
            Err(RecvTimeoutError::Disconnected) => {
                break (
                    Verdict::Failed,
                    Failure::new("the case's thread ended early"),
                );
            }
        };
        match &event {
            CaseEvent::SpaceReady {} => (since, limit) = (Instant::now(), deadline),
            CaseEvent::StepStarted { number } => running = Some(*number),
            CaseEvent::StepEnded {
                status: StepStatus::Passed,
                ..
            } => passed += 1,
            CaseEvent::StepAdded { step } => origins.push(step.origin.clone()),
            CaseEvent::Failed { .. } => has_failed = true,
            CaseEvent::Planned { .. }
            | CaseEvent::StepEnded { .. }
            | CaseEvent::Logged { .. }
            | CaseEvent::Warned { .. }
            | CaseEvent::Happened { .. }
            | CaseEvent::GraphRead { .. }
            | CaseEvent::Finished { .. } => {}
        }
        if running == Some(passed) && passed == origins.len() {
            // Reading the graph and giving the space back are not the author's time.
            (running, limit) = (None, START_LIMIT);
        }
        emit(event);
    };
    if has_failed {
        return Verdict::Failed;
    }
    let origin = running.and_then(|number| origins.get(number - 1).cloned());
    emit(CaseEvent::Failed {
        failure: Failure {
            step: running,
            origin,
            ..failure
        },
    });
    verdict
}
