//! Values as YAML that reads back as the same values.

pub(super) use dance_source::yaml::quote as text;
use holons_model::{BaseValue, MapBytes, ToPropertyName};

use crate::case_file::vocabulary::VERBATIM;

/// YAML takes a longer name only after a `?`.
const LONGEST_PLAIN_NAME: usize = 200;

/// The name of a property or a relationship.
pub(super) fn member(name: &str) -> String {
    let is_normal = name.to_property_name().as_str() == name
        && name.starts_with(char::is_alphanumeric)
        && !name.contains(':');
    match is_normal {
        true => text(name),
        false => text(&format!("{VERBATIM}{name}")),
    }
}

pub(super) fn value(value: &BaseValue) -> String {
    match value {
        BaseValue::StringValue(it) => text(it.as_str()),
        BaseValue::BooleanValue(it) => it.to_string(),
        BaseValue::IntegerValue(it) => it.to_string(),
        BaseValue::EnumValue(it) => one("enum", text(it.0.as_str())),
        BaseValue::BytesValue(it) => one("bytes", bytes(&it.0)),
    }
}

pub(super) fn bytes(bytes: &[u8]) -> String {
    format!("\"{}\"", MapBytes(bytes.to_vec()))
}

pub(super) fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", items.into_iter().collect::<Vec<_>>().join(", "))
}

pub(super) fn mapping(pairs: impl IntoIterator<Item = (impl AsRef<str>, String)>) -> String {
    let pairs = pairs.into_iter().map(|(name, value)| match name.as_ref() {
        name if name.len() > LONGEST_PLAIN_NAME => format!("? {name} : {value}"),
        name => format!("{name}: {value}"),
    });
    format!("{{{}}}", pairs.collect::<Vec<_>>().join(", "))
}

pub(super) fn one(name: impl AsRef<str>, value: String) -> String {
    mapping([(name, value)])
}
