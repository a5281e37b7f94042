//! A case as it is being made up, and its single steps.

use std::time::Instant;

use dance_engine::explore::Dice;
use happ_cases::checks::{Violation, honest_write_refused};
use happ_cases::judge::Answer;
use happ_cases::steps::{AwaitAgreement, Heal, StepKind};
use happ_cases::term::flow;

use crate::explored_app::ExploredApp;
use crate::input::Draft;
use crate::knowledge::Knowledge;
use crate::planned_step::{PlannedCall, PlannedStep};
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
    session: Session<'a>,
}

/// What came of a case.
#[derive(Default)]
pub(crate) struct Played {
    /// Each with whether it changed or left anything.
    pub(crate) plan: Vec<(PlannedStep, bool)>,
    /// Each with how many steps it took.
    pub(crate) violations: Vec<(usize, Violation)>,
    /// What could not be played: where, and why.
    pub(crate) troubles: Vec<(String, String)>,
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
            session,
        }
    }

    pub(super) fn next_id(&self) -> usize {
        let calls = self.played.plan.iter().filter_map(|it| it.0.as_call());
        calls.map(|it| it.id + 1).max().unwrap_or(0)
    }

    pub(super) fn plan_call(&self, function: usize, by: usize, draft: &Draft) -> PlannedCall {
        PlannedCall {
            id: self.next_id(),
            function,
            by,
            input: draft.input.clone(),
            is_compared: false,
            is_ordinary: false,
        }
    }

    /// Gives a call's answer, if it has one.
    pub(super) fn play(&mut self, planned: PlannedStep) -> Result<Option<Answer>, StepError> {
        if self.is_over {
            return Ok(None);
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
        let seen = seen?;
        for (agent, action) in &seen.arrivals {
            self.pool.accepted(agent, action);
        }
        // The agents no longer hold the same, and all that follows would show only that.
        self.is_over = seen
            .violations
            .iter()
            .any(|it| it.is(honest_write_refused::WORD));
        let count = self.played.plan.len();
        (self.played.violations).extend(seen.violations.into_iter().map(|it| (count, it)));
        Ok(seen.answer)
    }

    /// A step that is no call.
    pub(super) fn network(&mut self, step: impl Into<StepKind>) {
        let why = match self.play(PlannedStep::Other(step.into())) {
            Ok(_) => return,
            Err(StepError::Impossible(why)) => why,
            Err(StepError::Hung) => "it did not end".to_owned(),
        };
        self.is_over = true;
        self.played.troubles.push(("a delivery".to_owned(), why));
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

    pub(super) fn note_error(&mut self, call: &PlannedCall, error: StepError) {
        let function = &self.explored.functions[call.function].title;
        let why = match error {
            StepError::Impossible(why) => why,
            StepError::Hung => format!(
                "it did not return within {CALL_LIMIT:?}, given {}",
                flow(&call.input)
            ),
        };
        (self.played.troubles).push((format!("a call of {function}"), why));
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
