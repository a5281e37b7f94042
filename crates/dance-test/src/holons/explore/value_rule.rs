//! What a property's value type allows.

use std::ops::RangeInclusive;

use holons_model::{BaseValue, Rule};

use crate::holons::model::{Model, Node};

pub(super) enum ValueRule {
    Any,
    /// Text, with a length in this range.
    Text(RangeInclusive<i64>),
    Integer(RangeInclusive<i64>),
    Boolean,
    Bytes,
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
            "StringValueType" => Some(Self::Text(0..=i64::MAX)),
            "IntegerValueType" => Some(Self::Integer(i64::MIN..=i64::MAX)),
            "BooleanValueType" => Some(Self::Boolean),
            "BytesValueType" => Some(Self::Bytes),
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
        const KINDS: [&str; 4] = [
            "MinimumLength",
            "MaximumLength",
            "MinimumValue",
            "MaximumValue",
        ];
        let starts = [constraint].into_iter().chain(model.type_of(constraint));
        let kind = starts
            .flat_map(|start| model.chain(start))
            .find_map(|it| model.type_name(it).filter(|name| KINDS.contains(name)))?;
        let number = |name| model.properties(constraint).get(name)?.as_i64();
        let (range, bound, margin) = match &mut self {
            Self::Text(range) if kind.ends_with("Length") => {
                (range, number("ConstraintLength")?, 0)
            }
            Self::Integer(range) if kind.ends_with("Value") => {
                let is_exclusive = model.flag(constraint, "ConstraintIsInclusive") == Some(false);
                (
                    range,
                    number("ConstraintIntegerValue")?,
                    i64::from(is_exclusive),
                )
            }
            _ => return None,
        };
        *range = if kind.starts_with("Minimum") {
            bound.checked_add(margin)?.max(*range.start())..=*range.end()
        } else {
            *range.start()..=bound.checked_sub(margin)?.min(*range.end())
        };
        (!range.is_empty()).then_some(self)
    }

    /// The rule that `value` breaks, if any.
    pub(super) fn broken_by(&self, value: &BaseValue) -> Option<Rule> {
        use BaseValue::{BooleanValue, BytesValue, EnumValue, IntegerValue, StringValue};
        let unless = |holds: bool, rule| (!holds).then_some(rule);
        match (self, value) {
            (Self::Any, _) | (Self::Boolean, BooleanValue(_)) | (Self::Bytes, BytesValue(_)) => {
                None
            }
            (Self::Text(lengths), StringValue(text)) => {
                let length = text.0.chars().count() as i64;
                unless(lengths.contains(&length), Rule::StringLength)
            }
            (Self::Integer(range), IntegerValue(number)) => {
                unless(range.contains(&number.0), Rule::IntegerRange)
            }
            (Self::Enum(variants), StringValue(_) | EnumValue(_)) => unless(
                variants.contains(&value.to_string()),
                Rule::EnumTokenMembership,
            ),
            (Self::Text(_), _) => Some(Rule::BaseValueKindMatchesString),
            (Self::Integer(_), _) => Some(Rule::BaseValueKindMatchesInteger),
            (Self::Boolean, _) => Some(Rule::BaseValueKindMatchesBoolean),
            (Self::Bytes, _) => Some(Rule::BaseValueKindMatchesBytes),
            (Self::Enum(_), _) => Some(Rule::BaseValueKindMatchesEnum),
            (Self::Array, _) => Some(Rule::BaseValueKindMatchesArray),
        }
    }
}
