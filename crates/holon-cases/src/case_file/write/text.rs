//! Values as YAML that reads back as the same values.

use dance_source::yaml::{mapping, quote};
use holons_model::{BaseValue, MapBytes, ToPropertyName};

use crate::case_file::vocabulary::VERBATIM;

/// The name of a property or a relationship.
pub(super) fn member(name: &str) -> String {
    let is_normal = name.to_property_name().as_str() == name
        && name.starts_with(char::is_alphanumeric)
        && !name.contains(':');
    match is_normal {
        true => quote(name),
        false => quote(&format!("{VERBATIM}{name}")),
    }
}

pub(super) fn value(value: &BaseValue) -> String {
    match value {
        BaseValue::StringValue(it) => quote(it.as_str()),
        BaseValue::BooleanValue(it) => it.to_string(),
        BaseValue::IntegerValue(it) => it.to_string(),
        BaseValue::EnumValue(it) => one("enum", quote(it.0.as_str())),
        BaseValue::BytesValue(it) => one("bytes", bytes(&it.0)),
    }
}

pub(super) fn bytes(bytes: &[u8]) -> String {
    format!("\"{}\"", MapBytes(bytes.to_vec()))
}

pub(super) fn one(name: impl AsRef<str>, value: String) -> String {
    mapping([(name, value)])
}
