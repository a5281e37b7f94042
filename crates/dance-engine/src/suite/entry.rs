//! One case of a suite, from its fixture to its report.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use dance_report::{CaseReport, Failure, Lane, Verdict};
use dance_source::Origin;

use crate::player;
use crate::player::{Checked, NotPlayed, Observer, Outline, Playable, Record, panic_text};

/// A deadline that is short for the sake of steps is not meant for a fixture on a busy machine.
const LEAST_TIME_TO_PLAN: Duration = Duration::from_secs(3);
const FIXTURE_STACK_BYTES: usize = 16 << 20;

type Planned = Checked<Arc<dyn Playable>>;

/// What holds for every case of a suite, even one that cannot be planned.
#[derive(Clone)]
pub struct Conditions {
    /// Where they run, if their subject has a choice.
    pub lane: Option<Lane>,
    /// How long planning one may take.
    pub deadline: Duration,
    /// Each is shown every event.
    pub observers: Vec<Observer>,
}

/// One case of a suite.
#[derive(Clone)]
pub struct Entry {
    pub(super) name: String,
    pub(super) origin: Option<Origin>,
    /// It stands for cases whose names are unknown, so no filter leaves it out.
    pub(super) hides_cases: bool,
    /// The same for cases that are quickest one after another.
    pub(super) group: String,
    plan: Arc<dyn Fn() -> Planned + Send + Sync>,
    /// For a case whose verdict may take more than one play.
    custom_play: Option<Arc<dyn Fn() -> CaseReport + Send + Sync>>,
}

impl Entry {
    /// A case that `plan` makes when its turn comes.
    pub fn new(
        name: String,
        origin: Option<Origin>,
        plan: impl Fn() -> Planned + Send + Sync + 'static,
    ) -> Self {
        Self {
            name,
            origin,
            hides_cases: false,
            group: String::new(),
            plan: Arc::new(plan),
            custom_play: None,
        }
    }

    /// Cases of one group are played one after another, since they share a template.
    pub fn in_group(self, group: String) -> Self {
        Self { group, ..self }
    }

    /// Has `custom_play` give the report, in place of a single play.
    pub fn played_by(self, custom_play: impl Fn() -> CaseReport + Send + Sync + 'static) -> Self {
        Self {
            custom_play: Some(Arc::new(custom_play)),
            ..self
        }
    }

    /// Stands for a case that could not be made.
    pub fn failing(name: String, failure: Failure) -> Self {
        Self::new(name, None, move || Err(failure.clone().into()))
    }

    pub(super) fn play(&self, conditions: &Conditions) -> CaseReport {
        let started = Instant::now();
        let (verdict, mut failure) = match self.planned(conditions) {
            Ok(case) => match &self.custom_play {
                Some(custom_play) => return custom_play(),
                None => return player::play(case, &conditions.observers),
            },
            Err((verdict, failure)) => (verdict, *failure),
        };
        failure.origin = failure.origin.or_else(|| self.origin.clone());
        let outline = Outline {
            name: self.name.clone(),
            lane: conditions.lane,
            ..Outline::default()
        };
        Record::begin(outline, started, &conditions.observers).fail(verdict, failure)
    }

    /// Whether the case is skipped, or needs a conductor that it will not get.
    pub(super) fn goes_unplayed(&self, conditions: &Conditions) -> bool {
        let why_not_played = self.planned(conditions).map(|case| case.why_not_played());
        matches!(why_not_played, Ok(Some(NotPlayed::Ignored(..))))
    }

    /// Runs the fixture on a thread of its own, which is left behind if it hangs.
    fn planned(
        &self,
        conditions: &Conditions,
    ) -> Result<Arc<dyn Playable>, (Verdict, Box<Failure>)> {
        let limit = conditions.deadline.max(LEAST_TIME_TO_PLAN);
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
