//! Comparisons of property values, and how a failure shows them.

use std::collections::BTreeSet;

use dance_report::Difference;
use holons_model::{BaseValue, PropertyMap};

use super::ExecutionHolons;
use super::allowed_members::is_one_value;
use crate::model::Node;

const VALUE_WIDTH: usize = 200;

impl ExecutionHolons {
    pub(super) fn value_difference(
        &self,
        holon: Node,
        name: &str,
        expected: Option<&BaseValue>,
        found: Option<&BaseValue>,
    ) -> Option<Difference> {
        let is_same = match expected.zip(found) {
            Some(both) => is_one_value(&self.model, holon, name, both.into()),
            None => expected == found,
        };
        (!is_same).then(|| shown_difference(name, expected, found))
    }

    /// Compares what was found on a holon with the model's properties.
    pub(super) fn property_differences(&self, holon: Node, found: &PropertyMap) -> Vec<Difference> {
        let expected = self.model.properties(holon);
        let names: BTreeSet<_> = expected.keys().chain(found.keys()).collect();
        let names = names.into_iter().map(|it| it.as_str());
        names
            .filter_map(|it| self.value_difference(holon, it, expected.get(it), found.get(it)))
            .collect()
    }
}

/// A value as a failure shows it, so that its kind can be told.
pub(super) fn show_value(value: Option<&BaseValue>) -> String {
    match value {
        None => "not set".to_owned(),
        Some(BaseValue::StringValue(text)) => format!("{:?}", text.as_str()),
        Some(BaseValue::EnumValue(token)) => format!("enum {token}"),
        Some(BaseValue::BytesValue(bytes)) => format!("bytes {bytes}"),
        Some(plain) => plain.to_string(),
    }
}

fn shown_difference(
    name: &str,
    expected: Option<&BaseValue>,
    found: Option<&BaseValue>,
) -> Difference {
    let (expected, found) = (show_value(expected), show_value(found));
    let shared = expected
        .chars()
        .zip(found.chars())
        .take_while(|(a, b)| a == b)
        .count();
    Difference::new(name, around(&expected, shared), around(&found, shared))
}

/// A long value, cut down to the part where it starts to differ.
fn around(text: &str, place: usize) -> String {
    let length = text.chars().count();
    if length <= VALUE_WIDTH {
        return text.to_owned();
    }
    let start = place.saturating_sub(VALUE_WIDTH / 2);
    let part: String = text.chars().skip(start).take(VALUE_WIDTH).collect();
    format!("…{part}… (from character {start} of {length})")
}
