//! A generated case as a case file.

use std::collections::BTreeMap;

use dance_engine::case_file::write_case;
use dance_source::yaml::{list, quote};
use happ_cases::call::Expect;
use happ_cases::checks::words;
use happ_cases::steps::{StepKind, fields_of};
use happ_cases::term::Marker;
use happ_cases::value::Value;

use crate::explored_app::ExploredApp;
use crate::planned_step::{PlannedStep, result_name, writes_name};

/// A case of this name that is judged by `check`. A call of `blamed` may fail in it, and with none, any may.
/// `happ` is the path of the build on which it starts.
pub(super) fn case_file(
    explored: &ExploredApp,
    plan: &[PlannedStep],
    name: &str,
    check: &str,
    blamed: Option<&str>,
    happ: Option<&str>,
) -> String {
    let names = names(explored, plan);
    let (last, mut ids) = (plan.iter().rev().find_map(PlannedStep::id), Vec::new());
    let rename = |root: &str| names.get(root).map_or(root, |it| it).to_owned();
    let mut steps = Vec::new();
    for planned in plan {
        for mut kind in planned.renamed(&rename).resolved(explored, &mut ids) {
            // The generator's own names give way, and those that no step uses are left out.
            let given = |name: &mut Option<String>| {
                *name = name.as_ref().and_then(|it| names.get(it)).cloned()
            };
            if let StepKind::Forge(step) = &mut kind {
                given(&mut step.name);
            } else if let (StepKind::Call(step), Some(call)) = (&mut kind, planned.as_call()) {
                [&mut step.name, &mut step.call.writes_name]
                    .into_iter()
                    .for_each(given);
                step.call
                    .input
                    .take_if(|it| it.as_literal() == Some(&Value::Nil));
                let is_innocent =
                    blamed.is_some_and(|it| it != step.call.function) && last != Some(call.id);
                step.expected
                    .extend((call.is_ordinary && is_innocent).then_some(Expect::Success));
            }
            steps.push(kind);
        }
    }
    let late = plan
        .iter()
        .any(PlannedStep::is_a_join)
        .then(|| list([quote(&explored.agents[explored.late])]));
    let settings = [
        ("check", Some(quote(check))),
        ("happ", happ.map(quote)),
        (
            "agents",
            Some(list(explored.agents.iter().map(|it| quote(it)))),
        ),
        ("joins_late", late),
    ];
    write_case(name, settings, &fields_of(&steps, explored.agents.len()))
}

/// A name that reads well, for each result that a later step uses: `note` for that of `create_note`.
fn names(explored: &ExploredApp, plan: &[PlannedStep]) -> BTreeMap<String, String> {
    let is_used = |root: &String, id: usize| {
        plan.iter().any(|planned| match planned {
            PlannedStep::Other(_) => planned.needs().contains(&id) && *root == result_name(id),
            PlannedStep::Call(_) | PlannedStep::AtOnce(_) | PlannedStep::Forge(..) => {
                planned.names().iter().any(|it| it.root == *root)
            }
        })
    };
    let mut names: BTreeMap<String, String> = BTreeMap::new();
    for (planned, id) in plan.iter().filter_map(|it| Some((it, it.id()?))) {
        let mut words = words(
            planned
                .as_call()
                .map_or("forged", |it| &explored.functions[it.function].name),
        );
        if words.len() > 1 && ["create", "add", "new", "get"].contains(&&*words[0]) {
            words.remove(0);
        }
        let noun = Some(words.join("_")).filter(|it| quote(it) == *it && it.is_ascii());
        let noun = noun.unwrap_or("result".to_owned());
        let roots = [
            (result_name(id), noun.clone()),
            (writes_name(id), format!("{noun}_writes")),
        ];
        for (root, stem) in roots.into_iter().filter(|it| is_used(&it.0, id)) {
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
