//! A case on a hApp, as the engine plays it.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use dance_engine::case_file::DEFAULT_DEADLINE;
use dance_engine::log;
use dance_engine::player::{Checked, NotPlayed, Outline, Playable, Progress, RunningCase, Stopper};
use dance_report::{CaseEvent, Failure, STRICT_HINT, Verdict};
use dance_source::agent_list_faults;
use parking_lot::Mutex;
use sweet_stage::Lease;

use crate::checks::{self, allowance_line};
use crate::foreseen::Foreseen;
use crate::judge::{Ahead, CheckRunner, FaultJudge};
use crate::play::{History, Network, Player};
use crate::preflight::preflight;
use crate::queue::Turn;
use crate::run_context::ZomeLog;
use crate::runner::{PlannedCase, PlayNotes, Probing, Purpose};
use crate::steps::Step;
use crate::timeout_causes::unfinished;

/// The lease ends first, so that the next in turn finds its network in the pool.
type HeldLease = (Lease<History>, Turn);

struct PlayingCase<'a> {
    planned: &'a PlannedCase,
    player: Rc<RefCell<Player>>,
    lease: Arc<Mutex<Option<HeldLease>>>,
    log: Option<ZomeLog>,
    /// If the case names a check.
    check_runner: Option<CheckRunner>,
    /// In its place, if that check compares builds.
    foreseen: Option<Foreseen>,
    judge: Rc<RefCell<FaultJudge>>,
}

impl PlayingCase<'_> {
    fn play(&mut self, step: &Step) -> Checked {
        let violations = match (&self.foreseen, &mut self.check_runner) {
            (Some(foreseen), _) => foreseen.play(&mut self.player.borrow_mut(), step)?,
            (None, Some(check_runner)) => check_runner.play(step)?.violations,
            (None, None) => return step.play(&mut self.player.borrow_mut()),
        };
        let context = &self.planned.context;
        context.violations.lock().extend_from_slice(&violations);
        let Some(violation) = violations.iter().find(|it| !it.is_allowed(&context.app)) else {
            return Ok(());
        };
        let mut failure = violation.as_failure();
        let line = allowance_line(&violation.check, &[violation.scope()]);
        let advice =
            |it| format!("if that is intended, add this under `allow:` in dance.yaml: {it}");
        failure.hints.extend(line.map(advice));
        Err(failure.into())
    }
}

impl Drop for PlayingCase<'_> {
    fn drop(&mut self) {
        if let Ok(mut player) = self.player.try_borrow_mut() {
            *self.planned.notes.lock() = PlayNotes {
                scripted_only: player.scripted_only,
                has_a_fault: player.has_seen_a_fault,
                has_a_runaway: self
                    .judge
                    .try_borrow()
                    .is_ok_and(|it| it.has_seen_a_runaway),
            };
            // The types of other integrity zomes are not those that are counted.
            let mut integrity = player
                .app
                .catalog
                .zomes
                .iter()
                .filter(|it| it.code.is_integrity);
            let counts = integrity.all(|it| self.planned.context.app.catalog.has(it));
            if self.planned.purpose == Purpose::Verdict && counts {
                self.planned
                    .context
                    .coverage_counter
                    .lock()
                    .absorb(&mut player.history, 0);
            }
        }
    }
}

