//! Inputs of one type that between them have each field, each variant and the ends of each range.

use zome_probe::{Field, HashKind, Shape, Tagging, Variant};

use crate::encode::integer_range;
use crate::value::{Value, key_text};

const TEXT: &str = "Example";

/// The first is the least, and each other differs from it in one place. There is none if a part that
/// may not be left out is unknown.
pub(super) fn examples(shape: &Shape) -> Vec<Value> {
    within(shape, Some(&[]))
}

/// The input once for each of its fields, with that field's path, and there a value that no type decodes.
pub(super) fn spoilt(input: &Value) -> Vec<(String, Value)> {
    let mut all = Vec::new();
    if let Value::Map(fields) = input {
        for (place, (key, value)) in fields.iter().enumerate() {
            let own = (key_text(key), Value::Map(vec![(true.into(), true.into())]));
            let inner = spoilt(value)
                .into_iter()
                .map(|(path, it)| (format!("{}.{path}", key_text(key)), it));
            all.extend(std::iter::once(own).chain(inner).map(|(path, value)| {
                let mut fields = fields.clone();
                fields[place].1 = value;
                (path, Value::Map(fields))
            }));
        }
    } else if let Value::Array(items) = input {
        for (place, item) in items.iter().enumerate() {
            all.extend(spoilt(item).into_iter().map(|(path, value)| {
                let mut items = items.clone();
                items[place] = value;
                (path, Value::Array(items))
            }));
        }
    }
    all
}

/// `around` has the structs and enums that the shape lies in. It is `None` once one has recurred.
fn within(shape: &Shape, around: Option<&[(&str, &Shape)]>) -> Vec<Value> {
    let inside = |name| around.map(|it| [it, &[(name, shape)]].concat());
    let examples = |it: &Shape| within(it, around);
    match shape {
        Shape::Unit => vec![Value::Nil],
        Shape::Any => vec![Value::Nil, TEXT.into(), 1.into(), Value::Map(Vec::new())],
        Shape::Boolean => vec![false.into()],
        Shape::Integer { name } => {
            let range = integer_range(name);
            let packed = |it: i128| {
                u64::try_from(it)
                    .map(Value::from)
                    .or(i64::try_from(it).map(Value::from))
                    .ok()
            };
            [1, range.start, range.end - 1]
                .into_iter()
                .filter_map(packed)
                .collect()
        }
        Shape::Float => vec![1.5.into()],
        Shape::Text => vec![TEXT.into()],
        Shape::Bytes { length: None } => vec![TEXT.as_bytes().into(), vec![0xff_u8].into()],
        Shape::Bytes {
            length: Some(length),
        } => vec![vec![b'x'; *length].into()],
        Shape::Hash { name } => {
            let kinds = [*name, HashKind::EntryHash, HashKind::ExternalHash].into_iter();
            let body = sweet_stage::holochain::prelude::EntryHash::from_raw_32(vec![7; 32]);
            kinds
                .filter(|it| name.takes(*it))
                .map(|it| it.frame(body.get_raw_36()).into())
                .collect()
        }
        Shape::Optional { of } => [vec![Value::Nil], examples(of)].concat(),
        Shape::List { of, length: None } => {
            let lists = examples(of).into_iter().map(|it| Value::Array(vec![it]));
            std::iter::once(Value::Array(Vec::new()))
                .chain(lists)
                .collect()
        }
        Shape::List {
            of,
            length: Some(length),
        } => examples(of)
            .into_iter()
            .map(|it| Value::Array(vec![it; *length]))
            .collect(),
        Shape::Tuple { items } => {
            let each = items
                .iter()
                .map(|it| examples(it).into_iter().map(Some).collect());
            one_at_a_time(each.collect()).map(Value::Array).collect()
        }
        Shape::Map { key, value } => {
            let pairs = examples(&Shape::Tuple {
                items: vec![Shape::clone(key), Shape::clone(value)],
            });
            let maps = pairs
                .into_iter()
                .map(|it| Value::Map(vec![(it[0].clone(), it[1].clone())]));
            std::iter::once(Value::Map(Vec::new()))
                .chain(maps)
                .collect()
        }
        Shape::Struct { name, fields, .. } => mappings(fields, inside(name).as_deref())
            .map(Value::Map)
            .collect(),
        Shape::Enum {
            name,
            tagging,
            variants,
        } => variants
            .iter()
            .flat_map(|it| of_variant(it, tagging, inside(name).as_deref()))
            .collect(),
        Shape::Recursive { name } => {
            let own = around.into_iter().flatten().rfind(|it| it.0 == name);
            own.into_iter()
                .flat_map(|it| within(it.1, None))
                .take(1)
                .collect()
        }
        Shape::Unknown { .. } => Vec::new(),
    }
}

