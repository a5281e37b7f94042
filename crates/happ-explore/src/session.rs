//! One lease, whose steps are played on a thread of their own, so that a call which never returns
//! can be given up.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use dance_engine::player::Checked;
use happ_cases::inspect::{Inspector, Seen};
use happ_cases::play::{Player, Story};
use happ_cases::step::Step;
use sweet_stage::{Lease, StageError};

use crate::act::Act;
use crate::ground::Ground;

pub(crate) const CALL_LIMIT: Duration = Duration::from_secs(20);
/// It validates all that the calls before it wrote.
const DELIVERY_LIMIT: Duration = Duration::from_secs(120);
const STACK_BYTES: usize = 16 << 20;

pub(crate) struct Session<'a> {
    ground: &'a Ground,
    /// For each step so far, its id if it is a call.
    played: Vec<Option<usize>>,
    steps: Option<Sender<Step>>,
    seen: Receiver<Checked<Seen>>,
    /// None once a step has hung.
    worker: Option<JoinHandle<()>>,
    _lease: Lease<Story>,
}

pub(crate) enum Mishap {
    /// The step could not be played, for this reason.
    Impossible(String),
    Hung,
}

impl<'a> Session<'a> {
    /// With no check named, all are asked, and the case counts for coverage.
    pub(crate) fn open(ground: &'a Ground, only: Option<&str>) -> Result<Self, StageError> {
        let (lease, venue) = (ground.template.lease()?, ground.venue.clone());
        lease.cast().reseed(venue.app.seed)?;
        let player = Player::new(venue.app.clone(), lease.cast(), lease.output().clone());
        let ((steps, orders), (answers, seen)) = (channel::<Step>(), channel());
        let only = only.map(str::to_owned);
        let work = move || {
            let (player, counts) = (Rc::new(RefCell::new(player)), only.is_none());
            let mut inspector = Inspector::new(player.clone(), venue.rules.clone(), only);
            for step in orders {
                let before = player.borrow().story.writes.len();
                let seen = inspector.play(&step);
                if counts {
                    (venue.tally.lock()).absorb(&mut player.borrow_mut().story, before);
                }
                let _ = answers.send(seen);
            }
        };
        let thread = std::thread::Builder::new().name("dance case".to_owned());
        let worker = (thread.stack_size(STACK_BYTES).spawn(work))
            .map_err(|why| StageError::Invalid(format!("no thread could be started: {why}")))?;
        Ok(Self {
            ground,
            played: Vec::new(),
            steps: Some(steps),
            seen,
            worker: Some(worker),
            _lease: lease,
        })
    }

    pub(crate) fn play(&mut self, act: &Act) -> Result<Seen, Mishap> {
        let steps = self.steps.as_ref().ok_or(Mishap::Hung)?;
        let _ = steps.send(act.step(self.ground, &self.played));
        self.played.push(act.turn().map(|it| it.id));
        let limit = act.turn().map_or(DELIVERY_LIMIT, |_| CALL_LIMIT);
        let seen = match self.seen.recv_timeout(limit) {
            Ok(seen) => seen,
            Err(RecvTimeoutError::Disconnected) => {
                return Err(Mishap::Impossible(
                    "the case's thread ended early".to_owned(),
                ));
            }
            Err(RecvTimeoutError::Timeout) => {
                (self.steps, self.worker) = (None, None);
                return Err(Mishap::Hung);
            }
        };
        seen.map_err(|it| Mishap::Impossible(it.message.unwrap_or_default()))
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        self.steps = None;
        let _ = self.worker.take().map(JoinHandle::join);
    }
}
