//! A case on a hApp, as the engine plays it.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use parking_lot::Mutex;
use sweet_stage::Lease;
use user_text::roster_faults;

use super::check::check;
use super::play::{Player, Story};
use super::queue::Turn;
use super::step::{Script, Step};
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
}

impl Playable for Booking {
    fn outline(&self) -> Outline {
        Outline {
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
        let player = Player::new(self.venue.app.clone(), lease.cast(), lease.output().clone());
        Ok(Box::new(Show {
            booking: self,
            player: Rc::new(player.into()),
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
        let mut player = self.player.borrow_mut();
        // The template holds what it did.
        if index < player.story.step {
            return Ok(());
        }
        let take_log = || self.log.as_ref().map_or_else(Vec::new, |take| take());
        take_log();
        let step = &self.booking.script.steps[index];
        let (played, lines) = (player.play(step), take_log());
        if !lines.is_empty() {
            log::note(format!("step {}: {}", index + 1, step.word.described().1));
        }
        for line in lines {
            log::note(player.story.names.in_text(&line));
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
