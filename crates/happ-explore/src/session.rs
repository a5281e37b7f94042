//! One lease, whose steps are played on a thread of their own, so that a call which never returns
//! can be given up.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use dance_engine::player::Checked;
use dance_source::Origin;
use happ_cases::checks::is_a_stranger;
use happ_cases::coverage::CoverageCounter;
use happ_cases::forgery::ForgedWrite;
use happ_cases::judge::{CheckRunner, Seen};
use happ_cases::play::{History, Network, Player, Write};
use happ_cases::steps::Step;
use parking_lot::Mutex;
use sweet_stage::{CallError, Lease, PeerValidation, ProbeSet, StageError};

use crate::explored_app::ExploredApp;
use crate::planned_step::PlannedStep;

pub(crate) const CALL_LIMIT: Duration = Duration::from_secs(20);
/// It validates all that the calls before it wrote.
const DELIVERY_LIMIT: Duration = Duration::from_secs(120);
const STACK_BYTES: usize = 16 << 20;

type Order = Box<dyn FnOnce(&RefCell<Player>, &mut CheckRunner) + Send>;

pub(crate) struct Session<'a> {
    explored: &'a ExploredApp,
    /// For each step so far, its id if it has one.
    played: Vec<Option<usize>>,
    orders: Option<Sender<Order>>,
    /// None once a step has hung.
    worker: Option<JoinHandle<()>>,
    coverage: Arc<Mutex<CoverageCounter>>,
    lease: Lease<History>,
}

/// How a case is to be played.
#[derive(Clone, Copy, Default)]
pub(crate) struct Terms<'a> {
    /// The one check that is asked, if not all are.
    pub(crate) only: Option<&'a str>,
    pub(crate) is_probed: bool,
    /// One agent has no hApp until it joins.
    pub(crate) has_a_late_agent: bool,
}

pub(crate) enum StepError {
    /// The step could not be played, for this reason.
    Impossible(String),
    Hung,
}

impl<'a> Session<'a> {
    pub(crate) fn open(explored: &'a ExploredApp, terms: Terms<'_>) -> Result<Self, StageError> {
        let (lease, context) = (
            explored.lease(terms.has_a_late_agent)?,
            explored.context.clone(),
        );
        if !explored.reads_receipts {
            lease.skip_receipts()?;
        }
        let script = explored.script(terms.has_a_late_agent);
        let mut player = context.player(
            &script,
            lease.cast(),
            lease.output().clone(),
            Network::Scripted,
        )?;
        player.old_clients = explored.old.as_ref().map(|it| it.app.catalog.clone());
        if terms.is_probed {
            player.probe()?;
        }
        let ((orders, taken), only) = (channel::<Order>(), terms.only.map(str::to_owned));
        let work = move || {
            let player = Rc::new(RefCell::new(player));
            let mut check_runner = CheckRunner::new(player.clone(), context.rules.clone(), only);
            taken
                .into_iter()
                .for_each(|order| order(&player, &mut check_runner));
        };
        let thread = std::thread::Builder::new().name("dance case".to_owned());
        let worker = (thread.stack_size(STACK_BYTES).spawn(work))
            .map_err(|why| StageError::Invalid(format!("no thread could be started: {why}")))?;
        Ok(Self {
            explored,
            played: Vec::new(),
            orders: Some(orders),
            worker: Some(worker),
            coverage: Arc::default(),
            lease,
        })
    }

    /// Of calls at once, it gives the last one's answer.
    pub(crate) fn play(&mut self, planned: &PlannedStep) -> Result<Seen, StepError> {
        let (kinds, coverage) = (
            planned.resolved(self.explored, &mut self.played),
            self.coverage.clone(),
        );
        let limit = planned.as_call().map_or(DELIVERY_LIMIT, |_| CALL_LIMIT);
        self.order(limit, move |player, check_runner| {
            let mut all = Seen::default();
            for kind in kinds {
                let before = player.borrow().history.writes.len();
                let seen = check_runner.play(&Step::new(Origin::default(), kind));
                // A call that no grant lets in has not run.
                let error = seen
                    .as_ref()
                    .ok()
                    .and_then(|it| it.answer.as_ref()?.error.as_ref());
                let history = &mut player.borrow_mut().history;
                match matches!(error, Some(CallError::Unauthorized { .. })) {
                    true => CoverageCounter::default().absorb(history, before),
                    false => coverage.lock().absorb(history, before),
                }
                let earlier = std::mem::replace(&mut all, seen?);
                all.violations.splice(..0, earlier.violations);
                all.chances.extend(earlier.chances);
            }
            Ok(all)
        })
    }

    /// What peers would make of a forgery, and whether its agent is a stranger to `model`.
    pub(crate) fn try_forgery(
        &mut self,
        write: &ForgedWrite,
        model: &Write,
    ) -> Result<(PeerValidation, bool), StepError> {
        let (write, model) = (write.clone(), model.clone());
        self.order(CALL_LIMIT, move |player, _| {
            let player = &mut player.borrow_mut();
            Ok((
                player.try_forgery(&write)?,
                is_a_stranger(player, &write.by, &model),
            ))
        })
    }

    /// For each guided zome, the probes that have been set since this was last asked.
    pub(crate) fn take_probes(&self) -> Vec<ProbeSet> {
        let each = self.explored.guided().iter();
        each.map(|it| self.lease.take_probes(&it.probed).unwrap_or_default())
            .collect()
    }

    pub(crate) fn take_coverage(&self) -> CoverageCounter {
        std::mem::take(&mut self.coverage.lock())
    }

    fn order<T: Send + 'static>(
        &mut self,
        limit: Duration,
        work: impl FnOnce(&RefCell<Player>, &mut CheckRunner) -> Checked<T> + Send + 'static,
    ) -> Result<T, StepError> {
        let (orders, (sender, receiver)) =
            (self.orders.as_ref().ok_or(StepError::Hung)?, channel());
        let _ = orders.send(Box::new(move |player, check_runner| {
            drop(sender.send(work(player, check_runner)))
        }));
        match receiver.recv_timeout(limit) {
            Ok(done) => done.map_err(|it| StepError::Impossible(it.message.unwrap_or_default())),
            Err(RecvTimeoutError::Disconnected) => Err(StepError::Impossible(
                "the case's thread ended early".to_owned(),
            )),
            Err(RecvTimeoutError::Timeout) => {
                (self.orders, self.worker) = (None, None);
                Err(StepError::Hung)
            }
        }
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        self.orders = None;
        let _ = self.worker.take().map(JoinHandle::join);
    }
}
