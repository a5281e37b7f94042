//! The functions of two builds, as the old build's clients and peers call them.

use std::collections::HashSet;

use sweet_stage::holochain::prelude::ZomeName;
use zome_probe::Shape;

use super::change::{ChangeKind, Changes};
use super::examples::{examples, spoilt};
use super::results::has_another_form;
use crate::app::{App, Zome, is_callback};
use crate::value::{Names, Value, cut, show};

const SHAPE_LETTERS: usize = 200;

pub(super) fn compare(old: &App, new: &App, role: &str, changes: &mut Changes) {
    for before in coordinators(old, role) {
        let name = &before.code.name;
        let after = coordinators(new, role).find(|it| it.code.name == *name);
        if after.is_some_and(|it| it.code.wasm == before.code.wasm) {
            continue;
        }
        for function in called(before) {
            if let Some(after) = after.filter(|it| it.functions.contains(function)) {
                compare_function(before, after, function, changes);
                continue;
            }
            let heir = coordinators(new, role)
                .find(|it| it.functions.contains(function) && !has(old, it, function));
            let sentence = match heir {
                Some(heir) => format!(
                    "{name}/{function} has moved to the zome {}, and a call names its zome",
                    heir.code.name
                ),
                None => format!("{name}/{function} is removed"),
            };
            changes.add(
                ChangeKind::FunctionRemoved,
                [role, name, function],
                sentence,
            );
        }
    }
    for after in coordinators(new, role) {
        let name = &after.code.name;
        let is_upgraded = old.dna_hash(role).ok() == new.dna_hash(role).ok();
        for function in called(after).filter(|it| !has(old, after, it)) {
            let lacks_a_grant = is_upgraded && is_callback(function);
            let doubt = if lacks_a_grant {
                "; it needs a grant, and `init` does not run again for those who upgrade"
            } else {
                ""
            };
            changes.add(
                ChangeKind::FunctionAdded,
                [role, name, function],
                format!("{name}/{function} is new{doubt}"),
            );
        }
        if is_upgraded && dependencies(old, role, name) != dependencies(new, role, name) {
            let sentence = format!(
                "the coordinator {name} is new or has other dependencies, so after an upgrade it lacks its types until the conductor restarts"
            );
            changes.add(ChangeKind::NeedsRestart, [role, name, ""], sentence);
        }
    }
}

fn coordinators<'a>(app: &'a App, role: &'a str) -> impl Iterator<Item = &'a Zome> {
    let zomes = app.catalog.zomes.iter().map(|it| &**it);
    zomes.filter(move |it| it.role == role && !it.code.is_integrity)
}

/// By clients or by peers.
fn called(zome: &Zome) -> impl Iterator<Item = &String> {
    (zome.functions.iter()).filter(|it| !is_callback(it) || *it == "recv_remote_signal")
}

/// Whether `app` has the function in its zome of the same role and name.
fn has(app: &App, zome: &Zome, function: &String) -> bool {
    coordinators(app, &zome.role)
        .any(|it| it.code.name == zome.code.name && it.functions.contains(function))
}

fn dependencies<'a>(app: &'a App, role: &str, zome: &str) -> Option<&'a [ZomeName]> {
    let mut all = app.happ.dna(role).ok()?.coordinator_zomes.iter();
    Some(
        all.find(|it| *it.0.0 == *zome)?
            .1
            .as_any_zome_def()
            .dependencies(),
    )
}

fn compare_function(old: &Zome, new: &Zome, function: &str, changes: &mut Changes) {
    let (place, title) = (
        [&*old.role, &old.code.name, function],
        format!("{}/{function}", old.code.name),
    );
    let (before, after) = (old.input(function), new.input(function));
    let is_known = before.is_complete() && after.is_complete();
    // The zomes' own decoders judge each example, so a break is never a guess.
    let offered = if (is_known && before == after) || matches!(*after, Shape::Unknown { .. }) {
        Vec::new()
    } else {
        examples(&before)
    };
    let refused = offered.iter().find_map(|input| {
        let reason = new.refusal(function, input)?;
        old.refusal(function, input)
            .is_none()
            .then_some((input, reason))
    });
    if let Some((input, reason)) = refused {
        let sentence = format!("{title} no longer decodes an input that it took: {reason}");
        changes
            .add(ChangeKind::InputRefused, place, sentence)
            .example = Some(show(input, &Names::default()));
    } else if let fields @ [_, ..] = &dropped_fields(old, new, function, &offered)[..] {
        let sentence = format!(
            "{title} no longer reads `{}`, so what a client puts there is dropped",
            fields.join("`, `")
        );
        changes.add(ChangeKind::FieldIgnored, place, sentence);
    } else if !is_known {
        changes.not_compared.push(format!(
            "a part of the input of {title}, whose type its WASM does not tell"
        ));
    } else if let [before, after] = [before, after].map(|it| it.to_string())
        && before != after
    {
        let sentence = format!(
            "{title} takes its old inputs, and now {}",
            cut(&after, SHAPE_LETTERS)
        );
        changes.add(ChangeKind::InputChanged, place, sentence);
    }
    if let Some((before, after)) = old.source(function).zip(new.source(function))
        && before.returns != after.returns
    {
        let sentence = format!(
            "the result of {title} goes from {} to {}",
            before.returns, after.returns
        );
        let is_unreadable = has_another_form(&before.returns, &after.returns);
        changes.add(
            if is_unreadable {
                ChangeKind::ResultReshaped
            } else {
                ChangeKind::ResultChanged
            },
            place,
            sentence,
        );
    }
}

/// Serde passes over a field that it does not know, so only a field that is read refuses a spoilt value.
fn dropped_fields(old: &Zome, new: &Zome, function: &str, inputs: &[Value]) -> Vec<String> {
    let (mut tried, mut dropped) = (HashSet::new(), Vec::<String>::new());
    for (path, input) in inputs.iter().flat_map(spoilt) {
        let is_news = !dropped.iter().any(|it| path.starts_with(&format!("{it}.")))
            && tried.insert(path.clone());
        if is_news
            && new.refusal(function, &input).is_none()
            && old.refusal(function, &input).is_some()
        {
            dropped.push(path);
        }
    }
    dropped
}
