//! The line of a trace for one run of a function or a callback.

use sweet_stage::TraceEvent;

use super::hashes::action_of;
use super::words::{Setting, Words, at, items, value_of};
use crate::value::{Value, action_line};

const PLACES_NAMED: usize = 3;

/// Whether it is a run of `validate` or `genesis_self_check` that found nothing wrong.
pub(super) fn is_valid(event: &TraceEvent) -> bool {
    let answer = event
        .result
        .as_ref()
        .and_then(|it| value_of(it.as_ref().ok()?));
    is_a_check(event) && answer.is_some_and(|it| it.as_str() == Some("Valid"))
}

fn is_a_check(event: &TraceEvent) -> bool {
    let function = &event.site.function;
    event.host_function.is_none()
        && (function == "validate" || function.starts_with("genesis_self_check"))
}

impl<S: Setting> Words<'_, S> {
    /// As in `alice: get_post($post.hash) -> null  (src/posts.rs:22)`.
    pub(super) fn run(&self, event: &TraceEvent) -> String {
        let (agent, function) = (&event.site.agent, &*event.site.function);
        let input = self.payload(&event.input, |input| match function {
            "validate" => self.op(event, input).unwrap_or_else(|| self.show(input)),
            "post_commit" => dance_report::words::counted(items(input).len(), "action"),
            _ if input.is_nil() => String::new(),
            _ => self.show(input),
        });
        let mut refusal = None;
        let result = self.result(event, |output| {
            match output["Invalid"].as_str().filter(|_| is_a_check(event)) {
                Some(reason) => {
                    format!("Invalid: {}", self.text(refusal.insert(reason.to_owned())))
                }
                None if function == "post_commit" => String::new(),
                None if is_valid(event) => "Valid".to_owned(),
                None => self.show(output),
            }
        });
        let place = match refusal.map(|it| self.places_of_refusal(event, &it)) {
            Some(places) if !places.is_empty() => at(places),
            _ if is_valid(event) => String::new(),
            _ => at(self.zome(event).and_then(|it| self.line_of(it, function))),
        };
        format!(
            "{agent}: {}({input}){result}{place}",
            function.trim_end_matches("_2")
        )
    }

    /// The kind of an op, and its action.
    fn op(&self, event: &TraceEvent, op: &Value) -> Option<String> {
        let (kind, action @ (content, hash)) = action_of(op)?;
        let (data, mut names) = (&content["data"], crate::value::Names::default());
        let entry = &data["entry_type"]["App"];
        let id = (self.type_id(event, true, &data["zome_index"], &data["link_type"]))
            .or_else(|| self.type_id(event, false, &entry["zome_index"], &entry["entry_index"]));
        names.types.extend(
            hash.zip(id)
                .map(|(hash, id)| (hash.to_vec(), self.0.app().type_name(&id))),
        );
        Some(format!(
            "{kind} of {}",
            action_line(action, &names, &|it| self.show(it))
        ))
    }

    /// The lines that have the words of `reason`.
    fn places_of_refusal(&self, event: &TraceEvent, reason: &str) -> Vec<String> {
        let Some(source) = self.zome(event).map(|it| self.0.app().rust_of(it)) else {
            return Vec::new();
        };
        let mut refusals = source.refusals();
        refusals.retain(|it| it.words.is_some() && it.can_say(reason));
        let longest = refusals
            .iter()
            .map(|it| it.words.as_ref().map(String::len))
            .max();
        refusals.retain(|it| Some(it.words.as_ref().map(String::len)) == longest);
        let place = |it: &zome_lines::Refusal| {
            format!("{}:{}", source.files[it.file].path.display(), it.line)
        };
        refusals.iter().take(PLACES_NAMED).map(place).collect()
    }
}
