//! The schema of a function's input, in the forms that `encode` takes.

use serde_json::{Value, json};
use zome_probe::{Field, Shape, Tagging, Variant};

use super::parts::{closed, or_stand_in};
use crate::encode::integer_range;

pub(super) fn input_of(shape: &Shape) -> Value {
    or_stand_in(match shape {
        Shape::Any | Shape::Unknown { .. } | Shape::Recursive { .. } => return json!({}),
        Shape::Unit => json!({ "type": "null" }),
        Shape::Boolean => json!({ "type": "boolean" }),
        Shape::Float => json!({ "type": "number" }),
        Shape::Integer { name } => {
            let range = integer_range(name);
            json!({ "type": "integer", "minimum": range.start as i64, "maximum": (range.end - 1) as u64 })
        }
        Shape::Text => json!({ "type": "string" }),
        Shape::Bytes { .. } => json!({ "type": ["string", "array"] }),
        Shape::Hash { .. } => json!({ "type": ["string", "array"], "pattern": "^u" }),
        Shape::Optional { of } => json!({ "anyOf": [input_of(of), { "type": "null" }] }),
        Shape::List { of, length } => {
            let is_bytes = matches!(&**of, Shape::Integer { name } if name == "u8");
            let kinds = if is_bytes {
                json!(["array", "string"])
            } else {
                json!("array")
            };
            sized(json!({ "type": kinds, "items": input_of(of) }), *length)
        }
        Shape::Tuple { items } => {
            let each = Vec::from_iter(items.iter().map(input_of));
            let list = if each.is_empty() {
                json!({ "type": "array" })
            } else {
                json!({ "type": "array", "items": each })
            };
            sized(list, Some(items.len()))
        }
        Shape::Map { value, .. } => {
            json!({ "type": "object", "additionalProperties": input_of(value) })
        }
        Shape::Struct { fields, open, .. } => structure(None, fields, *open),
        Shape::Enum { variants, .. } if variants.is_empty() => json!(false),
        Shape::Enum {
            tagging, variants, ..
        } => {
            json!({ "anyOf": Vec::from_iter(variants.iter().flat_map(|it| forms_of(it, tagging))) })
        }
    })
}

fn sized(mut list: Value, length: Option<usize>) -> Value {
    if let Some(length) = length {
        (list["minItems"], list["maxItems"]) = (length.into(), length.into());
    }
    list
}

/// `tag` is a field that names a variant, with that name.
fn structure(tag: Option<(&str, &str)>, fields: &[Field], is_open: bool) -> Value {
    let tagged = tag.map(|(tag, name)| (tag, or_stand_in(json!({ "const": name }))));
    let own = fields.iter().map(|it| {
        let mut schema = input_of(&it.shape);
        schema["description"] = it.shape.to_string().into();
        (&*it.name, schema)
    });
    let required = fields.iter().filter(|it| it.required).map(|it| &*it.name);
    let required = Vec::from_iter(tag.map(|it| it.0).into_iter().chain(required));
    let mut schema = closed(tagged.into_iter().chain(own), &required);
    schema["additionalProperties"] = is_open.into();
    schema
}

fn forms_of(Variant { name, holds }: &Variant, tagging: &Tagging) -> Vec<Value> {
    let mapping = match (tagging, holds) {
        (Tagging::External, _) => closed(
            [(&**name, input_of(holds.as_ref().unwrap_or(&Shape::Unit)))],
            &[name],
        ),
        (Tagging::Internal { tag }, Some(Shape::Struct { fields, open, .. })) => {
            structure(Some((tag, name)), fields, *open)
        }
        (
            Tagging::Adjacent {
                tag,
                content: Some(content),
            },
            Some(shape),
        ) => {
            let content = Field {
                name: content.clone(),
                required: !matches!(shape, Shape::Optional { .. }),
                shape: shape.clone(),
            };
            structure(Some((tag, name)), &[content], false)
        }
        (Tagging::Internal { tag } | Tagging::Adjacent { tag, .. }, _) => {
            structure(Some((tag, name)), &[], false)
        }
    };
    let bare = holds.is_none().then(|| json!({ "const": name }));
    bare.into_iter().chain([mapping]).collect()
}
