//! The body of a case's thread.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use dance_report::{CaseEvent, Failure, StepReport};

use super::{Checked, Playable, Progress};
use crate::log;

pub(super) fn run_case(case: &dyn Playable, steps: &[StepReport], mut progress: Progress) {
    let (controls, lines) = (progress.controls.clone(), progress.clone());
    let opened = match guarded(|| case.open(&controls.cancelled)) {
        Ok(opened) => opened,
        Err(failure) => return progress.send(CaseEvent::Failed { failure: *failure }),
    };
    let _capture = log::capture(move |line| lines.send(CaseEvent::Logged { line }));
    // Dropped first, so that the log has what is said as the space is given back.
    let mut player = opened;
    controls.stopper.get_or_init(|| player.stopper());
    progress.send(CaseEvent::SpaceReady {});
    let has_passed = steps.iter().enumerate().all(|(index, step)| {
        progress.begin(step, player.zome_calls());
        if player.logs_each_step() {
            log::note(format!("step {}: {}", index + 1, step.description));
        }
        let failure = guarded(|| player.step(index)).err();
        let failure = failure
            .filter(|_| !progress.is_cancelled())
            .map(|it| player.named(*it));
        player
            .take_event()
            .into_iter()
            .for_each(|event| progress.send(event));
        progress.end(failure, player.zome_calls())
    });
    if has_passed {
        player.play_unplanned_steps(progress.clone());
        let events = guarded(|| Ok(player.conclude()))
            .unwrap_or_else(|failure| vec![CaseEvent::Failed { failure: *failure }]);
        events.into_iter().for_each(|event| progress.send(event));
    }
    if !progress.is_cancelled()
        && let Ok(Some(event)) = guarded(|| player.final_state())
    {
        progress.send(event);
    }
}

/// Runs `action`, with a panic as one more way to fail.
fn guarded<T>(action: impl FnOnce() -> Checked<T>) -> Checked<T> {
    catch_unwind(AssertUnwindSafe(action)).unwrap_or_else(|panic| {
        Err(Failure::new(format!("panicked: {}", panic_text(&*panic))).into())
    })
}

/// The message of a panic that was caught.
pub fn panic_text(panic: &(dyn Any + Send)) -> &str {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    text.or_else(|| panic.downcast_ref::<&str>().copied())
        .unwrap_or("no message")
}
