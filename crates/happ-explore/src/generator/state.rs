//! A case as it is being made up, and its single steps.

use std::sync::Arc;
use std::time::Instant;

use dance_engine::explore::Dice;
use happ_cases::checks::{Violation, honest_write_refused};
use happ_cases::coverage::CoverageCounter;
use happ_cases::judge::{Answer, Seen};
use happ_cases::play::Write;
use happ_cases::steps::{AwaitAgreement, Heal, StepKind};
use happ_cases::term::{Term, flow};
use happ_cases::value::{Value, list_items, tells};

use crate::explored_app::ExploredApp;
use crate::input::Draft;
use crate::knowledge::Knowledge;
use crate::planned_step::{PlannedCall, PlannedStep};
use crate::remarks::Remarks;
use crate::session::{CALL_LIMIT, Session, StepError};
use crate::value_pool::ValuePool;

pub(crate) struct Generator<'a> {
    pub(super) explored: &'a ExploredApp,
    pub(super) knowledge: &'a mut Knowledge,
    pub(super) pool: ValuePool<'a>,
    pub(super) dice: Dice,
    pub(super) texts_made: usize,
    pub(super) played: Played,
    /// A partition stands.
    pub(super) is_parted: bool,
    /// The calls that have written since the last agreement: each one's id and agent.
    pub(super) undelivered: Vec<(usize, usize)>,
    /// The latest call that wrote.
    pub(super) last_write: Option<PlannedCall>,
    /// A call has written what none had.
    pub(super) has_news: bool,
    pub(super) is_over: bool,
    pub(super) deadline: Option<Instant>,
    /// Its inputs may have values of the author's cases. Every other case does without them.
    pub(super) uses_examples: bool,
    /// Its inputs name only their caller and that agent's things, so that the others stay strangers.
    pub(super) keeps_to_itself: bool,
    /// A function has been put on a schedule.
    pub(super) has_scheduled: bool,
    /// The role whose calls go to a clone.
    pub(super) cloned_role: Option<String>,
    /// The places in the plan of the calls that reached something new.
    pub(super) novelties: Vec<usize>,
    /// What checks would have forged: each with the id of its call.
    pub(super) leads: Vec<Lead>,
    pub(super) session: Session<'a>,
}

/// A write that is worth forging with another entry.
pub(super) struct Lead {
    pub(super) check: &'static str,
    pub(super) call: PlannedCall,
    /// Among the call's writes.
    pub(super) place: usize,
    pub(super) write: Write,
    pub(super) entry: Value,
}

/// What came of a case.
#[derive(Default)]
pub(crate) struct Played {
    /// Each with whether it changed or left anything.
    pub(crate) plan: Vec<(PlannedStep, bool)>,
    /// Each with how many steps it took.
    pub(crate) violations: Vec<(usize, Violation)>,
    /// What comparing it with the old build has shown, each with the steps up to it.
    pub(crate) differences: Vec<(Vec<(PlannedStep, bool)>, Violation)>,
    /// A step did not end.
    pub(crate) has_hung: bool,
    pub(crate) remarks: Remarks,
    /// The steps that lead to what it reached first, as far as it knew.
    pub(crate) opening: Option<Arc<[PlannedStep]>>,
    /// There was no time to play it.
    pub(crate) is_skipped: bool,

    pub(crate) coverage: CoverageCounter,
}

/// A call that has been made.
pub(super) struct Done {
    pub(super) call: PlannedCall,
    pub(super) answer: Answer,
    /// It succeeded or failed as that function had not before.
    pub(super) is_new: bool,
}

impl Done {
    pub(super) fn has_written(&self) -> bool {
        !self.answer.writes.is_empty()
    }

    /// Whether it wrote, or returned something that it was not given.
    pub(super) fn has_got_somewhere(&self) -> bool {
        self.has_written()
            || self
                .answer
                .result
                .as_ref()
                .is_ok_and(|it| tells(it, &self.answer.input))
    }

    /// Those of the list that it returned.
    pub(super) fn items(&self) -> Vec<Value> {
        self.answer
            .result
            .as_ref()
            .map(list_items)
            .unwrap_or_default()
    }
}

impl<'a> Generator<'a> {
    pub(crate) fn new(
        explored: &'a ExploredApp,
        knowledge: &'a mut Knowledge,
        session: Session<'a>,
        dice: Dice,
        deadline: Option<Instant>,
    ) -> Self {
        Self {
            explored,
            knowledge,
            pool: ValuePool::new(explored),
            dice,
            texts_made: 0,
            played: Played::default(),
            is_parted: false,
            undelivered: Vec::new(),
            last_write: None,
            has_news: false,
            is_over: false,
            deadline,
            uses_examples: false,
            keeps_to_itself: false,
            has_scheduled: false,
            cloned_role: None,
            novelties: Vec::new(),
            leads: Vec::new(),
            session,
        }
    }

