//! What a property's value type allows.

use std::ops::RangeInclusive;

use holon_cases::model::{Model, Node};
use holons_core::Measure;
use holons_model::{BaseValue, Rule};

pub(super) enum ValueRule {
    Any,
    /// Text, with a length in this range.
    Text(RangeInclusive<i64>, Measure),
    Integer(RangeInclusive<i64>),
    Boolean,
    Bytes(RangeInclusive<i64>),
    Enum(Vec<String>),
    Array,
}

impl ValueRule {
    /// `None` if the property's value type is malformed.
    pub(super) fn read(model: &Model, property: Node) -> Option<Self> {
        let value_type = model
            .chain(property)
            .find_map(|it| model.targets(it, "ValueType").next());
        let chain: Vec<Node> = value_type
            .into_iter()
            .flat_map(|it| model.chain(it))
            .collect();
        let listed = |list| chain.iter().flat_map(move |it| model.targets(*it, list));
        let kind = chain.iter().find_map(|it| match model.type_name(*it)? {
            "StringValueType" => Some(Self::Text(0..=i64::MAX, Measure::Scalars)),
            "IntegerValueType" => Some(Self::Integer(i64::MIN..=i64::MAX)),
            "BooleanValueType" => Some(Self::Boolean),
            "BytesValueType" => Some(Self::Bytes(0..=i64::MAX)),
            "ValueArrayValueType" => Some(Self::Array),
            "EnumValueType" => {
                let names = listed("Variants").filter_map(|it| model.type_name(it));
                Some(Self::Enum(names.map(str::to_owned).collect()))
            }
            _ => None,
        });
        listed("Constraints").try_fold(kind.unwrap_or(Self::Any), |rule, constraint| {
            rule.narrowed(model, constraint)
        })
    }

    fn narrowed(mut self, model: &Model, constraint: Node) -> Option<Self> {
        let constraint = model.reader().constraint(constraint).ok()??;
        let range = match (&mut self, constraint.measure) {
            (Self::Text(range, unit), measure @ (Measure::Scalars | Measure::Graphemes)) => {
                *unit = measure;
                range
            }
            (Self::Integer(range), Measure::Value) | (Self::Bytes(range), Measure::Bytes) => range,
            (Self::Array, Measure::Items) => return Some(self),
            _ => return None,
        };
        let (mut min, mut max) = (Some(*range.start()), Some(*range.end()));
        for bound in constraint.bounds.ok()? {
            bound.narrow(&mut min, &mut max).then_some(())?;
        }
        *range = min?..=max?;
        (!range.is_empty()).then_some(self)
    }

    /// The rule that `value` breaks, if any.
    pub(super) fn broken_by(&self, value: &BaseValue) -> Option<Rule> {
        use BaseValue::{BooleanValue, BytesValue, EnumValue, IntegerValue, StringValue};
        let unless = |holds: bool, rule| (!holds).then_some(rule);
        match (self, value) {
            (Self::Any, _) | (Self::Boolean, BooleanValue(_)) => None,
            (Self::Text(lengths, unit), StringValue(_)) => {
                unless(lengths.contains(&unit.of(value)?), Rule::StringLength)
            }
            (Self::Bytes(lengths), BytesValue(bytes)) => {
                unless(lengths.contains(&(bytes.0.len() as i64)), Rule::BytesLength)
            }
            (Self::Integer(range), IntegerValue(number)) => {
                unless(range.contains(&number.0), Rule::IntegerRange)
            }
            (Self::Enum(variants), StringValue(_) | EnumValue(_)) => unless(
                variants.contains(&value.to_string()),
                Rule::EnumTokenMembership,
            ),
            (Self::Text(..), _) => Some(Rule::BaseValueKindMatchesString),
            (Self::Integer(_), _) => Some(Rule::BaseValueKindMatchesInteger),
            (Self::Boolean, _) => Some(Rule::BaseValueKindMatchesBoolean),
            (Self::Bytes(_), _) => Some(Rule::BaseValueKindMatchesBytes),
            (Self::Enum(_), _) => Some(Rule::BaseValueKindMatchesEnum),
            (Self::Array, _) => Some(Rule::BaseValueKindMatchesArray),
        }
    }
}
