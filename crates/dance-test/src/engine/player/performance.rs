//! The body of a case's thread.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::time::Instant;

use super::{Checked, Playable, Stopper};
use crate::engine::report::{CaseEvent, Failure, StepReport, StepStatus, log};

/// What it takes to stop a case that hangs.
#[derive(Default)]
pub(super) struct Controls {
    pub(super) cancelled: AtomicBool,
    pub(super) stopper: OnceLock<Stopper>,
}

pub(super) fn perform(
    case: &dyn Playable,
    steps: &[StepReport],
    controls: &Controls,
    events: &Sender<CaseEvent>,
) {
    let send = |event| drop(events.send(event));
    let opened = match guarded(|| case.open(&controls.cancelled)) {
        Ok(opened) => opened,
        Err(failure) => return send(CaseEvent::Failed { failure: *failure }),
    };
    let lines = events.clone();
    let _capture = log::capture(move |line| drop(lines.send(CaseEvent::Logged { line })));
    // Dropped first, so that the log has what is said as the space is given back.
    let mut player = opened;
    controls.stopper.get_or_init(|| player.stopper());
    send(CaseEvent::SpaceReady {});
    for (step, number) in steps.iter().zip(1..) {
        send(CaseEvent::StepStarted { number });
        log::note(format!("step {number}: {}", step.description));
        let (started, calls_before) = (Instant::now(), player.zome_calls());
        let outcome = guarded(|| player.step(number - 1));
        if controls.cancelled.load(Ordering::Relaxed) {
            return;
        }
        let status = if outcome.is_ok() {
            StepStatus::Passed
        } else {
            StepStatus::Failed
        };
        let zome_calls = player.zome_calls() - calls_before;
        send(CaseEvent::StepEnded {
            number,
            status,
            elapsed: started.elapsed(),
            zome_calls,
        });
        if let Err(failure) = outcome {
            let failure = player.named(*failure).at(step.origin.clone());
            send(CaseEvent::Failed {
                failure: Failure {
                    step: Some(number),
                    ..failure
                },
            });
            break;
        }
    }
    if let Ok(Some(graph)) = guarded(|| player.graph()) {
        send(CaseEvent::GraphRead { graph });
    }
}

/// Runs `action`, with a panic as one more way to fail.
fn guarded<T>(action: impl FnOnce() -> Checked<T>) -> Checked<T> {
    catch_unwind(AssertUnwindSafe(action)).unwrap_or_else(|panic| {
        Err(Failure::new(format!("panicked: {}", panic_text(&*panic))).into())
    })
}

pub(crate) fn panic_text(panic: &(dyn Any + Send)) -> &str {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    text.or_else(|| panic.downcast_ref::<&str>().copied())
        .unwrap_or("no message")
}
