//! A generated case as a case file.

use std::collections::BTreeMap;

use dance_engine::case_file::write_case;
use dance_source::yaml::{list, quote};
use happ_cases::call::Expect;
use happ_cases::checks::{Violation, words};
use happ_cases::steps::{CallStep, StepKind, fields_of};
use happ_cases::term::Marker;
use happ_cases::value::Value;

use crate::explored_app::ExploredApp;
use crate::planned_step::{PlannedStep, result_name, writes_name};

pub(super) fn title(violation: &Violation) -> String {
    match &*violation.function {
        "" => violation.check.clone(),
        function => format!("{} in {function}", violation.check),
    }
}

pub(super) fn case_file(
    explored: &ExploredApp,
    plan: &[PlannedStep],
    violation: &Violation,
) -> String {
    let names = names(explored, plan);
    let ids = Vec::from_iter(plan.iter().map(|it| Some(it.as_call()?.id)));
    let last = ids.iter().flatten().next_back();
    let steps = plan.iter().map(|planned| {
        let mut kind = planned.resolved(explored, &ids).kind;
        if let (StepKind::Call(step), Some(call)) = (&mut kind, planned.as_call()) {
            give_names(step, &names);
            let is_blamed = step.call.function == violation.function;
            let must_succeed = call.is_ordinary && !is_blamed && last != Some(&call.id);
            step.expected
                .extend(must_succeed.then_some(Expect::Success));
        }
        kind
    });
    let settings = [
        ("check", Some(quote(&violation.check))),
        (
            "agents",
            Some(list(explored.agents.iter().map(|it| quote(it)))),
        ),
    ];
    let steps = fields_of(&Vec::from_iter(steps), explored.agents.len());
    write_case(&title(violation), settings, &steps)
}

/// Puts `names` in place of the generator's own, and leaves out those that no step uses.
fn give_names(step: &mut CallStep, names: &BTreeMap<String, String>) {
    for name in [&mut step.name, &mut step.call.writes_name] {
        *name = name.as_ref().and_then(|it| names.get(it)).cloned();
    }
    let input = step
        .call
        .input
        .take()
        .filter(|it| it.as_literal() != Some(&Value::Nil));
    step.call.input =
        input.map(|it| it.renamed(&|root| names.get(root).map_or(root, |it| it).to_owned()));
}

/// A name that reads well, for each result that a later step uses: `note` for that of `create_note`.
fn names(explored: &ExploredApp, plan: &[PlannedStep]) -> BTreeMap<String, String> {
    let is_used = |root: &String, id: usize| {
        plan.iter().any(|planned| match planned.as_call() {
            Some(call) => call.input.names().iter().any(|it| it.root == *root),
            None => planned.needs().contains(&id) && *root == result_name(id),
        })
    };
    let mut names: BTreeMap<String, String> = BTreeMap::new();
    for call in plan.iter().filter_map(PlannedStep::as_call) {
        let mut words = words(&explored.functions[call.function].name);
        if words.len() > 1 && ["create", "add", "new", "get"].contains(&&*words[0]) {
            words.remove(0);
        }
        let noun = Some(words.join("_")).filter(|it| quote(it) == *it && it.is_ascii());
        let noun = noun.unwrap_or("result".to_owned());
        let roots = [
            (result_name(call.id), noun.clone()),
            (writes_name(call.id), format!("{noun}_writes")),
        ];
        for (root, stem) in roots.into_iter().filter(|it| is_used(&it.0, call.id)) {
            let is_free = |name: &String| {
                !names.values().chain(&explored.agents).any(|it| it == name)
                    && Marker::of(&format!("${name}")).is_none()
            };
            let mut candidates = [stem.clone()]
                .into_iter()
                .chain((2..).map(|it| format!("{stem}{it}")));
            let name = candidates.find(is_free).unwrap_or(stem.clone());
            names.insert(root, name);
        }
    }
    names
}
