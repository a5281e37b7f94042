//! One case of a suite, from its fixture to its report.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use crate::bootstrap::Bootstrap;
use crate::language::{DancesTestCase, Origin};
use crate::play::{IntoCase, goes_unplayed, panic_text, play_dance_test_case};
use crate::report::{CaseEvent, CaseReport, Failure, Verdict};

/// A deadline that is short for the sake of steps is not meant for a fixture on a busy machine.
const LEAST_TIME_TO_PLAN: Duration = Duration::from_secs(3);
const FIXTURE_STACK_BYTES: usize = 16 << 20;

type Planned = Result<DancesTestCase, Box<Failure>>;

#[derive(Clone)]
pub(super) struct Entry {
    pub(super) name: String,
    pub(super) origin: Option<Origin>,
    /// It stands for cases whose names are unknown, so no filter leaves it out.
    pub(super) hides_cases: bool,
    plan: Arc<dyn Fn() -> Planned + Send + Sync>,
}

impl Entry {
    pub(super) fn new(
        name: String,
        origin: Option<Origin>,
        plan: impl Fn() -> Planned + Send + Sync + 'static,
    ) -> Self {
        Self {
            name,
            origin,
            hides_cases: false,
            plan: Arc::new(plan),
        }
    }

    pub(super) fn of_fixture<C: IntoCase>(
        name: String,
        origin: Origin,
        fixture: impl Fn() -> C + Send + Sync + 'static,
    ) -> Self {
        let refused = |error| Failure::new(format!("the fixture could not plan its case: {error}"));
        Self::new(name, Some(origin), move || {
            fixture().into_case().map_err(|error| refused(error).into())
        })
    }

    pub(super) fn failing(name: String, failure: Failure) -> Self {
        Self::new(name, None, move || Err(failure.clone().into()))
    }

    pub(super) fn play(&self, bootstrap: &Bootstrap) -> CaseReport {
        let started = Instant::now();
        let (verdict, mut failure) = match self.planned(bootstrap) {
            Ok(mut case) => {
                case.name.clone_from(&self.name);
                return play_dance_test_case(case, bootstrap);
            }
            Err((verdict, failure)) => (verdict, *failure),
        };
        failure.origin = failure.origin.or_else(|| self.origin.clone());
        let events = [
            CaseEvent::Planned {
                name: self.name.clone(),
                description: String::new(),
                lane: bootstrap.lane().ok(),
                steps: Vec::new(),
            },
            CaseEvent::Failed { failure },
            CaseEvent::Finished {
                verdict,
                reason: None,
                elapsed: started.elapsed(),
            },
        ];
        for event in &events {
            bootstrap.observers.iter().for_each(|it| it(event));
        }
        CaseReport::from_events(events)
    }

    pub(super) fn goes_unplayed(&self, bootstrap: &Bootstrap) -> bool {
        (self.planned(bootstrap)).is_ok_and(|case| goes_unplayed(&case, bootstrap))
    }

    /// Runs the fixture on a thread of its own, which is left behind if it hangs.
    fn planned(&self, bootstrap: &Bootstrap) -> Result<DancesTestCase, (Verdict, Box<Failure>)> {
        let limit = bootstrap.deadline.max(LEAST_TIME_TO_PLAN);
        let (plan, (sender, receiver)) = (self.plan.clone(), channel());
        let thread = std::thread::Builder::new().name("dance fixture".to_owned());
        let _ = thread.stack_size(FIXTURE_STACK_BYTES).spawn(move || {
            let planned = catch_unwind(AssertUnwindSafe(|| plan())).unwrap_or_else(|panic| {
                let why = format!("the fixture panicked: {}", panic_text(&*panic));
                Err(Failure::new(why).into())
            });
            let _ = sender.send(planned);
        });
        let (verdict, why) = match receiver.recv_timeout(limit) {
            Ok(planned) => return planned.map_err(|failure| (Verdict::Failed, failure)),
            Err(RecvTimeoutError::Timeout) => (
                Verdict::TimedOut,
                format!("the fixture was still planning its case after {limit:?}"),
            ),
            Err(RecvTimeoutError::Disconnected) => (
                Verdict::Failed,
                "the fixture's thread did not start".to_owned(),
            ),
        };
        Err((verdict, Failure::new(why).into()))
    }
}
