//! A generated case as a case file.

use std::collections::BTreeMap;

use dance_source::yaml::quote;
use happ_cases::inspect::{Breach, words};
use happ_cases::term::Marker;
use happ_cases::term_yaml::{flow, list};
use happ_cases::value::Value;

use crate::act::{Act, Turn, result_name, writes_name};
use crate::ground::Ground;

pub(super) fn title(breach: &Breach) -> String {
    match &*breach.function {
        "" => breach.check.clone(),
        function => format!("{} in {function}", breach.check),
    }
}

pub(super) fn case_file(ground: &Ground, acts: &[Act], breach: &Breach) -> String {
    let names = names(ground, acts);
    let agents = |all: &[usize]| list(all.iter().map(|it| quote(&ground.agents[*it])));
    let mut lines = vec![
        "version: 1".to_owned(),
        "cases:".to_owned(),
        format!("  - name: {}", quote(&title(breach))),
        format!("    check: {}", quote(&breach.check)),
        format!(
            "    agents: {}",
            list(ground.agents.iter().map(|it| quote(it)))
        ),
        "    steps:".to_owned(),
    ];
    for act in acts {
        let fields = match act {
            Act::Call(turn) => {
                let is_blamed = ground.functions[turn.function].name == breach.function;
                let is_the_last = acts
                    .iter()
                    .rev()
                    .find_map(Act::turn)
                    .is_some_and(|it| it.id == turn.id);
                let must_succeed = turn.is_ordinary && !is_blamed && !is_the_last;
                let demand = must_succeed.then(|| "succeeds: true".to_owned());
                call(ground, turn, &names)
                    .into_iter()
                    .chain(demand)
                    .collect()
            }
            Act::Agree => vec!["await_agreement".to_owned()],
            Act::Deliver { from, to, only } => {
                let only = Vec::from_iter(
                    only.iter()
                        .filter_map(|it| names.get(&result_name(*it)).cloned()),
                );
                let [from, to] = [from, to].map(|it| quote(&ground.agents[*it]));
                let only = (!only.is_empty()).then(|| format!("only: {}", list(only)));
                [format!("deliver: {from}"), format!("to: {to}")]
                    .into_iter()
                    .chain(only)
                    .collect()
            }
            Act::Partition(groups) => vec![format!(
                "partition: {}",
                list(groups.iter().map(|it| agents(it)))
            )],
            Act::Heal => vec!["heal".to_owned()],
        };
        lines.push(format!("      - {}", fields.join("\n        ")));
    }
    lines.join("\n") + "\n"
}

fn call(ground: &Ground, turn: &Turn, names: &BTreeMap<String, String>) -> Vec<String> {
    let call = &ground.functions[turn.function].call;
    let input = turn
        .input
        .renamed(&|root| names.get(root).map_or(root, |it| it).to_owned());
    let fields = [
        ("call", Some(quote(&call.function))),
        ("zome", call.zome.as_deref().map(quote)),
        ("role", call.role.as_ref().map(flow)),
        (
            "by",
            (ground.agents.len() > 1).then(|| quote(&ground.agents[turn.by])),
        ),
        (
            "input",
            (input.as_literal() != Some(&Value::Nil)).then(|| flow(&input)),
        ),
        ("as", names.get(&result_name(turn.id)).cloned()),
        ("writes_as", names.get(&writes_name(turn.id)).cloned()),
        ("same_for_all", turn.is_compared.then(|| "true".to_owned())),
    ];
    (fields.into_iter())
        .filter_map(|(field, value)| Some(format!("{field}: {}", value?)))
        .collect()
}

/// A name that reads well, for each result that a later step uses: `note` for that of `create_note`.
fn names(ground: &Ground, acts: &[Act]) -> BTreeMap<String, String> {
    let is_used = |root: &String, id: usize| {
        acts.iter().any(|act| match act.turn() {
            Some(turn) => turn.input.names().iter().any(|it| it.root == *root),
            None => act.needs().contains(&id) && *root == result_name(id),
        })
    };
    let mut names: BTreeMap<String, String> = BTreeMap::new();
    for turn in acts.iter().filter_map(Act::turn) {
        let mut words = words(&ground.functions[turn.function].name);
        if words.len() > 1 && ["create", "add", "new", "get"].contains(&&*words[0]) {
            words.remove(0);
        }
        let noun = Some(words.join("_")).filter(|it| quote(it) == *it && it.is_ascii());
        let noun = noun.unwrap_or("result".to_owned());
        let roots = [
            (result_name(turn.id), noun.clone()),
            (writes_name(turn.id), format!("{noun}_writes")),
        ];
        for (root, stem) in roots.into_iter().filter(|it| is_used(&it.0, turn.id)) {
            let is_free = |name: &String| {
                !names.values().chain(&ground.agents).any(|it| it == name)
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
