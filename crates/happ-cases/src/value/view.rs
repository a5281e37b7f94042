//! A value's fields as people think of them, and when two values are the same.

use std::borrow::Cow;

use rmpv::Value;
use sweet_stage::holochain::prelude::holo_hash::encode::{
    holo_hash_decode_unchecked, holo_hash_encode,
};
use zome_probe::HashKind;

/// Of lists and maps within each other. rmpv counts two for each level.
const MAX_DEPTH: usize = 2 * 128 + 3;
const HASH_LETTERS: usize = 53;

pub(crate) type Members<'a> = Cow<'a, [(Value, Value)]>;

pub(crate) fn pack(value: &Value) -> Vec<u8> {
    let mut bytes = Vec::new();
    // Writing to memory does not fail.
    let _ = rmpv::encode::write_value(&mut bytes, value);
    bytes
}

/// None unless the bytes are one value, nested at most 128 deep.
pub fn unpack(mut bytes: &[u8]) -> Option<Value> {
    let value = rmpv::decode::read_value_with_max_depth(&mut bytes, MAX_DEPTH).ok();
    value.filter(|_| bytes.is_empty())
}

/// The fields of a map, of a `Record`, or of a map that is packed in bytes, as an entry is.
pub fn members(value: &Value) -> Option<Members<'_>> {
    match value {
        Value::Map(pairs) => Some(record(value).map_or(pairs.into(), Cow::Owned)),
        Value::Binary(bytes) => match unpack(bytes)? {
            packed @ Value::Map(_) => Some(members(&packed)?.into_owned().into()),
            _ => None,
        },
        _ => None,
    }
}

/// Whether it has the form of Holochain's `Record`.
pub fn is_record(value: &Value) -> bool {
    let has_two = value.as_map().is_some_and(|it| it.len() == 2);
    has_two && !value["entry"].is_nil() && value["signed_action"]["hashed"]["hash"].is_bin()
}

/// What one looks for in a `Record`, before its own fields. An absent or hidden entry is null.
fn record(value: &Value) -> Option<Vec<(Value, Value)>> {
    let signed = is_record(value).then(|| &value["signed_action"])?;
    let (action, entry) = (&signed["hashed"]["content"], &value["entry"]["Present"]);
    let is_of_the_app = entry["entry_type"].as_str() == Some("App");
    let decoded = entry["entry"]
        .as_slice()
        .filter(|_| is_of_the_app)
        .and_then(unpack);
    let fields = [
        ("hash", signed["hashed"]["hash"].clone()),
        ("author", action["header"]["author"].clone()),
        ("entry_hash", action["data"]["entry_hash"].clone()),
        ("entry", decoded.unwrap_or_else(|| entry["entry"].clone())),
        ("signed_action", signed.clone()),
    ];
    Some(fields.map(|(name, value)| (name.into(), value)).into())
}

/// Bytes, a list of numbers that are bytes, or the UTF-8 of a text.
pub fn bytes_of(value: &Value) -> Option<Vec<u8>> {
    match value {
        Value::Array(items) => items
            .iter()
            .map(|it| it.as_u64()?.try_into().ok())
            .collect(),
        _ => value.as_slice().map(<[u8]>::to_vec),
    }
}

/// A hash, as bytes or as its base64 text.
pub fn hash_in(value: &Value) -> Option<(HashKind, Vec<u8>)> {
    let bytes = match value.as_str() {
        Some(text) if text.len() == HASH_LETTERS && text.starts_with("uhC") => {
            holo_hash_decode_unchecked(text).ok()?
        }
        Some(_) => return None,
        None => bytes_of(value)?,
    };
    Some((HashKind::of(&bytes)?, bytes))
}

/// A map's key, as a name or a path spells it.
pub fn key_text(key: &Value) -> String {
    match (key.as_str(), hash_in(key)) {
        (Some(text), _) => text.to_owned(),
        (None, Some((_, bytes))) => holo_hash_encode(&bytes),
        (None, None) => key.to_string(),
    }
}

/// A key that is written in YAML is text, whatever the map's keys are.
pub(crate) fn is_same_key(a: &Value, b: &Value) -> bool {
    is_same(a, b) || (a.is_str() != b.is_str() && key_text(a) == key_text(b))
}

