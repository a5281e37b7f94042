//! The limits that constraints set.

use std::fmt;

use holons_model::{BaseValue, ValueKind};

use super::schema::Part;

/// A kind of constraint that sets one end of a range.
pub(super) struct Limit {
    pub name: &'static str,
    pub applies_to: ValueKind,
    pub is_minimum: bool,
    /// The property that holds the number.
    pub parameter: &'static str,
}

const fn limit(
    name: &'static str,
    applies_to: ValueKind,
    is_minimum: bool,
    parameter: &'static str,
) -> Limit {
    Limit {
        name,
        applies_to,
        is_minimum,
        parameter,
    }
}

#[rustfmt::skip]
pub(super) static LIMITS: [Limit; 6] = [
    limit("MinimumLength", ValueKind::String, true, "ConstraintLength"),
    limit("MaximumLength", ValueKind::String, false, "ConstraintLength"),
    limit("MinimumValue", ValueKind::Integer, true, "ConstraintIntegerValue"),
    limit("MaximumValue", ValueKind::Integer, false, "ConstraintIntegerValue"),
    limit("MinimumItems", ValueKind::Array, true, "ConstraintItemCount"),
    limit("MaximumItems", ValueKind::Array, false, "ConstraintItemCount"),
];

/// One end of a value type's range.
#[derive(Clone, Copy)]
pub(super) struct Bound<'s> {
    pub constraint: Part<'s>,
    pub limit: &'static Limit,
    pub written: i64,
    /// The last value that it admits.
    pub inclusive: i128,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Range<'s> {
    pub least: Option<Bound<'s>>,
    pub most: Option<Bound<'s>>,
}

impl Limit {
    /// A constraint either extends its kind or is an instance of it.
    pub fn of(constraint: Part<'_>) -> Option<&'static Self> {
        let described = constraint.descriptor().into_iter().flat_map(Part::chain);
        let mut names = constraint.chain().chain(described).filter_map(Part::name);
        names.find_map(|name| LIMITS.iter().find(|it| it.name == name))
    }
}

impl<'s> Bound<'s> {
    pub fn of(constraint: Part<'s>) -> Option<Self> {
        let limit = Limit::of(constraint)?;
        let nearest = |name| constraint.chain().find_map(|it| it.value(name));
        let written = nearest(limit.parameter)?.as_i64()?;
        let is_exclusive = limit.applies_to == ValueKind::Integer
            && nearest("ConstraintIsInclusive").and_then(BaseValue::as_bool) == Some(false);
        let inward = if limit.is_minimum { 1 } else { -1 };
        Some(Self {
            constraint,
            limit,
            written,
            inclusive: i128::from(written) + inward * i128::from(is_exclusive),
        })
    }

    pub fn admits(self, number: i128) -> bool {
        match self.limit.is_minimum {
            true => number >= self.inclusive,
            false => number <= self.inclusive,
        }
    }
}

impl<'s> Range<'s> {
    /// The bounds that `value_type` sets itself.
    pub fn set_by(value_type: Part<'s>) -> Self {
        let bounds = value_type.targets("Constraints").filter_map(Bound::of);
        let ranges = bounds.map(|bound| Self {
            least: bound.limit.is_minimum.then_some(bound),
            most: (!bound.limit.is_minimum).then_some(bound),
        });
        ranges.fold(Self::default(), Self::within)
    }

    pub fn within(self, other: Self) -> Self {
        Self {
            least: (self.least.into_iter().chain(other.least)).max_by_key(|it| it.inclusive),
            most: (self.most.into_iter().chain(other.most)).min_by_key(|it| it.inclusive),
        }
    }

    pub fn bounds(self) -> impl Iterator<Item = Bound<'s>> {
        self.least.into_iter().chain(self.most)
    }
}

impl fmt::Display for Bound<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let end = if self.limit.is_minimum {
            "minimum"
        } else {
            "maximum"
        };
        let is_inclusive = self.inclusive == self.written.into();
        let exclusive = if is_inclusive { "" } else { ", exclusive" };
        write!(
            f,
            "the {end} {} ({}{exclusive})",
            self.written, self.constraint
        )
    }
}
