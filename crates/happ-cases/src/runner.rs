//! A case on a hApp, as the engine plays it.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use dance_engine::case_file::DEFAULT_DEADLINE;
use dance_engine::player::{Checked, Outline, RunningCase, Playable, Progress, NotPlayed, Stopper};
use dance_engine::{log, player};
use dance_report::{CaseEvent, CaseReport, Failure, STRICT_HINT, Verdict};
use dance_source::{agent_list_faults, suggest};
use parking_lot::Mutex;
use sweet_stage::Lease;

use crate::check::{check, lacking_for};
use crate::check_kind::CheckKind;
use crate::inspect::{Ahead, Inspector, Judge};
use crate::play::{Control, Network, Player, Story};
use crate::queue::Turn;
use crate::step::{Script, Step, Word};
use crate::unfinished::unfinished;
use crate::venue::{Venue, ZomeLog};

/// Rust code that makes a case's steps as it goes.
pub(crate) type Body = Arc<dyn Fn(Rc<RefCell<Player>>, Rc<RefCell<Judge>>, Progress) + Send + Sync>;

#[derive(Clone)]
pub struct Booking {
    pub venue: Arc<Venue>,
    pub script: Arc<Script>,
    pub shares_setup: bool,
    pub body: Option<Body>,
    pub network: Network,
    pub purpose: Purpose,
    /// Filled in when the case has been played.
    pub remarks: Arc<Mutex<Remarks>>,
}

/// Why a case is played.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Verdict,
    /// To learn how it goes under other conditions. It counts for no coverage.
    Trial,
    /// To show an exploration's finding, which only its own check may do.
    Proof,
}

/// What a play has shown besides its report.
#[derive(Clone, Copy, Default)]
pub struct Remarks {
    pub(crate) control: Option<Control>,
    /// It failed for a fault, or for something else that only a scripted network can see.
    pub(crate) has_a_fault: bool,
    pub(crate) has_a_runaway: bool,
}

/// The lease ends first, so that the next in turn finds its network in the pool.
type Tenancy = (Lease<Story>, Turn);

struct Show<'a> {
    booking: &'a Booking,
    player: Rc<RefCell<Player>>,
    lease: Arc<Mutex<Option<Tenancy>>>,
    log: Option<ZomeLog>,
    /// If the case names a check.
    inspector: Option<Inspector>,
    judge: Rc<RefCell<Judge>>,
}

impl Booking {
    pub fn new(venue: Arc<Venue>, script: Script) -> Self {
        Self {
            venue,
            script: Arc::new(script),
            shares_setup: false,
            body: None,
            network: Network::Scripted,
            purpose: Purpose::Verdict,
            remarks: Arc::default(),
        }
    }

    /// Plays it once.
    pub fn play(mut self) -> (CaseReport, Remarks) {
        self.remarks = Arc::default();
        let remarks = self.remarks.clone();
        let report = player::play(Arc::new(self), &[]);
        (report, *remarks.lock())
    }

    /// Why a case's `check` could never fail, if that is so.
    fn objection_to(&self, check: &str) -> Option<String> {
        let own = self.venue.app.invariants.iter().map(|it| &*it.name);
        let own = own.chain(self.venue.rules.iter().map(|it| &*it.0));
        let Some(kind) = CheckKind::of(check) else {
            let agrees =
                (self.script.steps.iter()).any(|it| matches!(it.word, Word::AwaitAgreement));
            if own.clone().any(|it| it == check) {
                return (!agrees)
                    .then(|| "an invariant is asked only at `await_agreement`".to_owned());
            }
            let nearest = suggest(check, own.chain(CheckKind::ALL.map(CheckKind::word)));
            let nearest = nearest.map(|it| format!("; did you mean `{it}`?"));
            return Some(format!(
                "`{check}` is no check, and no invariant of dance.yaml{}",
                nearest.unwrap_or_default()
            ));
        };
        let lacking = lacking_for(kind, &self.script)?;
        Some(format!("`{check}` cannot fail in a case without {lacking}"))
    }
}

impl Show<'_> {
    fn play(&mut self, step: &Step) -> Checked {
        let Some(inspector) = &mut self.inspector else {
            return self.player.borrow_mut().play(step);
        };
        let (venue, breaches) = (&self.booking.venue, inspector.play(step)?.breaches);
        venue.breaches.lock().extend_from_slice(&breaches);
        let unallowed = breaches.iter().find(|it| !it.is_allowed(&venue.app));
        unallowed.map_or(Ok(()), |it| Err(it.as_failure().into()))
    }
}

impl Drop for Show<'_> {
    fn drop(&mut self) {
        if let Ok(mut player) = self.player.try_borrow_mut() {
            *self.booking.remarks.lock() = Remarks {
                control: player.control,
                has_a_fault: player.has_seen_a_fault,
                has_a_runaway: self
                    .judge
                    .try_borrow()
                    .is_ok_and(|it| it.has_seen_a_runaway),
            };
            if self.booking.purpose == Purpose::Verdict {
                self.booking.venue.tally.lock().absorb(&mut player.story, 0);
            }
        }
    }
}