fn mappings(
    fields: &[Field],
    around: Option<&[(&str, &Shape)]>,
) -> impl Iterator<Item = Vec<(Value, Value)>> + use<> {
    let each = fields.iter().map(|field| {
        let pairs = within(&field.shape, around)
            .into_iter()
            .map(|it| Some((Value::from(&*field.name), it)));
        (!field.required)
            .then_some(None)
            .into_iter()
            .chain(pairs)
            .collect()
    });
    one_at_a_time(each.collect())
}

/// Each part's first choice, and then that with one part's other choice. `None` leaves a part out.
fn one_at_a_time<T: Clone>(parts: Vec<Vec<Option<T>>>) -> impl Iterator<Item = Vec<T>> {
    let least: Option<Vec<_>> = parts.iter().map(|it| it.first().cloned()).collect();
    let mut all = Vec::from_iter(least.clone());
    for (place, choices) in parts.into_iter().enumerate() {
        all.extend(choices.into_iter().skip(1).filter_map(|choice| {
            let mut varied = least.clone()?;
            varied[place] = choice;
            Some(varied)
        }));
    }
    all.into_iter().map(|it| it.into_iter().flatten().collect())
}

fn of_variant(
    variant: &Variant,
    tagging: &Tagging,
    around: Option<&[(&str, &Shape)]>,
) -> Vec<Value> {
    let name = Value::from(&*variant.name);
    let tagged = |tag: &str, rest: Vec<(Value, Value)>| {
        Value::Map([vec![(tag.into(), name.clone())], rest].concat())
    };
    let held = variant.holds.iter().flat_map(|it| within(it, around));
    match (tagging, &variant.holds) {
        (Tagging::External, None) => vec![name],
        (Tagging::External, Some(_)) => held
            .map(|it| Value::Map(vec![(name.clone(), it)]))
            .collect(),
        (Tagging::Internal { tag }, Some(_)) => held
            .filter_map(|it| Some(tagged(tag, it.as_map()?.clone())))
            .collect(),
        (
            Tagging::Adjacent {
                tag,
                content: Some(content),
            },
            Some(_),
        ) => held
            .map(|it| tagged(tag, vec![((&**content).into(), it)]))
            .collect(),
        (Tagging::Internal { tag } | Tagging::Adjacent { tag, .. }, _) => {
            vec![tagged(tag, Vec::new())]
        }
    }
}

#[cfg(test)]
mod tests {
    use zome_probe::Probe;

    use super::*;
    use crate::app::is_callback;
    use crate::value::pack;

    #[test]
    fn a_variant_that_holds_its_own_type_has_an_example() {
        let variant = |name: &str, holds| Variant {
            name: name.into(),
            holds: Some(holds),
        };
        let variants = vec![
            variant(
                "Not",
                Shape::Recursive {
                    name: "Filter".into(),
                },
            ),
            variant("Tag", Shape::Text),
        ];
        let filter = Shape::Enum {
            name: "Filter".into(),
            tagging: Tagging::External,
            variants,
        };
        assert_eq!(
            examples(&filter),
            ["{Not: {Tag: Example}}", "{Tag: Example}"].map(crate::testing::value)
        );
    }

    #[test]
    fn each_known_type_of_the_sampler_has_examples_that_its_own_zome_decodes() {
        let mut probe = Probe::new(test_happs::SAMPLER_WASM).unwrap();
        let (mut functions, mut refused) = (
            sweet_stage::exported_functions(test_happs::SAMPLER_WASM).unwrap(),
            Vec::new(),
        );
        functions.retain(|it| !is_callback(it));
        assert!(functions.len() > 50);
        for function in functions {
            let shape = probe.input(&function);
            let all = examples(&shape);
            let decoded = all
                .iter()
                .filter(|it| probe.refusal(&function, &pack(it)).unwrap().is_none())
                .count();
            if shape.is_complete() && (decoded == 0 || decoded < all.len()) {
                refused.push(format!("{function}: {decoded} of {}", all.len()));
            }
        }
        assert_eq!(refused, [""; 0]);
    }
}
