//! A generated case as a case file.

use std::collections::BTreeMap;

use super::act::{Act, Turn, result_name, writes_name};
use super::ground::Ground;
use crate::engine::yaml::quote;
use crate::happ::inspect::{Breach, words};
use crate::happ::term::{Marker, Term, TermKind};
use crate::happ::value::Value;

/// A text of one letter is spelt out up to this length.
const LONGEST_SPELT: usize = 24;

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

/// On one line.
pub(crate) fn flow(term: &Term) -> String {
    match &term.kind {
        TermKind::Value(value) => scalar(value),
        TermKind::Name(name) => name.to_string(),
        TermKind::Marker(marker) => marker.word().to_owned(),
        TermKind::List(items) => list(items.iter().map(flow)),
        TermKind::Map(pairs) => {
            let pair = |(key, value): &(Term, Term)| match key.as_literal().and_then(Value::as_str)
            {
                // YAML takes a long key only after a `?`.
                Some(key) if key.len() > 100 => format!("? {} : {}", quote(key), flow(value)),
                Some(key) => format!("{}: {}", quote(key), flow(value)),
                None => format!("{}: {}", flow(key), flow(value)),
            };
            format!("{{{}}}", Vec::from_iter(pairs.iter().map(pair)).join(", "))
        }
    }
}

fn scalar(value: &Value) -> String {
    match (value, value.as_str()) {
        (_, Some(text)) => {
            let (count, first) = (
                text.chars().count(),
                text.chars().next().unwrap_or_default(),
            );
            match count > LONGEST_SPELT && text.chars().all(|it| it == first) {
                true => format!("{{$repeat: [{}, {count}]}}", quote(&first.to_string())),
                false => quote(text),
            }
        }
        (Value::Nil, _) => "null".to_owned(),
        (Value::F32(_) | Value::F64(_), _) => format!("{:?}", value.as_f64().unwrap_or_default()),
        (Value::Binary(bytes), _) => list(bytes.iter().map(u8::to_string)),
        _ => value.to_string(),
    }
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(", "))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::happ::testing::value;

    fn values() -> impl Strategy<Value = Value> {
        let texts = prop_oneof![
            any::<String>(),
            "[ -~\n]{0,8}",
            "x{20,200}",
            "(null|no|1e3|0x1|\\$alice|~)"
        ];
        let leaf = prop_oneof![
            Just(Value::Nil),
            any::<bool>().prop_map(Value::from),
            any::<i64>().prop_map(Value::from),
            any::<u64>().prop_map(Value::from),
            (-1e300..1e300).prop_map(Value::F64),
            texts.clone().prop_map(Value::from),
        ];
        leaf.prop_recursive(3, 16, 3, move |inner| {
            let maps = prop::collection::btree_map(texts.clone(), inner.clone(), 0..3);
            prop_oneof![
                prop::collection::vec(inner, 0..3).prop_map(Value::Array),
                maps.prop_map(|it| Value::Map(
                    it.into_iter().map(|(k, v)| (k.into(), v)).collect()
                )),
            ]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn an_input_reads_back_as_it_was(input in values()) {
            let written = flow(&Term::of_value(input.clone(), false));
            prop_assert_eq!(value(&format!("[{written}]")), Value::Array(vec![input]));
        }
    }
}
