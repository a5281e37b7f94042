//! Plays a case on a thread of its own, under a deadline.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Arc, OnceLock, Weak};
use std::time::{Duration, Instant};

use holons_model::HolonError;
use tracing::Span;

use super::player::Player;
use super::preflight::{Refusal, preflight};
use crate::bootstrap::{Bootstrap, Space, init_test_runtime};
use crate::language::DancesTestCase;
use crate::report::{
    CaseEvent, CaseReport, Failure, StepReport, StepStatus, Verdict, log, rerun_command,
};

/// Building a template takes a minute or so, and a case may have to wait for others to.
const START_LIMIT: Duration = Duration::from_secs(30 * 60);
const CASE_STACK_BYTES: usize = 16 << 20;

/// A case, or what a fixture function returns.
pub trait IntoCase {
    /// The case, or why it could not be planned.
    fn into_case(self) -> Result<DancesTestCase, HolonError>;
}

impl IntoCase for DancesTestCase {
    fn into_case(self) -> Result<DancesTestCase, HolonError> {
        Ok(self)
    }
}

impl IntoCase for Result<DancesTestCase, HolonError> {
    fn into_case(self) -> Result<DancesTestCase, HolonError> {
        self
    }
}

/// Plays a case in a space of its own. It never panics: whatever goes wrong is in the report.
pub async fn run_dance_test_case(case: impl IntoCase, bootstrap: &Bootstrap) -> CaseReport {
    let (case, bootstrap, rerun) = (case.into_case(), bootstrap.clone(), rerun_command());
    let (sender, receiver) = futures::channel::oneshot::channel();
    // Should the thread not start, the sender is dropped and the wait below ends.
    let span = Span::current();
    let report = move || span.in_scope(|| supervise(case, &bootstrap));
    let _ = std::thread::Builder::new().spawn(move || drop(sender.send(report())));
    let lost = |_| {
        CaseReport::unplayed(
            "a case",
            Failure::new("the runner's thread ended without a report"),
        )
    };
    receiver.await.unwrap_or_else(lost).with_rerun(rerun)
}

/// [`run_dance_test_case`] for a test that is not async. It blocks until the case ends.
pub fn play_dance_test_case(case: impl IntoCase, bootstrap: &Bootstrap) -> CaseReport {
    supervise(case.into_case(), bootstrap).with_rerun(rerun_command())
}

fn supervise(case: Result<DancesTestCase, HolonError>, bootstrap: &Bootstrap) -> CaseReport {
    let started = Instant::now();
    let mut events = Vec::new();
    let mut emit = |event: CaseEvent| {
        bootstrap
            .observers
            .iter()
            .for_each(|observer| observer(&event));
        events.push(event);
    };
    emit(planned(case.as_ref().ok(), bootstrap));
    let playable = match case {
        Ok(case) => preflight(&case, bootstrap).map_or(Ok(case), Err),
        Err(error) => {
            let why = match error {
                HolonError::InvalidParameter(why) => why,
                other => other.to_string(),
            };
            let failure = Failure::new(why).saying("the fixture could not plan its case");
            Err(Refusal::Failed(failure))
        }
    };
    let (verdict, reason) = match playable {
        Ok(case) => (watch(Arc::new(case), bootstrap, &mut emit), None),
        Err(Refusal::Unplayed(verdict, reason)) => (verdict, Some(reason)),
        Err(Refusal::Failed(failure)) => {
            emit(CaseEvent::Failed { failure });
            (Verdict::Failed, None)
        }
    };
    emit(CaseEvent::Finished {
        verdict,
        reason,
        elapsed: started.elapsed(),
    });
    CaseReport::from_events(events)
}

fn planned(case: Option<&DancesTestCase>, bootstrap: &Bootstrap) -> CaseEvent {
    let steps = case
        .iter()
        .flat_map(|case| &case.steps)
        .map(|step| StepReport {
            kind: step.kind().to_owned(),
            description: step.description().to_owned(),
            origin: step.origin().clone(),
            status: StepStatus::NotRun,
            elapsed: Duration::ZERO,
            zome_calls: 0,
        });
    CaseEvent::Planned {
        name: case
            .map_or("an unplanned case", |case| &case.name)
            .to_owned(),
        description: case
            .map(|case| case.description.clone())
            .unwrap_or_default(),
        lane: bootstrap.lane().ok(),
        steps: steps.collect(),
    }
}

/// What the supervisor needs to stop a case that hangs.
#[derive(Default)]
struct Controls {
    cancelled: AtomicBool,
    space: OnceLock<Weak<dyn Space>>,
}

