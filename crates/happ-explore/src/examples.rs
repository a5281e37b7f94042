//! What the author's own cases teach: values for each place, and runs of calls that work.

use std::collections::BTreeMap;

use happ_cases::call::Call;
use happ_cases::script::Script;
use happ_cases::steps::{CallStep, StepKind};
use happ_cases::term::{Term, TermKind, flow};

use crate::explored_app::ExploredApp;
use crate::knowledge::Knowledge;
use crate::planned_step::{PlannedCall, PlannedStep, result_name, well_formed, writes_name};
use crate::term_parts::places;

const VALUES_KEPT: usize = 16;
const STEPS_KEPT: usize = 40;

/// The calls of a case file as a plan, with its agreements and its moves of the clock.
pub(super) fn plan_of(script: &Script, explored: &ExploredApp) -> Vec<PlannedStep> {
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
    let (mut plan, mut ids) = (Vec::new(), BTreeMap::<String, String>::new());
    for (id, step) in script.steps.iter().enumerate() {
        let StepKind::Call(CallStep { call, name, .. }) = &step.kind else {
            let is_kept = matches!(
                step.kind,
                StepKind::AwaitAgreement(_) | StepKind::AdvanceTime(_)
            );
            plan.extend(is_kept.then(|| PlannedStep::Other(step.kind.clone())));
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
                    (None, name) => name.cloned().unwrap_or(result_name(usize::MAX)),
                }
            });
        ids.extend(name.clone().map(|it| (it, result_name(id))));
        ids.extend(call.writes_name.clone().map(|it| (it, writes_name(id))));
        let on = call.on.as_deref().and_then(agent).filter(|it| *it != by);
        plan.push(PlannedStep::Call(PlannedCall {
            on,
            ..PlannedCall::new(id, function, by, input)
        }));
    }
    let mut plan = well_formed(&plan);
    plan.truncate(STEPS_KEPT);
    plan
}

/// Learns values from the author's cases, and gives their plans.
pub(super) fn learn_from_cases(
    scripts: &[Script],
    explored: &ExploredApp,
    knowledge: &mut Knowledge,
) -> Vec<Vec<PlannedStep>> {
    let plans = Vec::from_iter(scripts.iter().map(|it| plan_of(it, explored)));
    plans
        .iter()
        .for_each(|it| learn_values(it, explored, knowledge));
    plans
}

/// Keeps each part of the inputs of `plan` that needs no earlier call.
fn learn_values(plan: &[PlannedStep], explored: &ExploredApp, knowledge: &mut Knowledge) {
    for call in plan.iter().filter_map(PlannedStep::as_call) {
        for (place, term) in places(&call.input, String::new()) {
            let is_a_value = !matches!(term.kind, TermKind::Name(_))
                && term.as_literal().is_none_or(|it| !it.is_nil());
            if is_a_value
                && term
                    .names()
                    .iter()
                    .all(|it| explored.agents.contains(&it.root))
            {
                let known = knowledge.functions[call.function]
                    .given
                    .entry(place)
                    .or_default();
                if known.len() < VALUES_KEPT && known.iter().all(|it| flow(it) != flow(term)) {
                    known.push(term.clone());
                }
            }
        }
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
    place.filter(|_| !call.is_scheduled)
}
