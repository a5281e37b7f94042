//! The descriptors in parsed files, read without a space.

use std::collections::{BTreeMap, HashMap};

use holons_model::{BaseValue, ValueKind};

use super::holon::{DESCRIBED_BY, ParsedHolon};

/// Ends the walk round a cyclic `Extends`, which the load itself refuses.
const LONGEST_CHAIN: usize = 64;

pub(super) struct Schema<'p> {
    by_key: HashMap<&'p str, &'p ParsedHolon>,
}

/// Property descriptors by name.
pub(super) type Declared<'p> = BTreeMap<&'p str, &'p ParsedHolon>;

/// One end of a value type's range.
#[derive(Clone, Copy)]
pub(super) struct Bound<'p> {
    pub constraint: &'p ParsedHolon,
    pub is_minimum: bool,
    pub written: i64,
    /// The last value that it admits.
    pub inclusive: i128,
}

impl ParsedHolon {
    pub fn property(&self, name: &str) -> Option<&BaseValue> {
        self.record.properties.get(name)
    }

    pub fn type_name(&self) -> Option<&str> {
        self.property("TypeName")?.as_str()
    }
}

impl<'p> Schema<'p> {
    /// Of holons with one key, the last counts.
    pub fn new(holons: impl Iterator<Item = &'p ParsedHolon>) -> Self {
        Self {
            by_key: holons.map(|it| (it.record.key.as_str(), it)).collect(),
        }
    }

    pub fn get(&self, key: &str) -> Option<&'p ParsedHolon> {
        self.by_key.get(key).copied()
    }

    pub fn related(
        &self,
        holon: &'p ParsedHolon,
        name: &'p str,
    ) -> impl Iterator<Item = &'p ParsedHolon> {
        holon.targets(name).filter_map(|key| self.get(key))
    }

    pub fn descriptor(&self, holon: &'p ParsedHolon) -> Option<&'p ParsedHolon> {
        self.related(holon, DESCRIBED_BY).next()
    }

    /// `holon` and what it extends, nearest first.
    pub fn chain(&self, holon: &'p ParsedHolon) -> impl Iterator<Item = &'p ParsedHolon> {
        std::iter::successors(Some(holon), |it| self.related(it, "Extends").next())
            .take(LONGEST_CHAIN)
    }

    /// The properties that instances of `descriptor` may have.
    pub fn declared_by(&self, descriptor: &'p ParsedHolon) -> Declared<'p> {
        self.chain(descriptor)
            .flat_map(|it| self.related(it, "InstanceProperties"))
            .filter_map(|property| Some((property.type_name()?, property)))
            .collect()
    }

    pub fn value_type(&self, property: &'p ParsedHolon) -> Option<&'p ParsedHolon> {
        self.chain(property)
            .find_map(|it| self.related(it, "ValueType").next())
    }

    pub fn value_kind(&self, value_type: &'p ParsedHolon) -> ValueKind {
        let kind = self.chain(value_type).find_map(|it| match it.type_name()? {
            "StringValueType" => Some(ValueKind::String),
            "IntegerValueType" => Some(ValueKind::Integer),
            "BooleanValueType" => Some(ValueKind::Boolean),
            "BytesValueType" => Some(ValueKind::Bytes),
            "EnumValueType" => Some(ValueKind::Enum),
            "ValueArrayValueType" => Some(ValueKind::Array),
            _ => None,
        });
        kind.unwrap_or(ValueKind::Any)
    }

    pub fn variants(&self, value_type: &'p ParsedHolon) -> impl Iterator<Item = &'p str> {
        self.chain(value_type)
            .flat_map(|it| self.related(it, "Variants"))
            .filter_map(ParsedHolon::type_name)
    }

    /// The bounds that `value_type` sets itself.
    pub fn own_bounds(&self, value_type: &'p ParsedHolon) -> impl Iterator<Item = Bound<'p>> {
        self.related(value_type, "Constraints")
            .filter_map(|it| self.bound(it))
    }

    /// A constraint either extends its kind or is an instance of it.
    fn bound(&self, constraint: &'p ParsedHolon) -> Option<Bound<'p>> {
        let described = self
            .descriptor(constraint)
            .into_iter()
            .flat_map(|it| self.chain(it));
        let mut kinds = self.chain(constraint).chain(described);
        let (is_minimum, property) = kinds.find_map(|it| match it.type_name()? {
            "MinimumLength" => Some((true, "ConstraintLength")),
            "MaximumLength" => Some((false, "ConstraintLength")),
            "MinimumValue" => Some((true, "ConstraintIntegerValue")),
            "MaximumValue" => Some((false, "ConstraintIntegerValue")),
            "MinimumItems" => Some((true, "ConstraintItemCount")),
            "MaximumItems" => Some((false, "ConstraintItemCount")),
            _ => None,
        })?;
        let written = constraint.property(property)?.as_i64()?;
        let is_inclusive = constraint
            .property("ConstraintIsInclusive")
            .and_then(BaseValue::as_bool);
        let step = match (is_inclusive, is_minimum) {
            (Some(false), true) => 1,
            (Some(false), false) => -1,
            _ => 0,
        };
        Some(Bound {
            constraint,
            is_minimum,
            written,
            inclusive: i128::from(written) + step,
        })
    }
}
