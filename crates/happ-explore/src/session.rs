//! One lease, whose steps are played on a thread of their own, so that a call which never returns
//! can be given up.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use dance_engine::player::Checked;
use happ_cases::judge::{CheckRunner, Seen};
use happ_cases::play::{History, Player};
use happ_cases::steps::Step;
use sweet_stage::{Lease, StageError};

use crate::explored_app::ExploredApp;
use crate::planned_step::PlannedStep;

pub(crate) const CALL_LIMIT: Duration = Duration::from_secs(20);
/// It validates all that the calls before it wrote.
const DELIVERY_LIMIT: Duration = Duration::from_secs(120);
const STACK_BYTES: usize = 16 << 20;

pub(crate) struct Session<'a> {
    explored: &'a ExploredApp,
    /// For each step so far, its id if it is a call.
    played: Vec<Option<usize>>,
    steps: Option<Sender<Step>>,
    seen: Receiver<Checked<Seen>>,
    /// None once a step has hung.
    worker: Option<JoinHandle<()>>,
    _lease: Lease<History>,
}

pub(crate) enum StepError {
    /// The step could not be played, for this reason.
    Impossible(String),
    Hung,
}

impl<'a> Session<'a> {
    /// With no check named, all are asked, and the case counts for coverage.
    pub(crate) fn open(explored: &'a ExploredApp, only: Option<&str>) -> Result<Self, StageError> {
        let (lease, context) = (explored.template.lease()?, explored.context.clone());
        lease.cast().reseed(context.app.seed)?;
        let mut player = Player::new(context.app.clone(), lease.cast(), lease.output().clone());
        if only.is_none() {
            player.probe()?;
        }
        let ((steps, orders), (answers, seen)) = (channel::<Step>(), channel());
        let only = only.map(str::to_owned);
        let work = move || {
            let (player, counts) = (Rc::new(RefCell::new(player)), only.is_none());
            let mut check_runner = CheckRunner::new(player.clone(), context.rules.clone(), only);
            for step in orders {
                let before = player.borrow().history.writes.len();
                let seen = check_runner.play(&step);
                if counts {
                    (context.coverage_counter.lock())
                        .absorb(&mut player.borrow_mut().history, before);
                }
                let _ = answers.send(seen);
            }
        };
        let thread = std::thread::Builder::new().name("dance case".to_owned());
        let worker = (thread.stack_size(STACK_BYTES).spawn(work))
            .map_err(|why| StageError::Invalid(format!("no thread could be started: {why}")))?;
        Ok(Self {
            explored,
            played: Vec::new(),
            steps: Some(steps),
            seen,
            worker: Some(worker),
            _lease: lease,
        })
    }

    pub(crate) fn play(&mut self, planned: &PlannedStep) -> Result<Seen, StepError> {
        let steps = self.steps.as_ref().ok_or(StepError::Hung)?;
        let _ = steps.send(planned.resolved(self.explored, &self.played));
        self.played.push(planned.as_call().map(|it| it.id));
        let limit = planned.as_call().map_or(DELIVERY_LIMIT, |_| CALL_LIMIT);
        let seen = match self.seen.recv_timeout(limit) {
            Ok(seen) => seen,
            Err(RecvTimeoutError::Disconnected) => {
                return Err(StepError::Impossible(
                    "the case's thread ended early".to_owned(),
                ));
            }
            Err(RecvTimeoutError::Timeout) => {
                (self.steps, self.worker) = (None, None);
                return Err(StepError::Hung);
            }
        };
        seen.map_err(|it| StepError::Impossible(it.message.unwrap_or_default()))
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        self.steps = None;
        let _ = self.worker.take().map(JoinHandle::join);
    }
}
