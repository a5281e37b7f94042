//! A plain input for a function, as a case file would have it.

use dance_source::yaml;
use zome_probe::{Field, HashKind, Shape, Tagging, Variant};

/// `hash` gives the name for a hash of that kind, if the case has one. None if a part that may not be
/// left out is unknown, or is a hash with no name.
pub(super) fn sample(shape: &Shape, hash: &dyn Fn(HashKind) -> Option<String>) -> Option<String> {
    let list = |items: Vec<Option<String>>| Option::<Vec<_>>::from_iter(items).map(yaml::list);
    Some(match shape {
        Shape::Unit | Shape::Optional { .. } | Shape::Any => "null".to_owned(),
        Shape::Boolean => "false".to_owned(),
        Shape::Integer { .. } | Shape::Float => "1".to_owned(),
        Shape::Text | Shape::Bytes { length: None } => "Example".to_owned(),
        Shape::Bytes {
            length: Some(length),
        } => format!("{{$repeat: [x, {length}]}}"),
        Shape::Hash { name } => hash(*name)?,
        Shape::List {
            of,
            length: Some(length),
        } => list(vec![sample(of, hash); *length])?,
        Shape::List { of, length: None } => format!("[{}]", sample(of, hash).unwrap_or_default()),
        Shape::Tuple { items } => list(items.iter().map(|it| sample(it, hash)).collect())?,
        Shape::Map { .. } => "{}".to_owned(),
        Shape::Struct { fields, .. } => mapping(None, fields, hash)?,
        Shape::Enum {
            tagging, variants, ..
        } => variants.iter().find_map(|it| variant(it, tagging, hash))?,
        Shape::Recursive { .. } | Shape::Unknown { .. } => return None,
    })
}

fn mapping(
    first: Option<String>,
    fields: &[Field],
    hash: &dyn Fn(HashKind) -> Option<String>,
) -> Option<String> {
    let fields = fields.iter().filter(|it| it.required);
    let fields = fields.map(|it| Some(format!("{}: {}", word(&it.name), sample(&it.shape, hash)?)));
    let all: Option<Vec<_>> = first.map(Some).into_iter().chain(fields).collect();
    Some(format!("{{{}}}", all?.join(", ")))
}

fn variant(
    variant: &Variant,
    tagging: &Tagging,
    hash: &dyn Fn(HashKind) -> Option<String>,
) -> Option<String> {
    let name = word(&variant.name);
    match (&variant.holds, tagging) {
        (None, _) => Some(name),
        (Some(holds), Tagging::External) => Some(format!("{{{name}: {}}}", sample(holds, hash)?)),
        (Some(Shape::Struct { fields, .. }), Tagging::Internal { tag }) => {
            mapping(Some(format!("{}: {name}", word(tag))), fields, hash)
        }
        (Some(_), Tagging::Internal { .. }) => None,
        (Some(holds), Tagging::Adjacent { tag, content }) => Some(format!(
            "{{{}: {name}, {}: {}}}",
            word(tag),
            word(content.as_ref()?),
            sample(holds, hash)?
        )),
    }
}

/// A zome's text as YAML: as it is if that is safe, and otherwise in quotes.
pub(super) fn word(text: &str) -> String {
    let is_plain = text.starts_with(|it: char| it.is_ascii_alphabetic())
        && text
            .chars()
            .all(|it| it.is_ascii_alphanumeric() || "_ ".contains(it))
        && !text.ends_with(' ')
        && matches!(yaml::Scalar::of_plain(text), Ok(yaml::Scalar::Text(_)));
    match is_plain {
        true => text.to_owned(),
        false => serde_json::Value::from(&*dance_source::plain(text)).to_string(),
    }
}
