//! The steps of a generated case, in a form from which any can be taken out.

use dance_source::Origin;
use happ_cases::step::{Call, Expect, Step, Word};
use happ_cases::term::Term;
use happ_cases::value::Name;

use crate::ground::Ground;

/// Agents and functions go by their places in the [`Ground`].
#[derive(Clone, Debug)]
pub(crate) enum Act {
    Call(Turn),
    Agree,
    /// All of the sender's writes, unless `only` has the ids of calls.
    Deliver {
        from: usize,
        to: usize,
        only: Vec<usize>,
    },
    Partition(Vec<Vec<usize>>),
    Heal,
}

#[derive(Clone, Debug)]
pub(crate) struct Turn {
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

impl Act {
    pub(crate) fn turn(&self) -> Option<&Turn> {
        match self {
            Self::Call(turn) => Some(turn),
            Self::Agree | Self::Deliver { .. } | Self::Partition(_) | Self::Heal => None,
        }
    }

    pub(crate) fn stop_comparing(&mut self) {
        if let Self::Call(turn) = self {
            turn.is_compared = false;
        }
    }

    /// The ids of the calls that must come before it.
    pub(crate) fn needs(&self) -> Vec<usize> {
        match self {
            Self::Call(turn) => turn.input.names().into_iter().filter_map(id_in).collect(),
            Self::Deliver { only, .. } => only.clone(),
            Self::Agree | Self::Partition(_) | Self::Heal => Vec::new(),
        }
    }

    /// `earlier` has the id of each step so far that is a call.
    pub(crate) fn step(&self, ground: &Ground, earlier: &[Option<usize>]) -> Step {
        let name = |agent: &usize| ground.agents[*agent].clone();
        let number = |id: &usize| Some(earlier.iter().position(|it| *it == Some(*id))? + 1);
        let word = match self {
            Self::Call(turn) => {
                let call = Call {
                    by: name(&turn.by),
                    input: Some(turn.input.clone()),
                    writes_name: Some(writes_name(turn.id)),
                    ..ground.functions[turn.function].call.clone()
                };
                let expected = Vec::from_iter(turn.is_compared.then_some(Expect::SameForAll));
                Word::Call(call.into(), expected, Some(result_name(turn.id)))
            }
            Self::Agree => Word::AwaitAgreement,
            Self::Deliver { from, to, only } => Word::Deliver {
                from: name(from),
                to: name(to),
                only: (!only.is_empty()).then(|| only.iter().filter_map(number).collect()),
            },
            Self::Partition(groups) => Word::Partition(
                groups
                    .iter()
                    .map(|it| it.iter().map(name).collect())
                    .collect(),
            ),
            Self::Heal => Word::Heal,
        };
        let origin = Origin::default();
        Step { origin, word }
    }
}

/// Those of `acts` that need no call that is missing.
pub(crate) fn well_formed(acts: &[Act]) -> Vec<Act> {
    let mut kept: Vec<Act> = Vec::new();
    for act in acts {
        let is_there = |id: &usize| kept.iter().filter_map(Act::turn).any(|it| it.id == *id);
        if act.needs().iter().all(is_there) {
            kept.push(act.clone());
        }
    }
    kept
}