/// Equal, but for how a hash, bytes or a number happens to be written, and the order of fields.
pub fn is_same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b))
        }
        (Value::Map(a), Value::Map(b)) => {
            let is_in_b = |(place, (key, value)): (usize, &(Value, Value))| {
                let mut from_here = b[place..].iter().chain(&b[..place]);
                from_here
                    .find(|it| is_same_key(key, &it.0))
                    .is_some_and(|it| is_same(value, &it.1))
            };
            a.len() == b.len() && a.iter().enumerate().all(is_in_b)
        }
        (Value::Binary(bytes), other) | (other, Value::Binary(bytes)) => {
            match (HashKind::of(bytes), hash_in(other)) {
                (Some(kind), Some((other_kind, other))) => {
                    // A link has an agent's key as an entry's hash.
                    let is_of_agent =
                        |it| matches!(it, HashKind::AgentPubKey | HashKind::EntryHash);
                    let kinds_agree =
                        kind == other_kind || (is_of_agent(kind) && is_of_agent(other_kind));
                    kinds_agree && bytes[3..] == other[3..]
                }
                _ => bytes_of(other).as_ref() == Some(bytes),
            }
        }
        (Value::F32(real), other) | (other, Value::F32(real)) => {
            other.as_f64().is_some_and(|it| it as f32 == *real)
        }
        (Value::F64(real), other) | (other, Value::F64(real)) => other.as_f64() == Some(*real),
        _ => a == b,
    }
}

/// The first `letters` of a text, and a mark if there are more.
pub fn cut(text: &str, letters: usize) -> String {
    match text.char_indices().nth(letters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// For DNA properties, which are YAML: a hash is its text, and other bytes are numbers.
pub(crate) fn to_json(value: &Value) -> serde_json::Value {
    match value {
        Value::Binary(bytes) if HashKind::of(bytes).is_some() => key_text(value).into(),
        Value::Array(items) => items.iter().map(to_json).collect(),
        Value::Map(pairs) => pairs
            .iter()
            .map(|(key, it)| (key_text(key), to_json(it)))
            .collect(),
        _ => serde_json::to_value(value).unwrap_or_default(),
    }
}

/// Every part that has no parts of its own. A hash is one, and a `Record` has those of its view.
pub fn leaves(value: &Value) -> Vec<Value> {
    match (members(value), value) {
        _ if hash_in(value).is_some() => vec![value.clone()],
        (Some(fields), _) => fields.iter().flat_map(|it| leaves(&it.1)).collect(),
        (None, Value::Array(items)) => items.iter().flat_map(leaves).collect(),
        (None, _) => vec![value.clone()],
    }
}

/// The items of a list, or of the lists in a map's fields. Those of an entry do not count.
pub fn list_items(value: &Value) -> Vec<Value> {
    match value {
        Value::Array(items) if hash_in(value).is_none() => items.clone(),
        Value::Map(fields) if !is_record(value) => {
            fields.iter().flat_map(|it| list_items(&it.1)).collect()
        }
        _ => Vec::new(),
    }
}

/// Whether a result has more than empty values, and echoes of its input.
pub fn tells(result: &Value, input: &Value) -> bool {
    let given = leaves(input);
    let is_empty = |it: &Value| {
        it.is_nil()
            || it.as_bool() == Some(false)
            || it.as_u64() == Some(0)
            || it.as_str() == Some("")
    };
    leaves(result)
        .iter()
        .any(|it| !is_empty(it) && !given.contains(it))
}

/// As [`leaves`], but without what a `Record` has only for its place on a chain, such as the hash of
/// the action before it.
pub fn shown_leaves(value: &Value) -> Vec<Value> {
    match (members(value), value) {
        _ if hash_in(value).is_some() => vec![value.clone()],
        (Some(fields), _) => {
            let shown = fields
                .iter()
                .filter(|it| it.0.as_str() != Some("signed_action"));
            shown.flat_map(|it| shown_leaves(&it.1)).collect()
        }
        (None, Value::Array(items)) => items.iter().flat_map(shown_leaves).collect(),
        (None, _) => vec![value.clone()],
    }
}

/// Whether one of `all` is the same as `value`.
pub fn is_among(value: &Value, all: &[Value]) -> bool {
    all.iter().any(|it| is_same(it, value))
}

/// With another value for each part for which `swap` has one.
pub fn replaced(value: &Value, swap: &dyn Fn(&Value) -> Option<Value>) -> Value {
    swap(value).unwrap_or_else(|| match value {
        Value::Array(items) => items.iter().map(|it| replaced(it, swap)).collect(),
        Value::Map(pairs) => Value::Map(
            pairs
                .iter()
                .map(|it| (it.0.clone(), replaced(&it.1, swap)))
                .collect(),
        ),
        _ => value.clone(),
    })
}

/// The key of the agent of this name.
pub fn key_value(agent: &str) -> Value {
    sweet_stage::key_of(agent).map_or(Value::Nil, |it| it.get_raw_39().into())
}
