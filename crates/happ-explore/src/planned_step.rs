//! The steps of a generated case, in a form from which any can be taken out.

use dance_engine::case_file::AgentVerb;
use dance_source::Origin;
use happ_cases::call::{Call, Expect};
use happ_cases::forgery::ForgedWrite;
use happ_cases::steps::{AtOnce, AwaitAgreement, CallStep, Deliver, Forge, StepKind};
use happ_cases::term::Term;
use happ_cases::value::Name;

use crate::explored_app::ExploredApp;

/// A step that the generator has chosen.
#[derive(Clone, Debug)]
pub(crate) enum PlannedStep {
    Call(PlannedCall),
    /// No later step uses their results.
    AtOnce(Box<[PlannedCall; 2]>),
    /// With the id that names the write.
    Forge(usize, Box<ForgedWrite>),
    /// Any other step, as a case has it. Where it names a call, it has the call's id.
    Other(StepKind),
}

/// Its agents and its function go by their places in the [`ExploredApp`].
#[derive(Clone, Debug)]
pub(crate) struct PlannedCall {
    /// Names its result and its writes, wherever it stands in the case.
    pub(crate) id: usize,
    pub(crate) function: usize,
    pub(crate) by: usize,
    /// The agent whose cell is called, if not the caller.
    pub(crate) on: Option<usize>,
    /// It goes to the first clone of its role.
    pub(crate) is_in_a_clone: bool,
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
        let Self::Call(call) = self else { return None };
        Some(call)
    }

    pub(crate) fn calls(&self) -> &[PlannedCall] {
        match self {
            Self::Call(call) => std::slice::from_ref(call),
            Self::AtOnce(calls) => &calls[..],
            Self::Forge(..) | Self::Other(_) => &[],
        }
    }

    pub(crate) fn is_agreement(&self) -> bool {
        matches!(self, Self::Other(StepKind::AwaitAgreement(_)))
    }

    pub(crate) fn is_a_join(&self) -> bool {
        matches!(self, Self::Other(StepKind::Join(_)))
    }

    /// Whether its conductors can serve no later case.
    pub(crate) fn spends_conductors(&self) -> bool {
        let is_a_restart =
            matches!(self, Self::Other(StepKind::Agent(it)) if it.verb == AgentVerb::Restart);
        is_a_restart || self.is_a_join() || matches!(self, Self::Other(StepKind::CreateClone(_)))
    }

    pub(crate) fn stop_comparing(&mut self) {
        if let Self::Call(call) = self {
            call.is_compared = false;
        }
    }

    /// By which later steps use what it left.
    pub(crate) fn id(&self) -> Option<usize> {
        match self {
            Self::Call(PlannedCall { id, .. }) | Self::Forge(id, _) => Some(*id),
            Self::AtOnce(_) | Self::Other(_) => None,
        }
    }

    /// Every name in its terms.
    pub(crate) fn names(&self) -> Vec<&Name> {
        match self {
            Self::Call(_) | Self::AtOnce(_) => self
                .calls()
                .iter()
                .flat_map(|it| it.input.names())
                .collect(),
            Self::Forge(_, write) => write.terms().flat_map(Term::names).collect(),
            Self::Other(_) => Vec::new(),
        }
    }

    /// With another root for each name.
    pub(crate) fn renamed(&self, rename: &dyn Fn(&str) -> String) -> Self {
        let renamed = |call: &PlannedCall| PlannedCall {
            input: call.input.renamed(rename),
            ..call.clone()
        };
        match self {
            Self::Call(call) => Self::Call(renamed(call)),
            Self::AtOnce(calls) => Self::AtOnce(calls.each_ref().map(renamed).into()),
            Self::Forge(id, write) => Self::Forge(*id, write.renamed(rename).into()),
            Self::Other(_) => self.clone(),
        }
    }

    /// The ids of the steps that must come before it.
    pub(crate) fn needs(&self) -> Vec<usize> {
        let mut ids = Vec::from_iter(self.names().into_iter().filter_map(id_in));
        if let Self::Other(StepKind::Deliver(deliver)) = self {
            ids.extend(deliver.only.iter().flatten());
        }
        ids
    }

    /// The steps to play. `ids` has the id of each step so far that has one, and gets those of these.
    pub(crate) fn resolved(
        &self,
        explored: &ExploredApp,
        ids: &mut Vec<Option<usize>>,
    ) -> Vec<StepKind> {
        let mut kinds: Vec<StepKind> = match self {
            Self::Call(call) => vec![call.resolved(explored).into()],
            Self::AtOnce(calls) => {
                let ends = calls.each_ref().map(|it| {
                    let mut step = it.resolved(explored);
                    (step.call.has_begun, step.call.writes_name, step.name) = (true, None, None);
                    step
                });
                let begin = AtOnce(
                    ends.iter()
                        .map(|it| (it.clone(), Origin::default()))
                        .collect(),
                );
                [begin.into()]
                    .into_iter()
                    .chain(ends.map(Into::into))
                    .collect()
            }
            Self::Forge(id, write) => {
                let (write, name) = (write.clone(), Some(result_name(*id)));
                vec![
                    Forge {
                        write,
                        rejected: None,
                        name,
                    }
                    .into(),
                ]
            }
            Self::Other(kind) => vec![kind.clone()],
        };
        if let [
            StepKind::Deliver(Deliver {
                only: Some(only), ..
            }),
        ] = &mut kinds[..]
        {
            let number = |id: &usize| Some(ids.iter().position(|it| *it == Some(*id))? + 1);
            *only = only.iter().filter_map(number).collect();
        }
        ids.extend(kinds.iter().map(|_| self.id()));
        kinds
    }
}

