//! Inputs of one type that between them have each field, each variant and the ends of each range.

use zome_probe::{Field, HashKind, Shape, Tagging, Variant};

use crate::encode::integer_range;
use crate::value::Value;

const TEXT: &str = "Example";

/// The first is the least, and each other differs from it in one place. There is none if a part that
/// may not be left out is unknown.
pub(super) fn examples(shape: &Shape) -> Vec<Value> {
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
        Shape::Struct { fields, .. } => mappings(fields).map(Value::Map).collect(),
        Shape::Enum {
            tagging, variants, ..
        } => variants
            .iter()
            .flat_map(|it| of_variant(it, tagging))
            .collect(),
        Shape::Recursive { .. } | Shape::Unknown { .. } => Vec::new(),
    }
}

fn mappings(fields: &[Field]) -> impl Iterator<Item = Vec<(Value, Value)>> + use<> {
    let each = fields.iter().map(|field| {
        let pairs = examples(&field.shape)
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

fn of_variant(variant: &Variant, tagging: &Tagging) -> Vec<Value> {
    let name = Value::from(&*variant.name);
    let tagged = |tag: &str, rest: Vec<(Value, Value)>| {
        Value::Map([vec![(tag.into(), name.clone())], rest].concat())
    };
    let held = variant.holds.iter().flat_map(examples);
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
