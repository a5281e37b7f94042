//! What defines a check.

use dance_engine::player::Checked;
use sweet_stage::Delivery;

use super::violation::Violation;
use crate::play::{FinishedCall, Player, SeenIncident};
use crate::script::Script;
use crate::steps::StepKind;
use crate::value::Value;

/// Something that holds for nearly every hApp, and so can be checked with no model of it.
///
/// Each case gets a new value, which may remember the case's earlier steps. A check implements those
/// of the `on_` methods in which it can fail.
pub trait Check: Send {
    /// Its name in case files, in `dance.yaml` and in reports.
    fn word(&self) -> &'static str;

    /// Whether it holds in every case, and not only in an exploration. Such a check is about faults,
    /// and an ordinary case shows it only incidents and refused writes.
    fn holds_in_every_case(&self) -> bool {
        false
    }

    /// Whether `dance.yaml` may allow it. A single case may allow any fault.
    fn may_be_allowed(&self) -> bool {
        true
    }

    /// Whether a finding is about an entry type, as well as a function.
    fn concerns_entries(&self) -> bool {
        false
    }

    /// What a case must have for the check to be able to fail in it.
    fn needs(&self) -> Needs {
        Needs::Call
    }

    /// A step has set off `incident`. `found` has what the step's earlier incidents have shown.
    fn on_incident(
        &mut self,
        _player: &Player,
        _incident: &SeenIncident,
        _found: &mut [Violation],
    ) -> Option<Violation> {
        None
    }

    /// A call has ended, well or not.
    fn on_call(
        &mut self,
        _player: &Player,
        _made: &FinishedCall,
        _learnt: &mut Learnt,
    ) -> Option<Violation> {
        None
    }

    /// A call with `same_for_all` has written nothing, while all agents hold the same data.
    fn on_shared_read(
        &mut self,
        _player: &mut Player,
        _made: &FinishedCall,
        _learnt: &mut Learnt,
    ) -> Checked<Option<Violation>> {
        Ok(None)
    }

    /// Writes have been delivered. `is_final` if everything has reached everyone, so that what still
    /// waits will always wait.
    fn on_delivery(
        &mut self,
        _player: &Player,
        _delivery: &Delivery,
        _is_final: bool,
    ) -> Vec<Violation> {
        Vec::new()
    }
}

/// What checks have learnt from a call, for the explorer to build on.
#[derive(Default)]
pub struct Learnt {
    /// The entry of the call before this one, which was refused where this one's was accepted.
    pub barred: Option<Value>,
    /// Whether every agent got this result, if they were compared.
    pub is_shared: Option<bool>,
}

/// What a case must have for a check to be able to fail in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Needs {
    /// Any call.
    Call,
    /// A write, a change to it, and a look at what came of that.
    ThreeSteps,
    /// A write that reaches a peer.
    Delivery,
    /// A call that every agent makes.
    ComparedCall,
}

impl Needs {
    /// Whether a lone agent can never have it.
    pub fn takes_a_peer(self) -> bool {
        matches!(self, Self::Delivery | Self::ComparedCall)
    }

    /// It in words, if the case lacks it.
    pub(crate) fn lacking_in(self, script: &Script) -> Option<&'static str> {
        let delivers =
            |it: &StepKind| matches!(it, StepKind::AwaitAgreement(_) | StepKind::Deliver(_));
        let compares = |it: &StepKind| it.as_call().is_some_and(|it| it.is_compared());
        let (holds, what) = match self {
            Self::Call => (script.has_step(|it| it.as_call().is_some()), "a call"),
            Self::ThreeSteps => (script.steps.len() >= 3, "three steps"),
            Self::Delivery => (
                script.agents.len() > 1 && script.has_step(delivers),
                "two agents and a delivery",
            ),
            Self::ComparedCall => (
                script.has_step(compares),
                "a call that has `same_for_all: true`",
            ),
        };
        (!holds).then_some(what)
    }
}
