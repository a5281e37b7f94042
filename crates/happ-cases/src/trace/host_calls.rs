//! The line of a trace for one call to the host.

use dance_report::words::counted;
use sweet_stage::TraceEvent;

use super::log::log_line;
use super::words::{Setting, Words, base_in, items, opened, value_of};
use crate::app::{TypeId, path_in_tag};
use crate::value::{Value, cut};

/// Of a list of inputs, or of the links that were found.
const ITEMS_SHOWN: usize = 3;

/// The first few, and how many more there are.
fn few(all: &[Value], separator: &str, write: impl Fn(&Value) -> String) -> String {
    let more = (all.len() > ITEMS_SHOWN).then(|| format!("and {} more", all.len() - ITEMS_SHOWN));
    Vec::from_iter(all.iter().take(ITEMS_SHOWN).map(write).chain(more)).join(separator)
}

impl<S: Setting> Words<'_, S> {
    /// As in `get_links("all_posts", AllPosts) -> 0  (src/posts.rs:37)`.
    pub(super) fn host_call(&self, function: &str, event: &TraceEvent) -> String {
        if function == "trace" {
            return format!("log {}", self.text(&log_line(event).1));
        }
        let input = self.payload(&event.input, |it| self.arguments(function, event, it));
        let result = self.result(event, |it| self.answer(function, it));
        let named = value_of(&event.input).and_then(|it| self.type_named(function, event, &it));
        let place = named.map(|it| self.mention(event, &it)).unwrap_or_default();
        format!("{function}({input}){result}{place}")
    }

    /// The one type that the input names.
    fn type_named(&self, function: &str, event: &TraceEvent, input: &Value) -> Option<TypeId> {
        let location = &input["entry_location"]["App"];
        match function {
            "create" => self.type_id(
                event,
                false,
                &location["zome_index"],
                &location["entry_def_index"],
            ),
            "create_link" => self.type_id(event, true, &input["zome_index"], &input["link_type"]),
            _ => self
                .link_types(event, items(input).first()?)
                .filter(|it| it.len() == 1)?
                .pop(),
        }
    }

    fn arguments(&self, function: &str, event: &TraceEvent, input: &Value) -> String {
        let entry = || self.show(&opened(&input["entry"]["entry"]));
        let subject = || {
            self.type_named(function, event, input)
                .map(|it| self.0.app().type_name(&it))
        };
        match function {
            "create" => {
                let own = || {
                    input["entry_location"]
                        .as_str()
                        .unwrap_or_default()
                        .to_owned()
                };
                subject().map_or_else(own, |it| format!("{it}, {}", entry()))
            }
            "update" => format!(
                "{}, {}",
                self.show(&input["original_action_address"]),
                entry()
            ),
            "delete" => self.deleted(event, &input["deletes_action_hash"]),
            "delete_link" => self.deleted(event, &input["address"]),
            "create_link" => {
                let [base, target] =
                    ["base_address", "target_address"].map(|it| self.show(&input[it]));
                format!(
                    "{base}, {target}, {}{}",
                    subject().unwrap_or_default(),
                    self.tag("tag", &input["tag"])
                )
            }
            "get" | "get_details" => few(items(input), ", ", |it| self.show(&it["any_dht_hash"])),
            "get_links" | "get_links_details" | "count_links" => {
                few(items(input), "; ", |it| self.query(event, it))
            }
            "call" => few(items(input), "; ", |it| self.call(it)),
            "emit_signal" => self.show(&opened(input)),
            "send_remote_signal" => format!(
                "{}, to {}",
                self.show(&opened(&input["signal"])),
                self.show(&input["agents"])
            ),
            "query" => self.show(&without_defaults(input)),
            _ if input.is_nil() => String::new(),
            _ => self.show(input),
        }
    }

    fn answer(&self, function: &str, output: &Value) -> String {
        match function {
            "get_links" => few(items(output), "; ", |links| match items(links) {
                [] => "0".to_owned(),
                links => format!(
                    "{}: to {}",
                    links.len(),
                    few(links, ", ", |it| self.show(&it["target"]))
                ),
            }),
            "get_links_details" => few(items(output), "; ", |it| items(it).len().to_string()),
            "get" => few(items(output), ", ", |it| self.show(it)),
            "get_details" => few(items(output), ", ", |it| self.details(it)),
            "query" | "must_get_agent_activity" => items(output).len().to_string(),
            "call" => few(items(output), "; ", |it| match it["Ok"].is_bin() {
                true => self.show(&opened(&it["Ok"])),
                false => self.show(it),
            }),
            "zome_info" => String::new(),
            "agent_info" => self.show(&output["agent_initial_pubkey"]),
            _ if output.is_nil() => String::new(),
            _ => self.show(output),
        }
    }

    pub(super) fn query(&self, event: &TraceEvent, query: &Value) -> String {
        let names = |ids: Vec<TypeId>| {
            Vec::from_iter(ids.iter().map(|it| self.0.app().type_name(it))).join(" or ")
        };
        let types = self
            .link_types(event, query)
            .map_or("any type".to_owned(), names);
        let mut text = format!(
            "{}, {}{}",
            self.show(base_in(query)),
            cut(&types, 100),
            self.tag("tag prefix", &query["tag_prefix"])
        );
        for filter in ["author", "after", "before"]
            .into_iter()
            .filter(|it| !query[*it].is_nil())
        {
            text += &format!(", {filter} {}", self.show(&query[filter]));
        }
        text
    }

    /// Nothing for an empty one.
    pub(super) fn tag(&self, word: &str, tag: &Value) -> String {
        match tag.as_slice().filter(|it| !it.is_empty()).map(path_in_tag) {
            Some(Some(component)) => format!(", {word} {:?}", cut(&component, 100)),
            Some(None) => format!(", {word} {}", self.show(tag)),
            None => String::new(),
        }
    }

    /// With its author, if that is another agent.
    fn deleted(&self, event: &TraceEvent, hash: &Value) -> String {
        let author = self.0.author_of(hash).filter(|it| *it != event.site.agent);
        self.show(hash)
            + &author
                .map(|it| format!(", which {it} wrote"))
                .unwrap_or_default()
    }

    fn details(&self, details: &Value) -> String {
        let content = &details["content"];
        let counts =
            ["update", "delete"].map(|it| counted(items(&content[&*format!("{it}s")]).len(), it));
        match details["type"].as_str() {
            Some("Record") => format!(
                "{}, with {}",
                self.show(&content["record"]),
                counts.join(" and ")
            ),
            Some(_) => format!(
                "{}, with {}",
                self.show(&opened(&content["entry"]["entry"])),
                counts.join(" and ")
            ),
            None => self.show(details),
        }
    }

    fn call(&self, call: &Value) -> String {
        let [zome, function] =
            ["zome_name", "fn_name"].map(|it| call[it].as_str().unwrap_or_default());
        let (target, cell) = (&call["target"], &call["target"]["ConductorCell"]);
        let place = match (&target["NetworkAgent"], cell.as_str()) {
            (_, Some("Local")) => String::new(),
            (Value::Nil, _) => format!(", in {}", self.show(cell)),
            (agent, _) => format!(", on {}", self.show(agent)),
        };
        format!(
            "{zome}/{function}, {}{place}",
            self.show(&opened(&call["payload"]))
        )
    }
}

/// A filter with only the fields that filter something.
fn without_defaults(filter: &Value) -> Value {
    let says_nothing =
        |it: &Value| it.is_nil() || it.as_bool() == Some(false) || it.as_str() == Some("Unbounded");
    let fields = filter
        .as_map()
        .into_iter()
        .flatten()
        .filter(|it| !says_nothing(&it.1));
    Value::Map(fields.cloned().collect())
}