impl Playable for PlannedCase {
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
        let wrong = |why: String| {
            Some(NotPlayed::Failed(
                Failure::new(why).at(script.origin.clone()),
            ))
        };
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
        preflight(&self.context.builds, script)
            .err()
            .map(|it| NotPlayed::Failed(*it))
    }

    fn deadline(&self) -> Duration {
        self.script.deadline.unwrap_or(DEFAULT_DEADLINE)
    }

    fn open<'a>(&'a self, _: &'a AtomicBool) -> Checked<Box<dyn RunningCase + 'a>> {
        let unready = |why: String| Failure::new(why).at(self.script.origin.clone());
        let comparing = self
            .script
            .check
            .as_ref()
            .filter(|it| checks::compares_builds(it));
        let foreseen = comparing.map(|check| Foreseen::of(&self.context, &self.script, check));
        let (foreseen, on_its_side) = foreseen.transpose().map_err(unready)?.unzip();
        let script = on_its_side.as_ref().unwrap_or(&self.script);
        let template = self
            .context
            .template(script, self.shares_setup, self.network);
        let lease = template.and_then(|it| {
            // A live network is never used again, so its cases have nothing to wait for.
            let is_live = self.network == Network::Live;
            let queue = if is_live {
                Arc::default()
            } else {
                self.context.queue.clone()
            };
            let mut turn = queue.take_turn(self.script.agents.len());
            let lease = it.lease().map_err(|error| error.to_string())?;
            turn.begin();
            Ok((lease, turn))
        });
        let (lease, turn) = lease.map_err(unready)?;
        let player =
            (self.context).player(script, lease.cast(), lease.output().clone(), self.network);
        let player = player.and_then(|mut player| {
            if foreseen.is_some() {
                player.old_clients = self
                    .context
                    .build_at(self.script.build())
                    .ok()
                    .map(|it| it.catalog);
            }
            if self.probing != Probing::Off {
                player.probe()?;
            }
            if self.probing == Probing::FromGenesis {
                player.cast.probe_genesis()?;
            }
            Ok(player)
        });
        let player = Rc::new(RefCell::new(player.map_err(|it| unready(it.to_string()))?));
        let check_runner =
            |check| CheckRunner::new(player.clone(), self.context.rules.clone(), Some(check));
        Ok(Box::new(PlayingCase {
            planned: self,
            check_runner: self.script.check.clone().map(check_runner),
            foreseen,
            judge: Rc::new(FaultJudge::new(self.script.allowed.clone()).into()),
            player,
            lease: Arc::new(Some((lease, turn)).into()),
            log: self
                .context
                .log
                .lock()
                .clone()
                .filter(|_| self.network == Network::Live),
        }))
    }
}

impl RunningCase for PlayingCase<'_> {
    fn stopper(&self) -> Stopper {
        let (lease, app) = (
            Arc::downgrade(&self.lease),
            self.planned.context.app.clone(),
        );
        Box::new(move || {
            let held = lease.upgrade().and_then(|it| it.lock().take());
            held.map_or_else(Vec::new, |it| unfinished(&app, &it.0.cast()))
        })
    }

    fn step(&mut self, index: usize) -> Checked {
        // The template holds what it did.
        if index < self.player.borrow().history.step {
            return Ok(());
        }
        let log = self.log.clone();
        let take_log = || log.as_ref().map_or_else(Vec::new, |take| take());
        take_log();
        let steps = &self.planned.script.steps;
        let (step, ahead) = (&steps[index], Ahead::of(&steps[index + 1..]));
        let mut played = self.play(step);
        if self.planned.purpose != Purpose::Proof {
            played = (self.judge.borrow_mut()).step(&mut self.player.borrow_mut(), played, ahead);
        }
        let mut player = self.player.borrow_mut();
        player.tell_trace(played.as_mut().err().map(|it| &mut **it));
        for line in take_log() {
            log::note(format!(
                "step {}: {}",
                index + 1,
                player.history.names.in_text(&line)
            ));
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
        let timeline = self.player.borrow_mut().take_timeline();
        Some(CaseEvent::Happened { timeline })
    }

    fn play_unplanned_steps(&mut self, progress: Progress) {
        if let Some(body) = &self.planned.body {
            body(self.player.clone(), self.judge.clone(), progress);
        }
    }

    fn conclude(&mut self) -> Vec<CaseEvent> {
        let (planned, mut judge) = (self.planned, self.judge.borrow_mut());
        let mut warnings = judge
            .warnings(&self.player.borrow(), &planned.script)
            .into_iter();
        let is_strict = planned.context.is_strict.load(Ordering::Relaxed);
        let first = (is_strict && planned.purpose != Purpose::Proof).then(|| warnings.next());
        let failure = first.flatten().map(|it| it.with_hint(STRICT_HINT));
        self.player.borrow_mut().has_seen_a_fault |= failure.is_some();
        let failure = failure.map(|failure| CaseEvent::Failed { failure });
        failure
            .into_iter()
            .chain(warnings.map(|warning| CaseEvent::Warned { warning }))
            .collect()
    }
}
