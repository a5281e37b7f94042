//! The names that a trace has for values, types and lines of source.

use std::sync::Arc;

use sweet_stage::holochain::prelude::DnaHash;
use sweet_stage::{Payload, TraceEvent};

use crate::app::{App, TypeId, Zome};
use crate::play::{Player, Write};
use crate::value::{Names, Value, cut, show, unpack};

const VALUE_LETTERS: usize = 160;
const PLACES_NAMED: usize = 2;

pub(super) struct Words<'a, S = Player>(pub &'a S);

/// Whatever the zomes ran for: a case, or a client.
pub(super) trait Setting {
    /// Follows the count of the lines that a short trace leaves out.
    const WAY_TO_MORE: &str;

    fn app(&self) -> &App;

    fn names(&self) -> &Names;

    fn dna_of(&self, agent: &str, role: &str) -> Option<DnaHash>;

    /// The name of the agent that wrote an action, where that is known.
    fn author_of(&self, action: &Value) -> Option<&str>;
}

impl Setting for Player {
    const WAY_TO_MORE: &str = "; --trace shows all";

    fn app(&self) -> &App {
        &self.app
    }

    fn names(&self) -> &Names {
        &self.history.names
    }

    fn dna_of(&self, agent: &str, role: &str) -> Option<DnaHash> {
        let cell = self.cast.agent(agent).ok()?.cell_id(role).ok()?;
        Some(cell.dna_hash().clone())
    }

    fn author_of(&self, action: &Value) -> Option<&str> {
        let write = all_writes(self).rfind(|it| is_hash(action, it.hash.get_raw_39()));
        write.map(|it| &*it.author)
    }
}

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

impl<S: Setting> Words<'_, S> {
    /// An event, with what came of it.
    pub fn line(&self, event: &TraceEvent) -> String {
        match event.host_function {
            Some(function) => self.host_call(function, event),
            None => self.run(event),
        }
    }

    pub fn show(&self, value: &Value) -> String {
        cut(&show(value, self.0.names()), VALUE_LETTERS)
    }

    pub fn text(&self, text: &str) -> String {
        let first = text.lines().next().unwrap_or_default();
        cut(&self.0.names().in_text(first), 2 * VALUE_LETTERS)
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
        let is_of_its_dna = |it: &&Arc<Zome>| {
            self.0.dna_of(&event.site.agent, &it.role).as_ref() == Some(&event.dna)
        };
        let mut named = self
            .0
            .app()
            .catalog
            .zomes
            .iter()
            .filter(|it| it.code.name == event.site.zome);
        named.clone().find(is_of_its_dna).or_else(|| named.next())
    }

    /// By the same path as the other lines of its file.
    pub fn line_of(&self, zome: &Zome, function: &str) -> Option<String> {
        let place = zome.line_of(function)?;
        let (file, line) = place.rsplit_once(':')?;
        let known = self
            .0
            .app()
            .rust_of(zome)
            .files
            .iter()
            .find(|it| it.path.ends_with(file));
        Some(known.map_or(place.clone(), |it| format!("{}:{line}", it.path.display())))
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
        let (app, function) = (self.0.app(), &event.site.function);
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

/// An agent's key is the same base whether it is typed as that or as an entry.
pub(super) fn is_hash(value: &Value, hash: &[u8]) -> bool {
    value.as_slice().and_then(|it| it.get(3..)) == hash.get(3..)
}

pub(super) fn all_writes(player: &Player) -> impl DoubleEndedIterator<Item = &Write> + Clone {
    let history = &player.history;
    history.callback_writes.iter().chain(&history.writes)
}
