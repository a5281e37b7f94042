//! The names that a trace has for values, types and lines of source.

use std::sync::Arc;

use sweet_stage::holochain::prelude::{AnyLinkableHash, EntryHash};
use sweet_stage::{Payload, TraceEvent};
use zome_probe::HashKind;

use crate::app::{TypeId, Zome};
use crate::play::Player;
use crate::value::{Value, cut, hash_in, leaves, show, unpack};

const VALUE_LETTERS: usize = 160;
/// Each guess hashes thousands of paths.
const BASES_GUESSED: usize = 8;
const TEXTS_TRIED: usize = 8;
const PLACES_NAMED: usize = 2;

pub(super) struct Words<'a>(pub &'a Player);

/// None if it was too large to keep.
pub(super) fn value_of(payload: &Payload) -> Option<Value> {
    match payload {
        Payload::Kept(bytes) => Some(unpack(bytes).unwrap_or_else(|| bytes.clone().into())),
        Payload::TooLarge(_) => None,
    }
}

/// A function's input or output, which a zome passes on as bytes.
pub(super) fn opened(value: &Value) -> Value {
    let packed = value.as_slice().filter(|_| value.is_bin());
    packed.and_then(unpack).unwrap_or_else(|| value.clone())
}

/// The items of a list, or else the one value.
pub(super) fn items(value: &Value) -> &[Value] {
    value
        .as_array()
        .map_or(std::slice::from_ref(value), |it| it)
}

pub(super) fn base_in(query: &Value) -> &Value {
    Some(&query["base_address"])
        .filter(|it| !it.is_nil())
        .unwrap_or(&query["base"])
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
    let written = player
        .history
        .callback_writes
        .iter()
        .chain(&player.history.writes)
        .rev();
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

impl Words<'_> {
    /// An event, with what came of it.
    pub fn line(&self, event: &TraceEvent) -> String {
        match event.host_function {
            Some(function) => self.host_call(function, event),
            None => self.run(event),
        }
    }

    pub fn show(&self, value: &Value) -> String {
        cut(&show(value, &self.0.history.names), VALUE_LETTERS)
    }

    pub fn text(&self, text: &str) -> String {
        let first = text.lines().next().unwrap_or_default();
        cut(&self.0.history.names.in_text(first), 2 * VALUE_LETTERS)
    }

    /// What `write` makes of the payload, unless that was too large to keep.
    pub fn payload(&self, payload: &Payload, write: impl FnOnce(&Value) -> String) -> String {
        match payload {
            Payload::TooLarge(size) => format!("<{size} bytes>"),
            Payload::Kept(_) => write(&value_of(payload).unwrap_or(Value::Nil)),
        }
    }

    /// As in ` -> 3`.
    pub fn result(&self, event: &TraceEvent, write: impl FnOnce(&Value) -> String) -> String {
        match &event.result {
            Some(Ok(payload)) => Some(self.payload(payload, write))
                .filter(|it| !it.is_empty())
                .map_or(String::new(), |it| format!(" -> {it}")),
            Some(Err(error)) => format!(" -> error: {}", self.text(error)),
            None => " -> it did not end".to_owned(),
        }
    }

    /// Several roles may have a zome of one name.
    pub fn zome(&self, event: &TraceEvent) -> Option<&Arc<Zome>> {
        let agent = self.0.cast.agent(&event.site.agent).ok()?;
        let is_of_its_dna = |it: &&Arc<Zome>| {
            agent
                .cell_id(&it.role)
                .is_ok_and(|it| *it.dna_hash() == event.dna)
        };
        let mut named = self
            .0
            .app
            .catalog
            .zomes
            .iter()
            .filter(|it| it.code.name == event.site.zome);
        named.clone().find(is_of_its_dna).or_else(|| named.next())
    }

    pub fn type_id(
        &self,
        event: &TraceEvent,
        is_link: bool,
        zome: &Value,
        index: &Value,
    ) -> Option<TypeId> {
        let [zome, index] = [zome, index].map(|it| u8::try_from(it.as_u64()?).ok());
        Some(TypeId {
            role: self.zome(event)?.role.clone(),
            zome: zome?,
            is_link,
            index: index?,
        })
    }

    /// The link types that a query asks for. None if it asks for all.
    pub fn link_types(&self, event: &TraceEvent, query: &Value) -> Option<Vec<TypeId>> {
        let zomes = query["link_type"]["Types"].as_array()?.iter();
        let each = zomes.flat_map(|it| items(&it[1]).iter().map(move |index| (&it[0], index)));
        Some(
            each.filter_map(|(zome, index)| self.type_id(event, true, zome, index))
                .collect(),
        )
    }

    /// Where the event's function, or one that it calls, names a type; as in `  (src/posts.rs:12)`.
    pub fn mention(&self, event: &TraceEvent, id: &TypeId) -> String {
        let (app, function) = (&self.0.app, &event.site.function);
        let found = self
            .zome(event)
            .map(|it| app.rust_of(it).mentions(function, &app.type_name(id)));
        let places = found.iter().flatten().take(PLACES_NAMED);
        at(places.map(|(file, line)| format!("{}:{line}", file.path.display())))
    }
}

/// As in `  (src/posts.rs:12)`, or nothing.
pub(super) fn at(places: impl IntoIterator<Item = String>) -> String {
    let all = places
        .into_iter()
        .reduce(|all, next| format!("{all} or {next}"));
    all.map(|it| format!("  ({it})")).unwrap_or_default()
}
