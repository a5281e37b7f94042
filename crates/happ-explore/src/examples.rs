//! What the author's own cases teach: values for each place, and runs of calls that work.

use std::collections::BTreeMap;

use happ_cases::step::{Call, Script, Word};
use happ_cases::term::{Term, TermKind};

use crate::act::{Act, Turn, result_name, well_formed};
use crate::ground::Ground;
use crate::lore::{Habits, Lore};

const VALUES_KEPT: usize = 16;
const CALLS_KEPT: usize = 24;

pub(super) fn learn_from(script: &Script, ground: &Ground, lore: &mut Lore) {
    // An agent of the case stands for the one of its name, or else for the one in its place.
    let agent = |name: &str| {
        let place = || Some(script.agents.iter().position(|it| it == name)? % ground.agents.len());
        ground
            .agents
            .iter()
            .position(|it| it == name)
            .or_else(place)
    };
    let (mut acts, mut ids) = (Vec::new(), BTreeMap::new());
    for (id, step) in script.steps.iter().enumerate() {
        let Word::Call(call, _, name) = &step.word else {
            acts.extend(matches!(step.word, Word::AwaitAgreement).then_some(Act::Agree));
            continue;
        };
        let (Some(function), Some(by)) = (function_of(call, ground), agent(&call.by)) else {
            continue;
        };
        let input = call
            .input
            .clone()
            .unwrap_or_else(Term::nil)
            .renamed(&|root| {
                match (agent(root), ids.get(root)) {
                    (Some(agent), _) => ground.agents[agent].clone(),
                    // A call that was left out is one that no act has.
                    (None, id) => result_name(id.copied().unwrap_or(usize::MAX)),
                }
            });
        note_values(&input, String::new(), ground, &mut lore.functions[function]);
        ids.extend(name.clone().map(|it| (it, id)));
        acts.push(Act::Call(Turn {
            id,
            function,
            by,
            input,
            is_compared: false,
            is_ordinary: false,
        }));
    }
    let mut acts = well_formed(&acts);
    acts.truncate(CALLS_KEPT);
    if acts.len() > 1 {
        lore.keep_opening(acts);
    }
}

fn function_of(call: &Call, ground: &Ground) -> Option<usize> {
    let role = call.role.as_ref().and_then(|it| it.as_literal()?.as_str());
    let zome = (ground.app().catalog)
        .find(&call.function, call.zome.as_deref(), role)
        .ok()?;
    let mut functions = ground.functions.iter();
    let place =
        functions.position(|it| it.name == call.function && std::sync::Arc::ptr_eq(&it.zome, zome));
    place.filter(|_| !call.is_scheduled && call.on.is_none())
}

/// Keeps each part that needs no earlier call.
fn note_values(term: &Term, place: String, ground: &Ground, habits: &mut Habits) {
    match &term.kind {
        TermKind::List(items) => {
            (items.iter()).for_each(|it| note_values(it, format!("{place}[]"), ground, habits));
        }
        TermKind::Map(pairs) => {
            for (key, value) in pairs {
                if let Some(key) = key.as_literal().and_then(|it| it.as_str()) {
                    note_values(value, format!("{place}.{key}"), ground, habits);
                }
            }
        }
        TermKind::Value(value) if !value.is_nil() => {}
        TermKind::Value(_) | TermKind::Name(_) | TermKind::Marker(_) => return,
    }
    if term
        .names()
        .iter()
        .all(|it| ground.agents.contains(&it.root))
    {
        let known = habits.given.entry(place).or_default();
        let is_new = known
            .iter()
            .all(|it| format!("{it:?}") != format!("{term:?}"));
        if is_new && known.len() < VALUES_KEPT {
            known.push(term.clone());
        }
    }
}
