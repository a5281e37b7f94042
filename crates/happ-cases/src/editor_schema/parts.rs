//! The pieces of JSON Schema that every part of a case file is made of.

use serde_json::{Map, Value, json};

use crate::term::Marker;

pub(super) fn reference(definition: &str) -> Value {
    json!({ "$ref": format!("#/definitions/{definition}") })
}

/// A mapping with no other fields than these.
pub(super) fn closed<'a>(
    fields: impl IntoIterator<Item = (&'a str, Value)>,
    required: &[&str],
) -> Value {
    let fields = Map::from_iter(fields.into_iter().map(|(name, it)| (name.to_owned(), it)));
    json!({ "type": "object", "properties": fields, "required": required, "additionalProperties": false })
}

/// What may stand for any value: a name, a row's column, or a form such as `$repeat`.
pub(super) fn stand_in() -> Value {
    let makes = |word: &&&str| matches!(Marker::of(word), Some(Marker::Make(_)));
    let makers = Marker::WORDS.iter().filter(makes);
    let made = makers.map(|it| closed([(*it, json!({}))], &[it]));
    json!({ "anyOf": Vec::from_iter(made.chain([json!({ "type": "string", "pattern": "\\$" })])) })
}

pub(super) fn or_stand_in(schema: Value) -> Value {
    json!({ "anyOf": [schema, reference("stand_in")] })
}

/// The reader takes one item for a list of one, and null for an empty list.
pub(super) fn one_or_many(item: Value) -> Value {
    json!({ "if": { "type": ["array", "null"] }, "then": { "items": item }, "else": item })
}