impl PlannedCall {
    /// To the caller's own cell.
    pub(crate) fn new(id: usize, function: usize, by: usize, input: Term) -> Self {
        Self {
            id,
            function,
            by,
            on: None,
            is_in_a_clone: false,
            input,
            is_compared: false,
            is_ordinary: false,
        }
    }

    fn resolved(&self, explored: &ExploredApp) -> CallStep {
        let function = &explored.functions[self.function];
        let clone = self
            .is_in_a_clone
            .then(|| Term::literal(format!("{}.0", function.zome.role)));
        let call = Call {
            by: explored.agents[self.by].clone(),
            on: self.on.map(|it| explored.agents[it].clone()),
            role: clone.or_else(|| function.call.role.clone()),
            input: Some(self.input.clone()),
            writes_name: Some(writes_name(self.id)),
            ..function.call.clone()
        };
        CallStep {
            call: call.into(),
            expected: Vec::from_iter(self.is_compared.then_some(Expect::SameForAll)),
            name: Some(result_name(self.id)),
        }
    }
}

/// The steps of `plan` that need no step that is missing.
pub(crate) fn well_formed(plan: &[PlannedStep]) -> Vec<PlannedStep> {
    let mut kept: Vec<PlannedStep> = Vec::new();
    for planned in plan {
        if planned
            .needs()
            .iter()
            .all(|id| kept.iter().any(|it| it.id() == Some(*id)))
        {
            kept.push(planned.clone());
        }
    }
    kept
}

/// The last `count` calls, the steps that are no calls, and the calls that any of those need.
pub(crate) fn ending(plan: &[PlannedStep], count: usize) -> Vec<PlannedStep> {
    let last = plan
        .iter()
        .rev()
        .filter_map(PlannedStep::as_call)
        .take(count);
    let (mut needed, mut kept) = (Vec::from_iter(last.map(|it| it.id)), Vec::new());
    for planned in plan.iter().rev() {
        if planned.as_call().is_none_or(|it| needed.contains(&it.id)) {
            needed.extend(planned.names().into_iter().filter_map(id_in));
            kept.insert(0, planned.clone());
        }
    }
    well_formed(&kept)
}
