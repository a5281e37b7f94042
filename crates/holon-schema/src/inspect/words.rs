//! Parts of a schema in the words that a description and a diff share.

use holons_core::Measure;
use holons_model::{BaseValue, ValueKind};

use super::schema::{Cardinality, ValueType};

/// How many names a line lists before it counts the rest.
const NAMES_SHOWN: usize = 12;

pub(crate) fn kind(kind: ValueKind) -> String {
    match kind {
        ValueKind::Any => "any value".to_owned(),
        other => other.to_string().to_lowercase(),
    }
}

/// What a value type allows, as in `integer, 1 to 5`.
pub(crate) fn rule(value: &ValueType) -> String {
    let mut text = kind(value.kind);
    if value.kind == ValueKind::Enum {
        text += &format!(" [{}]", value.variants.join(", "));
    }
    if value.min.is_some() || value.max.is_some() {
        let noun = if value.kind == ValueKind::Integer {
            ""
        } else {
            "length "
        };
        text += &format!(", {noun}{}", bounds(value.min, value.max));
        if value.measure == Some(Measure::Graphemes) {
            text += " in grapheme clusters";
        }
    }
    if let Some(constraint) = value.unusable_constraint() {
        text += &format!(
            ", but no value passes, as {} cannot be applied",
            constraint.key
        );
    }
    text
}

/// What a length counts.
pub(crate) fn unit(measure: Measure) -> Option<&'static str> {
    match measure {
        Measure::Scalars => Some("scalar values"),
        Measure::Graphemes => Some("grapheme clusters"),
        Measure::Bytes => Some("bytes"),
        Measure::Items => Some("items"),
        Measure::Members | Measure::Value => None,
    }
}

pub(crate) fn binding(binds_lineage: bool) -> &'static str {
    if binds_lineage { "Lineage" } else { "Version" }
}

/// Both bounds are inclusive.
pub(super) fn bounds(min: Option<i64>, max: Option<i64>) -> String {
    match (min, max) {
        (Some(min), Some(max)) if min == max => format!("exactly {min}"),
        (Some(min), Some(max)) => format!("{min} to {max}"),
        (Some(min), None) => format!("at least {min}"),
        (None, Some(max)) => format!("at most {max}"),
        (None, None) => "any number".to_owned(),
    }
}

pub(crate) fn cardinality(Cardinality { min, max }: Cardinality) -> String {
    bounds((min != 0).then_some(min), max)
}

pub(crate) fn value(value: &BaseValue) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), |text| format!("{text:?}"))
}

pub(crate) fn or_none(it: Option<impl ToString>) -> String {
    it.map_or_else(|| "none".to_owned(), |it| it.to_string())
}

/// The first few names, and a count of the rest.
pub(crate) fn some_of(names: &[impl AsRef<str>]) -> String {
    let (shown, rest) = names.split_at(names.len().min(NAMES_SHOWN));
    let shown = Vec::from_iter(shown.iter().map(AsRef::as_ref)).join(", ");
    match rest.len() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
