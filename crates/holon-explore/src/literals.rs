//! Names, values and files as a generated fixture spells them.

use holon_cases::steps::{DescriptorClaim, ExpectedLoad};
use holons_model::{BaseValue, ContentSet, ToPropertyName};

pub(super) fn load(files: &ContentSet, expected: &ExpectedLoad) -> String {
    let mut calls = String::new();
    for file in &files.files_to_load {
        let method = if calls.is_empty() {
            "load_json"
        } else {
            "and_json"
        };
        let json = match file.raw_contents.contains("\"#") || !file.raw_contents.is_ascii() {
            true => format!("{:?}", file.raw_contents),
            false => format!("r#\"{}\"#", file.raw_contents),
        };
        calls += &format!(".{method}({:?}, {json})", file.filename);
    }
    calls.extend(
        expected
            .status
            .map(|it| format!(".ends(ExpectedLoadStatus::{it})")),
    );
    for error in &expected.errors {
        let key = error
            .key
            .as_ref()
            .map(|key| format!(".key({key:?})"))
            .unwrap_or_default();
        calls += &format!(
            ".reports(ExpectedLoadError::new(HolonErrorKind::{}){key})",
            error.kind
        );
    }
    calls
}

pub(super) fn members(claim: &DescriptorClaim) -> String {
    let (method, kind, names): (_, _, Vec<&str>) = match claim {
        DescriptorClaim::Properties(names) => (
            "properties",
            "PropertyName",
            names.iter().map(|it| it.as_str()).collect(),
        ),
        DescriptorClaim::Relationships(names) => (
            "relationships",
            "RelationshipName",
            names.iter().map(|it| it.as_str()).collect(),
        ),
        _ => return String::new(),
    };
    if names.is_empty() {
        format!(".{method}([\"\"; 0])")
    } else if names.iter().all(|it| is_normal(it)) {
        format!(".{method}({names:?})")
    } else {
        format!(".{method}({names:?}.map(|name| {kind}(name.into())))")
    }
}

/// Whether a name survives being given as a plain string.
fn is_normal(name: &str) -> bool {
    name.to_property_name().as_str() == name
}

pub(super) fn property(name: &str) -> String {
    typed_name("PropertyName", name)
}

pub(super) fn relationship(name: &str) -> String {
    typed_name("RelationshipName", name)
}

fn typed_name(kind: &str, name: &str) -> String {
    match is_normal(name) {
        true => format!("{name:?}"),
        false => format!("{kind}({name:?}.into())"),
    }
}

/// A string literal, or a short way to make a long and monotonous string.
pub(super) fn text(text: &str) -> String {
    let length = text.chars().count();
    match text.chars().next() {
        Some(first) if length > 20 && text.chars().all(|it| it == first) => {
            format!("{:?}.repeat({length})", first.to_string())
        }
        _ => format!("{text:?}"),
    }
}

pub(super) fn value(value: &BaseValue) -> String {
    match value {
        BaseValue::StringValue(it) => text(it.as_str()),
        BaseValue::EnumValue(it) => format!("MapEnumValue({}.into())", text(it.0.as_str())),
        BaseValue::BytesValue(it) => format!("MapBytes(vec!{:?})", it.0),
        BaseValue::IntegerValue(_) | BaseValue::BooleanValue(_) => value.to_string(),
    }
}
