//! A value that is not written out part by part.

use std::ops::Range;

use zome_probe::{HashKind, Shape};

use super::Encoder;
use crate::term::{Term, TermError, TermKind};
use crate::value::{Value, bytes_of, cut, hash_in, is_record, key_text, show};

impl<'a> Encoder<'a> {
    /// A single value, or one from a result. The parts of that go back as they came.
    pub(super) fn whole(
        &mut self,
        term: &Term,
        value: Value,
        shape: &'a Shape,
    ) -> Result<Value, TermError> {
        let hash = hash_in(&value);
        let kept = |fits: bool| fits.then(|| value.clone());
        let bytes = |length: &Option<usize>| {
            bytes_of(&value).filter(|it| length.is_none_or(|all| all == it.len()))
        };
        let encoded = match shape {
            Shape::Any
            | Shape::Unknown { .. }
            | Shape::Optional { .. }
            | Shape::Recursive { .. } => kept(true),
            Shape::Unit => kept(value.is_nil()),
            Shape::Boolean => kept(value.is_bool()),
            Shape::Float => kept(value.is_number()),
            Shape::Integer { name } => kept(fits_integer(&value, name)),
            Shape::Text if value.is_bin() && hash.is_some() => Some(key_text(&value).into()),
            Shape::Text => kept(value.is_str()),
            Shape::Bytes { length } => bytes(length).map(Value::Binary),
            Shape::Hash { name } => hash.as_ref().and_then(|(kind, bytes)| match kind {
                _ if name.takes(*kind) => Some(bytes.clone().into()),
                HashKind::AgentPubKey
                    if *name != HashKind::EntryHash && name.takes(HashKind::EntryHash) =>
                {
                    Some(HashKind::EntryHash.frame(&bytes[3..]).into())
                }
                _ => None,
            }),
            Shape::List { of, length } if matches!(&**of, Shape::Integer { name } if name == "u8") => {
                bytes(length).map(Value::from_iter)
            }
            Shape::List { .. } | Shape::Tuple { .. } => kept(value.is_array()),
            Shape::Map { .. } | Shape::Struct { .. } => kept(value.is_map()),
            Shape::Enum {
                tagging, variants, ..
            } if value.is_str() => {
                return self.bare_variant(term, &key_text(&value), tagging, variants);
            }
            Shape::Enum { .. } => kept(value.is_map()),
        };
        encoded.ok_or_else(|| {
            let found = match (&hash, is_record(&value)) {
                (Some((kind, _)), _) => format!("{} ({kind})", show(&value, self.names)),
                (None, true) => "a whole Record".to_owned(),
                (None, false) => cut(&show(&value, self.names), 80),
            };
            let mistake = self.misfit(term, shape, &found);
            match (shape, &term.kind) {
                (Shape::Hash { .. }, TermKind::Name(name)) if is_record(&value) => {
                    mistake.with_help(format!("its hash is `{name}.hash`"))
                }
                (Shape::Text, TermKind::Value(it)) if it.is_number() || it.is_bool() => {
                    mistake.with_help("if it is text, put it in quotes")
                }
                (Shape::Hash { .. }, TermKind::Value(it)) if it.is_str() && hash.is_none() => {
                    mistake.with_help(
                        "a name has a `$` and no quotes, as in `$alice` and `$post.hash`",
                    )
                }
                _ => mistake,
            }
        })
    }
}

fn fits_integer(value: &Value, name: &str) -> bool {
    let number = value
        .as_i64()
        .map(i128::from)
        .or(value.as_u64().map(i128::from));
    number.is_some_and(|it| integer_range(name).contains(&it))
}

/// A zome's `usize` has 32 bits, and MessagePack has no more than 64.
pub fn integer_range(name: &str) -> Range<i128> {
    let bits = name[1..].parse::<u32>().map_or(32, |it| it.min(64));
    match name.starts_with('u') {
        true => 0..1 << bits,
        false => -(1 << (bits - 1))..1 << (bits - 1),
    }
}
