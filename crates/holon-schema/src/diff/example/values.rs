//! Values for the holons of an example.

use holons_model::{BaseValue, MapBytes, ToBaseValue, ValueKind};

use crate::inspect::schema::ValueType;

/// Longer text would drown the report.
const LONGEST_TEXT: usize = 1024;

/// A short value that the rule allows.
pub(crate) fn sample(rule: &ValueType) -> Option<BaseValue> {
    match rule.kind {
        ValueKind::String | ValueKind::Integer | ValueKind::Bytes => {
            let size = rule.min.unwrap_or(1).max(1);
            measuring(rule.kind, size.min(rule.max.unwrap_or(i64::MAX)))
        }
        ValueKind::Enum => Some(rule.variants.first()?.as_str().to_base_value()),
        ValueKind::Boolean | ValueKind::Any => Some(true.to_base_value()),
        _ => None,
    }
}

/// This integer, or else text or bytes of this length.
pub(crate) fn measuring(kind: ValueKind, size: i64) -> Option<BaseValue> {
    if kind == ValueKind::Integer {
        return Some(size.to_base_value());
    }
    let length = usize::try_from(size)
        .ok()
        .filter(|it| *it <= LONGEST_TEXT)?;
    Some(match kind == ValueKind::Bytes {
        true => MapBytes(vec![0; length]).to_base_value(),
        false => "a".repeat(length).as_str().to_base_value(),
    })
}