impl Playable for Booking {
    fn outline(&self) -> Outline {
        Outline {
            core: None,
            name: self.script.name.clone(),
            description: self.script.description.clone(),
            lane: None,
            steps: self.script.steps.iter().map(Step::outline).collect(),
        }
    }

    fn why_not_played(&self) -> Option<NotPlayed> {
        let script = &self.script;
        let wrong =
            |why: String| Some(NotPlayed::Failed(Failure::new(why).at(script.origin.clone())));
        if let Some(reason) = &script.skip_reason {
            return Some(NotPlayed::Ignored(Verdict::Skipped, reason.clone()));
        }
        if let Some(fault) = agent_list_faults(&script.agents).next() {
            return wrong(fault.to_string());
        }
        if script.steps.is_empty() && self.body.is_none() {
            return wrong("the case has no steps, so it would check nothing".to_owned());
        }
        if let Some(why) = (script.check.as_ref()).and_then(|it| self.objection_to(it)) {
            return wrong(why);
        }
        check(&self.venue.app, script)
            .err()
            .map(|it| NotPlayed::Failed(*it))
    }

    fn deadline(&self) -> Duration {
        self.script.deadline.unwrap_or(DEFAULT_DEADLINE)
    }

    fn open<'a>(&'a self, _: &'a AtomicBool) -> Checked<Box<dyn RunningCase + 'a>> {
        let template = self
            .venue
            .template(&self.script, self.shares_setup, self.network);
        let lease = template.and_then(|it| {
            // A live network is never used again, so its cases have nothing to wait for.
            let is_live = self.network == Network::Live;
            let queue = if is_live { Arc::default() } else { it.queue };
            let mut turn = queue.take_turn(self.script.agents.len());
            let lease = it.template.lease().map_err(|error| error.to_string())?;
            turn.begin();
            Ok((lease, turn))
        });
        let unready = |why: String| Failure::new(why).at(self.script.origin.clone());
        let (lease, turn) = lease.map_err(unready)?;
        let player = (self.venue).player(
            &self.script,
            lease.cast(),
            lease.output().clone(),
            self.network,
        );
        let player = Rc::new(RefCell::new(player.map_err(|it| unready(it.to_string()))?));
        let inspector =
            |check| Inspector::new(player.clone(), self.venue.rules.clone(), Some(check));
        Ok(Box::new(Show {
            booking: self,
            inspector: self.script.check.clone().map(inspector),
            judge: Rc::new(Judge::new(self.script.allowed.clone()).into()),
            player,
            lease: Arc::new(Some((lease, turn)).into()),
            log: self.venue.log.lock().clone(),
        }))
    }
}

impl RunningCase for Show<'_> {
    fn stopper(&self) -> Stopper {
        let (lease, app) = (Arc::downgrade(&self.lease), self.booking.venue.app.clone());
        Box::new(move || {
            let tenancy = lease.upgrade().and_then(|it| it.lock().take());
            tenancy.map_or_else(Vec::new, |it| unfinished(&app, &it.0.cast()))
        })
    }

    fn step(&mut self, index: usize) -> Checked {
        // The template holds what it did.
        if index < self.player.borrow().story.step {
            return Ok(());
        }
        let log = self.log.clone();
        let take_log = || log.as_ref().map_or_else(Vec::new, |take| take());
        take_log();
        let steps = &self.booking.script.steps;
        let (step, ahead) = (&steps[index], Ahead::of(&steps[index + 1..]));
        let mut played = self.play(step);
        if self.booking.purpose != Purpose::Proof {
            played = (self.judge.borrow_mut()).step(&mut self.player.borrow_mut(), played, ahead);
        }
        let lines = take_log();
        if !lines.is_empty() {
            log::note(format!("step {}: {}", index + 1, step.word.described().1));
        }
        for line in lines {
            log::note(self.player.borrow().story.names.in_text(&line));
        }
        played
    }

    fn zome_calls(&self) -> u64 {
        self.player.borrow().zome_calls
    }

    fn named(&self, failure: Failure) -> Failure {
        self.player.borrow().named(failure)
    }

    fn logs_each_step(&self) -> bool {
        false
    }

    fn take_event(&mut self) -> Option<CaseEvent> {
        let timeline = self.player.borrow_mut().news();
        Some(CaseEvent::Happened { timeline })
    }

    fn play_unplanned_steps(&mut self, progress: Progress) {
        if let Some(body) = &self.booking.body {
            body(self.player.clone(), self.judge.clone(), progress);
        }
    }

    fn conclude(&mut self) -> Vec<CaseEvent> {
        let (booking, mut judge) = (self.booking, self.judge.borrow_mut());
        let mut warnings = judge
            .warnings(&self.player.borrow(), &booking.script)
            .into_iter();
        let is_strict = booking.venue.is_strict.load(Ordering::Relaxed);
        let first = (is_strict && booking.purpose != Purpose::Proof).then(|| warnings.next());
        let failure = first.flatten().map(|it| it.with_hint(STRICT_HINT));
        self.player.borrow_mut().has_seen_a_fault |= failure.is_some();
        let failure = failure.map(|failure| CaseEvent::Failed { failure });
        failure
            .into_iter()
            .chain(warnings.map(|warning| CaseEvent::Warned { warning }))
            .collect()
    }
}
