//! A result as JSON, in the form that people think of it.

use holochain::prelude::holo_hash::encode::holo_hash_encode;
use rmpv::Value as Packed;
use serde_json::{Map, Value};

/// Of lists, maps and entries within each other; as in `serde_json`.
const DEEPEST: usize = 128;

/// A hash becomes its text, and other bytes a list of numbers. An app entry is decoded.
pub(super) fn to_json(bytes: &[u8]) -> Result<Value, String> {
    convert(unpack(bytes)?, DEEPEST)
}

fn unpack(mut bytes: &[u8]) -> Result<Packed, String> {
    // rmpv counts two for each level, and up to three for the last.
    let packed = rmpv::decode::read_value_with_max_depth(&mut bytes, 2 * DEEPEST + 3);
    match (packed, bytes.len()) {
        (Ok(packed), 0) => Ok(packed),
        (Ok(_), rest) => Err(format!("{rest} bytes follow its end")),
        (Err(error), _) => Err(error.to_string()),
    }
}

fn convert(packed: Packed, room: usize) -> Result<Value, String> {
    let too_deep = || format!("it is nested more than {DEEPEST} deep");
    let inner = || room.checked_sub(1).ok_or_else(too_deep);
    Ok(match packed {
        Packed::Nil => Value::Null,
        Packed::Boolean(truth) => truth.into(),
        Packed::Integer(whole) => whole.as_i64().map_or(whole.as_u64().into(), Value::from),
        Packed::F32(real) => number(real.into()),
        Packed::F64(real) => number(real),
        Packed::String(text) if text.is_str() => text.into_str().into(),
        Packed::String(text) => text.into_bytes().into(),
        Packed::Binary(bytes) => match bytes[..] {
            // Every kind of hash has this length and frame.
            [0x84, _, 0x24, ..] if bytes.len() == 39 => holo_hash_encode(&bytes).into(),
            _ => bytes.into(),
        },
        Packed::Ext(kind, bytes) => Value::Array(vec![kind.into(), bytes.into()]),
        Packed::Array(items) => {
            let items = items.into_iter().map(|item| convert(item, inner()?));
            Value::Array(items.collect::<Result<_, _>>()?)
        }
        Packed::Map(pairs) => {
            let mut fields = Map::new();
            for (key, value) in with_entry_decoded(pairs) {
                let key = match convert(key, inner()?)? {
                    Value::String(text) => text,
                    other => other.to_string(),
                };
                let value = convert(value, inner()?)?;
                if fields.insert(key.clone(), value).is_some() {
                    return Err(format!("two keys of a map both read {key:?}"));
                }
            }
            as_record(&fields).unwrap_or(fields).into()
        }
    })
}

/// JSON has no infinity and no NaN, and `null` would pass for an absent value.
fn number(real: f64) -> Value {
    serde_json::Number::from_f64(real).map_or_else(|| real.to_string().into(), Value::Number)
}

/// Opens the bytes of an `Entry::App`, unless they are no MessagePack.
fn with_entry_decoded(mut pairs: Vec<(Packed, Packed)>) -> Vec<(Packed, Packed)> {
    if let [(tag, kind), (field, entry)] = &mut pairs[..]
        && [&*tag, kind, field].map(Packed::as_str) == ["entry_type", "App", "entry"].map(Some)
        && let Packed::Binary(bytes) = &*entry
        && let Ok(decoded) = unpack(bytes)
    {
        *entry = decoded;
    }
    pairs
}

/// A `Record` with what one looks for in it at the top. An entry that is absent or hidden is null.
fn as_record(fields: &Map<String, Value>) -> Option<Map<String, Value>> {
    let signed = fields.get("signed_action").filter(|_| fields.len() == 2)?;
    let (hashed, entry) = (&signed["hashed"], fields.get("entry")?);
    let action = &hashed["content"];
    let found = [
        ("hash", hashed.get("hash")?),
        ("author", action["header"].get("author")?),
        ("entry_hash", &action["data"]["entry_hash"]),
        ("entry", &entry["Present"]["entry"]),
        ("signed_action", signed),
    ];
    let owned = found.map(|(name, value)| (name.to_owned(), value.clone()));
    Some(owned.into_iter().collect())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn json_of(packed: Packed) -> Result<Value, String> {
        let mut bytes = Vec::new();
        rmpv::encode::write_value(&mut bytes, &packed).unwrap();
        to_json(&bytes)
    }

    #[test]
    fn what_json_lacks_is_spelt_out() {
        let items = vec![
            Packed::Binary(vec![0; 2]),
            Packed::Binary(vec![7; 39]),
            u64::MAX.into(),
            i64::MIN.into(),
            f64::NAN.into(),
            f32::NEG_INFINITY.into(),
        ];
        let expected = json!([[0, 0], vec![7; 39], u64::MAX, i64::MIN, "NaN", "-inf"]);
        assert_eq!(json_of(items.into()), Ok(expected));
    }

    #[test]
    fn an_entry_that_is_no_message_pack_stays_bytes() {
        let entry = |bytes: &[u8]| {
            let pairs = [("entry_type", "App".into()), ("entry", bytes.into())];
            let pairs = pairs.map(|(name, value)| (name.into(), value));
            json_of(Packed::Map(pairs.into())).unwrap()["entry"].take()
        };
        assert_eq!(entry(&[0x91, 5]), json!([5]));
        assert_eq!(entry(&[5, 6]), json!([5, 6]));
        assert_eq!(entry(&[0x92, 5]), json!([0x92, 5]));
    }

    #[test]
    fn what_would_be_misread_or_overflow_the_stack_is_refused() {
        let twins = vec![(1.into(), Packed::Nil), ("1".into(), Packed::Nil)];
        assert!(
            json_of(Packed::Map(twins))
                .unwrap_err()
                .contains("two keys")
        );

        let nested = |depth| to_json(&[vec![0x91; depth], vec![0xa1, b'a']].concat());
        assert!(nested(DEEPEST).is_ok());
        assert!(nested(DEEPEST + 1).is_err() && nested(1_000_000).is_err());
    }
}