/// Starts the case's thread, and passes its events on until it ends or its time is up.
fn watch(
    case: Arc<DancesTestCase>,
    bootstrap: &Bootstrap,
    emit: &mut impl FnMut(CaseEvent),
) -> Verdict {
    let (sender, receiver) = channel();
    let controls = Arc::new(Controls::default());
    let deadline = case.deadline.unwrap_or(bootstrap.deadline);
    let (own_case, bootstrap, own_controls) =
        (case.clone(), bootstrap.for_case(&case), controls.clone());
    let thread = std::thread::Builder::new()
        .name("dance case".to_owned())
        .stack_size(CASE_STACK_BYTES);
    // Should the thread not start, the channel closes with no step passed, which is a failure.
    let span = Span::current();
    let _ =
        thread.spawn(move || span.in_scope(|| play(&own_case, &bootstrap, &own_controls, &sender)));

    let (mut since, mut limit) = (Instant::now(), START_LIMIT);
    let (mut running, mut passed, mut has_failed) = (None, 0, false);
    let (verdict, why) = loop {
        let event = match receiver.recv_timeout(limit.saturating_sub(since.elapsed())) {
            Ok(event) => event,
            Err(RecvTimeoutError::Timeout) => {
                controls.cancelled.store(true, Ordering::Relaxed);
                controls
                    .space
                    .get()
                    .and_then(Weak::upgrade)
                    .inspect(|space| space.discard());
                let what = if controls.space.get().is_some() {
                    "the case ran past its deadline of"
                } else {
                    "no space was ready after"
                };
                break (Verdict::TimedOut, format!("{what} {limit:?}"));
            }
            Err(RecvTimeoutError::Disconnected) if passed == case.steps.len() && !has_failed => {
                return Verdict::Passed;
            }
            Err(RecvTimeoutError::Disconnected) => {
                break (Verdict::Failed, "the case's thread ended early".to_owned());
            }
        };
        match &event {
            CaseEvent::SpaceReady {} => (since, limit) = (Instant::now(), deadline),
            CaseEvent::StepStarted { number } => running = Some(*number),
            CaseEvent::StepEnded {
                status: StepStatus::Passed,
                ..
            } => passed += 1,
            CaseEvent::Failed { .. } => has_failed = true,
            _ => {}
        }
        if running == Some(passed) && passed == case.steps.len() {
            // Reading the graph and giving the space back are not the author's time.
            (running, limit) = (None, START_LIMIT);
        }
        emit(event);
    };
    if has_failed {
        return Verdict::Failed;
    }
    let origin = running
        .and_then(|number| case.steps.get(number - 1))
        .map(|step| step.origin().clone());
    emit(CaseEvent::Failed {
        failure: Failure {
            step: running,
            origin,
            ..Failure::new(why)
        },
    });
    verdict
}

/// The body of the case's thread.
fn play(
    case: &DancesTestCase,
    bootstrap: &Bootstrap,
    controls: &Controls,
    events: &Sender<CaseEvent>,
) {
    let send = |event| drop(events.send(event));
    let runtime = match guarded(|| {
        init_test_runtime(bootstrap).map_err(|error| Failure::new(error.to_string()).into())
    }) {
        Ok(runtime) => runtime,
        Err(failure) => return send(CaseEvent::Failed { failure: *failure }),
    };
    let lines = events.clone();
    let _capture = log::capture(move |line| drop(lines.send(CaseEvent::Logged { line })));
    controls
        .space
        .get_or_init(|| Arc::downgrade(&runtime.space));
    let mut player = Player::new(case, bootstrap, runtime, &controls.cancelled);
    send(CaseEvent::SpaceReady {});
    for (step, number) in case.steps.iter().zip(1..) {
        send(CaseEvent::StepStarted { number });
        log::note(format!("step {number}: {}", step.description()));
        let (started, calls_before) = (Instant::now(), player.runtime.zome_calls());
        let outcome = guarded(|| player.play(step));
        if controls.cancelled.load(Ordering::Relaxed) {
            return;
        }
        let status = if outcome.is_ok() {
            StepStatus::Passed
        } else {
            StepStatus::Failed
        };
        let zome_calls = player.runtime.zome_calls() - calls_before;
        send(CaseEvent::StepEnded {
            number,
            status,
            elapsed: started.elapsed(),
            zome_calls,
        });
        if let Err(failure) = outcome {
            let failure = player.with_names(*failure).at(step.origin().clone());
            send(CaseEvent::Failed {
                failure: Failure {
                    step: Some(number),
                    ..failure
                },
            });
            break;
        }
    }
    if bootstrap.reads_graph
        && let Ok(graph) = guarded(|| player.read_graph())
    {
        send(CaseEvent::GraphRead { graph });
    }
}

/// Runs `action`, with a panic as one more way to fail.
fn guarded<T>(action: impl FnOnce() -> super::Checked<T>) -> super::Checked<T> {
    catch_unwind(AssertUnwindSafe(action)).unwrap_or_else(|panic| {
        Err(Failure::new(format!("panicked: {}", panic_text(&*panic))).into())
    })
}

pub(crate) fn panic_text(panic: &(dyn Any + Send)) -> &str {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    text.or_else(|| panic.downcast_ref::<&str>().copied())
        .unwrap_or("no message")
}