    pub(super) fn next_id(&self) -> usize {
        let ids = self.played.plan.iter().filter_map(|it| it.0.id());
        ids.map(|it| it + 1).max().unwrap_or(0)
    }

    pub(super) fn plan_call(&self, function: usize, by: usize, draft: &Draft) -> PlannedCall {
        self.plan_with(function, by, draft.input.clone())
    }

    pub(super) fn plan_with(&self, function: usize, by: usize, input: Term) -> PlannedCall {
        let is_in_a_clone =
            self.cloned_role.as_ref() == Some(&self.explored.functions[function].zome.role);
        PlannedCall {
            is_in_a_clone,
            ..PlannedCall::new(self.next_id(), function, by, input)
        }
    }

    /// Gives what came of it, but for what is kept here.
    pub(super) fn play(&mut self, planned: PlannedStep) -> Result<Seen, StepError> {
        if self.is_over {
            return Ok(Seen::default());
        }
        let seen = self.session.play(&planned);
        if let PlannedStep::Other(kind @ (StepKind::Partition(_) | StepKind::Heal(_))) = &planned {
            self.is_parted = matches!(kind, StepKind::Partition(_));
        } else if planned.is_agreement() && !self.is_parted {
            self.undelivered.clear();
        }
        let is_a_call = planned.as_call().is_some();
        self.played.plan.push((planned, !is_a_call));
        self.is_over = matches!(seen, Err(StepError::Hung));
        self.played.has_hung |= self.is_over;
        let mut seen = seen?;
        self.played.remarks.chances.append(&mut seen.chances);
        (self.knowledge.permissions).extend(seen.accepted.drain(..).map(|it| (it, true)));
        for (agent, action) in &seen.arrivals {
            self.pool.accepted(agent, action);
        }
        // The agents no longer hold the same, and all that follows would show only that.
        self.is_over = seen
            .violations
            .iter()
            .any(|it| it.is(honest_write_refused::WORD));
        let count = self.played.plan.len();
        (self.played.violations).extend(seen.violations.drain(..).map(|it| (count, it)));
        Ok(seen)
    }

    /// A step that is no call. The case ends if it cannot be played.
    pub(super) fn network(&mut self, step: impl Into<StepKind>) -> Option<Seen> {
        let step = step.into();
        let what = step.describe();
        let seen = self.play(PlannedStep::Other(step));
        self.is_over |= seen.is_err();
        seen.map_err(|it| self.note_trouble(&format!("the step \"{what}\""), it))
            .ok()
    }

    pub(super) fn note_trouble(&mut self, what: &str, error: StepError) {
        let why = match error {
            StepError::Impossible(why) => why,
            StepError::Hung => "it did not end".to_owned(),
        };
        self.played
            .remarks
            .troubles
            .push((format!("{what} could not be played"), why));
    }

    /// Plays a step with `call` in it, and learns nothing from its outcome.
    pub(super) fn play_aside(
        &mut self,
        planned: PlannedStep,
        call: &PlannedCall,
    ) -> Option<Answer> {
        let seen = self.play(planned).map_err(|error| {
            self.knowledge.functions[call.function].hangs +=
                u32::from(matches!(error, StepError::Hung));
            self.note_error(call, error);
        });
        self.take_probes(Some(call.function));
        seen.ok()?.answer
    }

    pub(super) fn agree(&mut self) {
        if self.is_parted {
            self.network(Heal);
        }
        let has_just = self
            .played
            .plan
            .last()
            .is_some_and(|it| it.0.is_agreement());
        if !has_just {
            self.network(AwaitAgreement);
        }
    }

    /// Agrees, unless nothing has been written since the last time.
    pub(super) fn catch_up(&mut self) {
        if !self.undelivered.is_empty() || self.is_parted {
            self.agree();
        }
    }

    pub(super) fn note_error(&mut self, call: &PlannedCall, error: StepError) {
        let function = &self.explored.functions[call.function].title;
        let why = match error {
            StepError::Impossible(why) => why,
            StepError::Hung => format!(
                "it did not return within {CALL_LIMIT:?}, given {}",
                flow(&call.input)
            ),
        };
        (self.played.remarks.troubles)
            .push((format!("a call of {function} could not be played"), why));
    }

    pub(super) fn any_agent(&mut self) -> usize {
        self.dice.below(self.explored.agents.len())
    }

    /// The agent itself, if it is alone.
    pub(super) fn other_than(&mut self, agent: usize) -> usize {
        let count = self.explored.agents.len();
        (agent + 1 + self.dice.below(count - 1)) % count
    }
}
