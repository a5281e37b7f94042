//! What a case's handles share: the player, and the step that is open.
//!
//! A step stays open until the next begins, since checks follow their call. A failure ends the
//! author's code by unwinding.

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;

use dance_engine::player::{Checked, Progress, panic_text};
use dance_report::{CaseEvent, Failure};
use dance_source::Origin;
use serde::Serialize;

use crate::judge::{Ahead, FaultJudge};
use crate::play::{FinishedCall, Player};
use crate::steps::{Step, StepKind};
use crate::term::Term;
use crate::value::unpack;

/// What the author's code is unwound with, once the case has its verdict.
struct Ended;

pub(super) struct SharedCase {
    pub(super) player: Rc<RefCell<Player>>,
    /// None for the steps of an invariant.
    judge: Option<Rc<RefCell<FaultJudge>>>,
    progress: RefCell<Progress>,
    /// The last call, or the last that were made at once, but for those of which the case has said
    /// how they fail. They must have succeeded.
    pub(super) unclaimed: RefCell<Vec<Rc<FinishedCall>>>,
    has_ended: Cell<bool>,
}

impl SharedCase {
    /// Runs the author's code, and ends the case's last step.
    pub(super) fn run(
        player: Rc<RefCell<Player>>,
        judge: Option<Rc<RefCell<FaultJudge>>>,
        progress: Progress,
        origin: &Origin,
        code: impl FnOnce(Rc<Self>),
    ) {
        let case = Rc::new(Self {
            player,
            judge,
            progress: progress.into(),
            unclaimed: RefCell::default(),
            has_ended: Cell::new(false),
        });
        let panic = catch_unwind(AssertUnwindSafe(|| code(case.clone()))).err();
        let has_steps = case.player.borrow().history.step > 0;
        let own_fault = match panic {
            Some(panic) => Some(format!("panicked: {}", panic_text(&*panic))),
            None => {
                (!has_steps).then(|| "the case has no steps, so it would check nothing".to_owned())
            }
        };
        let own_fault = own_fault.map(|why| Failure {
            origin: (!has_steps).then(|| origin.clone()),
            ..Failure::new(why)
        });
        let failure = case.unclaimed_failure().or(own_fault);
        case.end_step(case.judged(failure, Ahead::Nothing));
    }

    /// Ends the open step, and opens one for `kind` at the caller's line.
    #[track_caller]
    pub(super) fn begin(&self, kind: impl Into<StepKind>) -> Step {
        let step = Step::new(Origin::caller(), kind.into());
        let outline = step.outline();
        let failure = self.judged(self.unclaimed_failure(), Ahead::AnySteps);
        if failure.is_none() && !self.has_ended.get() {
            self.progress.borrow().send(CaseEvent::StepAdded {
                step: outline.clone(),
            });
        }
        if !self.end_step(failure) {
            resume_unwind(Box::new(Ended));
        }
        self.progress
            .borrow_mut()
            .begin(&outline, self.player.borrow().zome_calls);
        step
    }

    #[track_caller]
    pub(super) fn play(&self, kind: impl Into<StepKind>) {
        let step = self.begin(kind);
        self.with(|player| step.play(player));
    }

    /// Does `work`. If that fails, so does the case, at the caller's line.
    #[track_caller]
    pub(super) fn with<T>(&self, work: impl FnOnce(&mut Player) -> Checked<T>) -> T {
        let (result, origin) = (work(&mut self.player.borrow_mut()), Origin::caller());
        result.unwrap_or_else(|failure| {
            self.end_step(self.judged(Some(failure.at(origin)), Ahead::AnySteps));
            resume_unwind(Box::new(Ended))
        })
    }

    #[track_caller]
    pub(super) fn term(&self, value: impl Serialize, is_pattern: bool) -> Term {
        let bytes = rmp_serde::to_vec_named(&value)
            .map_err(|it| format!("the value cannot be encoded: {it}"));
        let value = bytes.and_then(|it| {
            unpack(&it).ok_or("the value is nested past the limit of 128 levels".into())
        });
        self.with(|_| Ok(Term::of_value(value.map_err(Failure::new)?, is_pattern)))
    }

    /// A part of a reason.
    #[track_caller]
    pub(super) fn telling(&self, text: &str) -> String {
        let blank =
            || Failure::new("every reason contains a blank text, so this would check no reason");
        let text = Some(text.to_owned()).filter(|it| !it.trim().is_empty());
        self.with(|_| Ok(text.ok_or_else(blank)?))
    }

    /// How the open step ends, given the `failure` of its own checks.
    fn judged(&self, failure: Option<Failure>, ahead: Ahead) -> Option<Failure> {
        let player = &mut self.player.borrow_mut();
        let is_open = !self.has_ended.get() && player.history.step > 0;
        let Some(judge) = self.judge.as_ref().filter(|_| is_open) else {
            return failure;
        };
        let played = failure.map_or(Ok(()), |it| Err(it.into()));
        judge
            .borrow_mut()
            .step(player, played, ahead)
            .err()
            .map(|it| *it)
    }

    fn unclaimed_failure(&self) -> Option<Failure> {
        let (calls, player) = (self.unclaimed.take(), self.player.borrow());
        calls
            .iter()
            .find_map(|it| player.require_success(it).err())
            .map(|it| *it)
    }

    /// Says whether the case goes on. Only its first failure counts.
    fn end_step(&self, mut failure: Option<Failure>) -> bool {
        if self.has_ended.get() {
            return false;
        }
        let (mut player, mut progress) = (self.player.borrow_mut(), self.progress.borrow_mut());
        // The steps of an invariant are a part of the step that asks it.
        if self.judge.is_some() {
            player.tell_trace(failure.as_mut());
        }
        progress.send(CaseEvent::Happened {
            timeline: player.take_timeline(),
        });
        let goes_on = progress.end(failure.map(|it| player.named(it)), player.zome_calls);
        self.has_ended.set(!goes_on);
        goes_on
    }
}
