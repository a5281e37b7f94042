//! A case on a hApp, as the engine plays it.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use parking_lot::Mutex;
use sweet_stage::Lease;
use user_text::{roster_faults, suggest};

use super::check::{check, lacking_for};
use super::check_kind::CheckKind;
use super::inspect::Inspector;
use super::play::{Player, Story};
use super::queue::Turn;
use super::step::{Script, Step, Word};
use super::venue::{Venue, ZomeLog};
use crate::engine::case_file::DEFAULT_DEADLINE;
use crate::engine::player::{Checked, Outline, Performance, Playable, Progress, Refusal, Stopper};
use crate::engine::report::{CaseEvent, Failure, Verdict, log};

/// Rust code that makes a case's steps as it goes.
pub(crate) type Body = Arc<dyn Fn(Rc<RefCell<Player>>, Progress) + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Booking {
    pub(crate) venue: Arc<Venue>,
    pub(crate) script: Arc<Script>,
    pub(crate) shares_setup: bool,
    pub(crate) body: Option<Body>,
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
}

impl Booking {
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
            self.booking.venue.tally.lock().absorb(&mut player.story, 0);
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

    fn refusal(&self) -> Option<Refusal> {
        let script = &self.script;
        let wrong =
            |why: String| Some(Refusal::Failed(Failure::new(why).at(script.origin.clone())));
        if let Some(reason) = &script.skip_reason {
            return Some(Refusal::Unplayed(Verdict::Skipped, reason.clone()));
        }
        if let Some(fault) = roster_faults(&script.agents).next() {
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
            .map(|it| Refusal::Failed(*it))
    }

    fn deadline(&self) -> Duration {
        self.script.deadline.unwrap_or(DEFAULT_DEADLINE)
    }

    fn open<'a>(&'a self, _: &'a AtomicBool) -> Checked<Box<dyn Performance + 'a>> {
        let template = self.venue.template(&self.script, self.shares_setup);
        let lease = template.and_then(|it| {
            let turn = it.queue.take_turn(self.script.agents.len());
            Ok((
                it.template.lease().map_err(|error| error.to_string())?,
                turn,
            ))
        });
        let (lease, turn) =
            lease.map_err(|why| Failure::new(why).at(self.script.origin.clone()))?;
        let mut player = Player::new(self.venue.app.clone(), lease.cast(), lease.output().clone());
        player.unvalidated.clone_from(&self.script.unvalidated);
        let player = Rc::new(RefCell::new(player));
        let inspector =
            |check| Inspector::new(player.clone(), self.venue.rules.clone(), Some(check));
        Ok(Box::new(Show {
            booking: self,
            inspector: self.script.check.clone().map(inspector),
            player,
            lease: Arc::new(Some((lease, turn)).into()),
            log: self.venue.log.lock().clone(),
        }))
    }
}

impl Performance for Show<'_> {
    fn stopper(&self) -> Stopper {
        let lease = Arc::downgrade(&self.lease);
        Box::new(move || drop(lease.upgrade().and_then(|it| it.lock().take())))
    }

    fn step(&mut self, index: usize) -> Checked {
        // The template holds what it did.
        if index < self.player.borrow().story.step {
            return Ok(());
        }
        let log = self.log.clone();
        let take_log = || log.as_ref().map_or_else(Vec::new, |take| take());
        take_log();
        let step = &self.booking.script.steps[index];
        let (played, lines) = (self.play(step), take_log());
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

    fn heads_the_log(&self) -> bool {
        false
    }

    fn news(&mut self) -> Option<CaseEvent> {
        let timeline = self.player.borrow_mut().news();
        Some(CaseEvent::Happened { timeline })
    }

    fn improvise(&mut self, progress: Progress) {
        if let Some(body) = &self.booking.body {
            body(self.player.clone(), progress);
        }
    }
}
