//! The steps of a generated case, in a form from which any can be taken out.

use dance_source::Origin;
use happ_cases::call::{Call, Expect};
use happ_cases::steps::{AwaitAgreement, CallStep, Deliver, Step, StepKind};
use happ_cases::term::Term;
use happ_cases::value::Name;

use crate::explored_app::ExploredApp;

/// A step that the generator has chosen.
#[derive(Clone, Debug)]
pub(crate) enum PlannedStep {
    Call(PlannedCall),
    /// Any other step, as a case has it. Where it names a call, it has the call's id.
    Other(StepKind),
}

/// Its agent and its function go by their places in the [`ExploredApp`].
#[derive(Clone, Debug)]
pub(crate) struct PlannedCall {
    /// Names its result and its writes, wherever it stands in the case.
    pub(crate) id: usize,
    pub(crate) function: usize,
    pub(crate) by: usize,
    pub(crate) input: Term,
    /// Every agent makes it.
    pub(crate) is_compared: bool,
    /// It wrote, with plain values alone. No mending would make it fail.
    pub(crate) is_ordinary: bool,
}

/// No agent's name can be one of these.
pub(crate) fn result_name(id: usize) -> String {
    format!("result {id}")
}

pub(crate) fn writes_name(id: usize) -> String {
    format!("writes {id}")
}

/// The call that a name is of, unless it is an agent's.
pub(crate) fn id_in(name: &Name) -> Option<usize> {
    let (_, id) = name.root.split_once(' ')?;
    id.parse().ok()
}

impl PlannedStep {
    pub(crate) const AGREEMENT: Self = Self::Other(StepKind::AwaitAgreement(AwaitAgreement));

    pub(crate) fn as_call(&self) -> Option<&PlannedCall> {
        match self {
            Self::Call(call) => Some(call),
            Self::Other(_) => None,
        }
    }

    pub(crate) fn is_agreement(&self) -> bool {
        matches!(self, Self::Other(StepKind::AwaitAgreement(_)))
    }

    pub(crate) fn stop_comparing(&mut self) {
        if let Self::Call(call) = self {
            call.is_compared = false;
        }
    }

    /// The ids of the calls that must come before it.
    pub(crate) fn needs(&self) -> Vec<usize> {
        match self {
            Self::Call(call) => call.input.names().into_iter().filter_map(id_in).collect(),
            Self::Other(StepKind::Deliver(deliver)) => deliver.only.clone().unwrap_or_default(),
            Self::Other(_) => Vec::new(),
        }
    }

    /// The step to play. `ids` has the id of each step so far that is a call.
    pub(crate) fn resolved(&self, explored: &ExploredApp, ids: &[Option<usize>]) -> Step {
        let mut kind = match self {
            Self::Call(call) => call.resolved(explored).into(),
            Self::Other(kind) => kind.clone(),
        };
        if let StepKind::Deliver(Deliver {
            only: Some(only), ..
        }) = &mut kind
        {
            let number = |id: &usize| Some(ids.iter().position(|it| *it == Some(*id))? + 1);
            *only = only.iter().filter_map(number).collect();
        }
        let origin = Origin::default();
        Step::new(origin, kind)
    }
}

impl PlannedCall {
    fn resolved(&self, explored: &ExploredApp) -> CallStep {
        let call = Call {
            by: explored.agents[self.by].clone(),
            input: Some(self.input.clone()),
            writes_name: Some(writes_name(self.id)),
            ..explored.functions[self.function].call.clone()
        };
        CallStep {
            call: call.into(),
            expected: Vec::from_iter(self.is_compared.then_some(Expect::SameForAll)),
            name: Some(result_name(self.id)),
        }
    }
}

/// The steps of `plan` that need no call that is missing.
pub(crate) fn well_formed(plan: &[PlannedStep]) -> Vec<PlannedStep> {
    let mut kept: Vec<PlannedStep> = Vec::new();
    for planned in plan {
        let is_there = |id: &usize| {
            kept.iter()
                .filter_map(PlannedStep::as_call)
                .any(|it| it.id == *id)
        };
        if planned.needs().iter().all(is_there) {
            kept.push(planned.clone());
        }
    }
    kept
}
