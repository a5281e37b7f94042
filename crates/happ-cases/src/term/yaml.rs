//! A term as a case file would have it.

use dance_source::yaml::{list, mapping, quote};

use crate::term::{Term, TermKind};
use crate::value::Value;

/// A text of one letter is spelt out up to this length.
const LONGEST_SPELT: usize = 24;

/// On one line.
pub fn flow(term: &Term) -> String {
    match &term.kind {
        TermKind::Value(value) => scalar(value),
        TermKind::Name(name) => name.to_string(),
        TermKind::Marker(marker) => marker.word().to_owned(),
        TermKind::List(items) => list(items.iter().map(flow)),
        TermKind::Map(pairs) => mapping(pairs.iter().map(|(key, value)| {
            let text = key.as_literal().and_then(Value::as_str);
            (text.map_or_else(|| flow(key), quote), flow(value))
        })),
    }
}

fn scalar(value: &Value) -> String {
    match (value, value.as_str()) {
        (_, Some(text)) => {
            let (count, first) = (
                text.chars().count(),
                text.chars().next().unwrap_or_default(),
            );
            match count > LONGEST_SPELT && text.chars().all(|it| it == first) {
                true => format!("{{$repeat: [{}, {count}]}}", quote(&first.to_string())),
                false => quote(text),
            }
        }
        (Value::Nil, _) => "null".to_owned(),
        (Value::F32(_) | Value::F64(_), _) => format!("{:?}", value.as_f64().unwrap_or_default()),
        (Value::Binary(bytes), _) => list(bytes.iter().map(u8::to_string)),
        _ => value.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::testing::value;

    fn values() -> impl Strategy<Value = Value> {
        let texts = prop_oneof![
            any::<String>(),
            "[ -~\n]{0,8}",
            "x{20,200}",
            "(null|no|1e3|0x1|\\$alice|~)"
        ];
        let leaf = prop_oneof![
            Just(Value::Nil),
            any::<bool>().prop_map(Value::from),
            any::<i64>().prop_map(Value::from),
            any::<u64>().prop_map(Value::from),
            (-1e300..1e300).prop_map(Value::F64),
            texts.clone().prop_map(Value::from),
        ];
        leaf.prop_recursive(3, 16, 3, move |inner| {
            let maps = prop::collection::btree_map(texts.clone(), inner.clone(), 0..3);
            prop_oneof![
                prop::collection::vec(inner, 0..3).prop_map(Value::Array),
                maps.prop_map(|it| Value::Map(
                    it.into_iter().map(|(k, v)| (k.into(), v)).collect()
                )),
            ]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn an_input_reads_back_as_it_was(input in values()) {
            let written = flow(&Term::of_value(input.clone(), false));
            prop_assert_eq!(value(&format!("[{written}]")), Value::Array(vec![input]));
        }
    }
}
