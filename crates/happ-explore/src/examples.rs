//! What the author's own cases teach: values for each place, and runs of calls that work.

use std::collections::BTreeMap;

use happ_cases::call::Call;
use happ_cases::script::Script;
use happ_cases::steps::{CallStep, StepKind};
use happ_cases::term::{Term, TermKind};

use crate::explored_app::ExploredApp;
use crate::knowledge::{FunctionProfile, Knowledge};
use crate::planned_step::{PlannedCall, PlannedStep, result_name, well_formed};

const VALUES_KEPT: usize = 16;
const CALLS_KEPT: usize = 24;

pub(super) fn learn_from(script: &Script, explored: &ExploredApp, knowledge: &mut Knowledge) {
    // An agent of the case stands for the one of its name, or else for the one in its place.
    let agent = |name: &str| {
        let place =
            || Some(script.agents.iter().position(|it| it == name)? % explored.agents.len());
        explored
            .agents
            .iter()
            .position(|it| it == name)
            .or_else(place)
    };
    let (mut plan, mut ids) = (Vec::new(), BTreeMap::new());
    for (id, step) in script.steps.iter().enumerate() {
        let StepKind::Call(CallStep { call, name, .. }) = &step.kind else {
            plan.extend(
                matches!(step.kind, StepKind::AwaitAgreement(_)).then_some(PlannedStep::AGREEMENT),
            );
            continue;
        };
        let (Some(function), Some(by)) = (function_of(call, explored), agent(&call.by)) else {
            continue;
        };
        let input = call
            .input
            .clone()
            .unwrap_or_else(Term::nil)
            .renamed(&|root| {
                match (agent(root), ids.get(root)) {
                    (Some(agent), _) => explored.agents[agent].clone(),
                    // A call that was left out is one that no step has.
                    (None, id) => result_name(id.copied().unwrap_or(usize::MAX)),
                }
            });
        note_values(
            &input,
            String::new(),
            explored,
            &mut knowledge.functions[function],
        );
        ids.extend(name.clone().map(|it| (it, id)));
        plan.push(PlannedStep::Call(PlannedCall {
            id,
            function,
            by,
            input,
            is_compared: false,
            is_ordinary: false,
        }));
    }
    let mut plan = well_formed(&plan);
    plan.truncate(CALLS_KEPT);
    if plan.len() > 1 {
        knowledge.keep_opening(plan);
    }
}

fn function_of(call: &Call, explored: &ExploredApp) -> Option<usize> {
    let role = call.role.as_ref().and_then(|it| it.as_literal()?.as_str());
    let zome = (explored.app().catalog)
        .find(&call.function, call.zome.as_deref(), role)
        .ok()?;
    let mut functions = explored.functions.iter();
    let place =
        functions.position(|it| it.name == call.function && std::sync::Arc::ptr_eq(&it.zome, zome));
    place.filter(|_| !call.is_scheduled && call.on.is_none())
}

/// Keeps each part that needs no earlier call.
fn note_values(term: &Term, place: String, explored: &ExploredApp, profile: &mut FunctionProfile) {
    match &term.kind {
        TermKind::List(items) => {
            (items.iter()).for_each(|it| note_values(it, format!("{place}[]"), explored, profile));
        }
        TermKind::Map(pairs) => {
            for (key, value) in pairs {
                if let Some(key) = key.as_literal().and_then(|it| it.as_str()) {
                    note_values(value, format!("{place}.{key}"), explored, profile);
                }
            }
        }
        TermKind::Value(value) if !value.is_nil() => {}
        TermKind::Value(_) | TermKind::Name(_) | TermKind::Marker(_) => return,
    }
    if term
        .names()
        .iter()
        .all(|it| explored.agents.contains(&it.root))
    {
        let known = profile.given.entry(place).or_default();
        let is_new = known
            .iter()
            .all(|it| format!("{it:?}") != format!("{term:?}"));
        if is_new && known.len() < VALUES_KEPT {
            known.push(term.clone());
        }
    }
}
