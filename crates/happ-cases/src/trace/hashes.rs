//! Names for the hashes that only a trace has: those of paths, and of writes that were not kept.

use sweet_stage::TraceEvent;
use sweet_stage::holochain::prelude::{AnyLinkableHash, EntryHash};
use zome_probe::HashKind;

use super::words::{all_writes, base_in, items, value_of};
use crate::call::WRITES;
use crate::play::Player;
use crate::value::{HashedAction, Value, action_in, hash_in, leaves};

/// Each guess hashes thousands of paths.
const BASES_GUESSED: usize = 8;
const TEXTS_TRIED: usize = 8;

/// A hash that has a name keeps it.
pub(super) fn name_writes(player: &mut Player, events: &[TraceEvent]) {
    let (step, names) = (player.history.step, &mut player.history.names);
    for event in events {
        if let Some(kind) = event.host_function.filter(|it| WRITES.contains(it))
            && let Some(Ok(result)) = &event.result
            && let Some((_, hash)) = value_of(result).as_ref().and_then(hash_in)
        {
            names.label(&hash, format!("<the {kind} of step {step}>"));
        } else if event.host_function.is_none()
            && event.site.function == "validate"
            && let Some(op) = value_of(&event.input)
            && let Some((_, (action, Some(hash)))) = action_of(&op)
            && names
                .label_of(hash)
                .is_some_and(|it| it.ends_with(&format!(" of step {step}>")))
            && let Some((_, entry)) = hash_in(&action["data"]["entry_hash"])
        {
            names.label(&entry, format!("<the entry of step {step}>"));
        }
    }
}

/// The kind of an op, and its action with that action's hash.
pub(super) fn action_of(op: &Value) -> Option<(&str, HashedAction<'_>)> {
    let (kind, parts) = op.as_map()?.first()?;
    let mut parts = parts
        .as_map()?
        .iter()
        .flat_map(|it| [&it.1, &it.1["signed_action"]]);
    Some((kind.as_str()?, parts.find_map(action_in)?))
}

/// Gives their names to the paths that these events link or read.
pub(super) fn name_paths(player: &mut Player, events: &[TraceEvent]) {
    let inputs = events
        .iter()
        .filter(|it| it.depth == 0 && it.site.function != "validate");
    let inputs = Vec::from_iter(
        inputs
            .take(TEXTS_TRIED)
            .filter_map(|it| value_of(&it.input))
            .flat_map(|it| leaves(&it)),
    );
    let texts = inputs.iter().filter_map(Value::as_str).take(TEXTS_TRIED);
    let texts = Vec::from_iter(texts.flat_map(|it| [it.to_owned(), it.trim().to_lowercase()]));
    let linkable = |it: &Value| AnyLinkableHash::try_from_raw_39(it.as_slice()?.to_vec()).ok();
    let written = all_writes(player).rev();
    let written =
        written.filter_map(|it| Some(Value::from(it.content.from.as_ref()?.0.get_raw_39())));
    let (written, mut bases) = (Vec::from_iter(written.take(BASES_GUESSED)), Vec::new());
    for event in events
        .iter()
        .filter(|it| it.host_function.is_some_and(|it| it.contains("link")))
    {
        for link in value_of(&event.input).iter().flat_map(items) {
            if let (Some(base), Some(target)) =
                (linkable(base_in(link)), linkable(&link["target_address"]))
            {
                player.name_linked_paths(
                    &base,
                    link["tag"].as_slice().unwrap_or_default(),
                    &target,
                );
            }
            bases.push(base_in(link).clone());
        }
    }
    let mut guesses = Vec::new();
    for base in bases
        .iter()
        .chain(written.iter().filter(|_| !bases.is_empty()))
    {
        let Some((HashKind::EntryHash, bytes)) = hash_in(base) else {
            continue;
        };
        let Ok(hash) = EntryHash::try_from_raw_39(bytes) else {
            continue;
        };
        if player.history.names.label_of(hash.get_raw_39()).is_some() || guesses.contains(&hash) {
            continue;
        }
        let mut path = player.app.known_path(&hash).cloned();
        if path.is_none() && guesses.len() < BASES_GUESSED {
            path = player.app.guessed_path(&hash, &texts);
            guesses.push(hash.clone());
        }
        path.into_iter().for_each(|it| player.name_path(&hash, it));
    }
}
