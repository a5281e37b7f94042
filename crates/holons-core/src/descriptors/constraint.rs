//! Constraints and cardinalities. MAP has written them in two formats, and only this file reads
//! either: all else sees a measure and its bounds.

use holons_model::{BaseValue, HolonError};

use super::{Descriptors, HolonGraph, Measure};

/// A constraint of a kind that we know.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constraint {
    /// The `TypeName` of its kind.
    pub name: &'static str,
    /// What it counts.
    pub measure: Measure,
    /// Its minimum, its maximum or both, unless it is malformed.
    pub bounds: Result<Vec<Bound>, ConstraintFault>,
}

/// One end of a range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bound {
    /// The property that holds the number.
    pub parameter: &'static str,
    /// Whether it is the lower end.
    pub is_minimum: bool,
    /// The number as it is written.
    pub written: i64,
    /// The last number that it admits, which need not fit in 64 bits.
    pub inclusive: i128,
}

/// Why a constraint cannot be applied.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConstraintFault {
    /// The property that is wrong or missing.
    pub parameter: &'static str,
    /// The cause, in words that follow the constraint's name.
    pub cause: String,
}

/// How a kind of constraint writes its bounds.
#[derive(Clone, Copy)]
enum Form {
    /// `Minimum`, `Maximum` or both, each with its flag.
    Range,
    /// `Minimum` and perhaps `Maximum`, both inclusive.
    Count,
    /// In the older format: one lower bound, in this property.
    Least(&'static str),
    /// In the older format: one upper bound, in this property.
    Most(&'static str),
    Nothing,
}

#[rustfmt::skip]
const KINDS: [(&str, Measure, Form); 13] = [
    ("CardinalityConstraint", Measure::Members, Form::Count),
    ("StringLengthConstraint", Measure::Graphemes, Form::Range),
    ("BytesLengthConstraint", Measure::Bytes, Form::Range),
    ("NumericRangeConstraint", Measure::Value, Form::Range),
    ("ItemCountConstraint", Measure::Items, Form::Range),
    ("UniqueItemsConstraint", Measure::Items, Form::Nothing),
    ("MinimumLength", Measure::Scalars, Form::Least("ConstraintLength")),
    ("MaximumLength", Measure::Scalars, Form::Most("ConstraintLength")),
    ("MinimumValue", Measure::Value, Form::Least("ConstraintIntegerValue")),
    ("MaximumValue", Measure::Value, Form::Most("ConstraintIntegerValue")),
    ("MinimumItems", Measure::Items, Form::Least("ConstraintItemCount")),
    ("MaximumItems", Measure::Items, Form::Most("ConstraintItemCount")),
    ("UniqueItems", Measure::Items, Form::Nothing),
];

impl Constraint {
    /// Whether a kind of constraint that we know has this `TypeName`.
    pub fn is_a_kind(type_name: &str) -> bool {
        KINDS.iter().any(|it| it.0 == type_name)
    }
}

impl Bound {
    fn new(parameter: &'static str, is_minimum: bool, written: i64, is_inclusive: bool) -> Self {
        let inward = if is_minimum { 1 } else { -1 };
        Self {
            parameter,
            is_minimum,
            written,
            inclusive: i128::from(written) + inward * i128::from(!is_inclusive),
        }
    }

    /// Narrows a range to this bound. Gives false, and leaves it, if no 64-bit integer is within.
    pub fn narrow(self, min: &mut Option<i64>, max: &mut Option<i64>) -> bool {
        let Ok(last) = i64::try_from(self.inclusive) else {
            return false;
        };
        match self.is_minimum {
            true => *min = (*min).max(Some(last)),
            false => *max = Some(max.map_or(last, |it| it.min(last))),
        }
        true
    }
}

impl<G: HolonGraph> Descriptors<'_, G> {
    /// What the holon asks, if it is a constraint of a kind that we know.
    ///
    /// A constraint is an instance of its kind, or extends it. A subtype of a range is not known,
    /// since it may mean more; MAP does not evaluate one either.
    pub fn constraint(&self, holon: G::Holon) -> Result<Option<Constraint>, HolonError> {
        for first in [Some(holon), self.described_by(holon)?]
            .into_iter()
            .flatten()
        {
            for &ancestor in self.chain(first)?.iter() {
                let name = self.type_name(ancestor)?;
                let Some(&(name, measure, form)) =
                    KINDS.iter().find(|it| Some(it.0) == name.as_deref())
                else {
                    continue;
                };
                // Today's kinds go by their keys, and no kind of today's Core is an older one.
                let is_a_namesake = match name.ends_with("Constraint") {
                    true => self.graph.identity(ancestor) != format!("{name}.ConstraintType"),
                    false => self.is_rule(holon)?,
                };
                if is_a_namesake {
                    continue;
                }
                if matches!(form, Form::Range) && ancestor != first {
                    return Ok(None);
                }
                let bounds = self.bounds(holon, measure, form)?;
                return Ok(Some(Constraint {
                    name,
                    measure,
                    bounds,
                }));
            }
        }
        Ok(None)
    }

    /// Every bound on the members of a relationship or an inverse, each with the holon that has it.
    /// Constraints add up through `Extends`.
    pub fn member_bounds(
        &self,
        relationship: G::Holon,
    ) -> Result<Vec<(G::Holon, Bound)>, HolonError> {
        let mut all = Vec::new();
        for (parameter, is_minimum) in [("MinCardinality", true), ("MaxCardinality", false)] {
            let written = self.integer(relationship, parameter)?;
            all.extend(
                written.map(|it| (relationship, Bound::new(parameter, is_minimum, it, true))),
            );
        }
        // Today's Core refuses those properties, and to look further would cost host calls.
        if !all.is_empty() {
            return Ok(all);
        }
        for &ancestor in self.chain(relationship)?.iter() {
            for &holon in self.graph.related(ancestor, "Constraints")?.iter() {
                let constraint = self.constraint(holon)?;
                if let Some(it) = constraint.filter(|it| it.measure == Measure::Members) {
                    let bounds = it.bounds.map_err(|it| self.unusable(holon, &it.cause))?;
                    all.extend(bounds.into_iter().map(|bound| (holon, bound)));
                }
            }
        }
        Ok(all)
    }

    /// The fewest and the most members that a relationship or an inverse may have.
    pub fn cardinality(&self, relationship: G::Holon) -> Result<(i64, Option<i64>), HolonError> {
        let (mut min, mut max) = (None, None);
        for (_, bound) in self.member_bounds(relationship)? {
            bound.narrow(&mut min, &mut max);
        }
        Ok((min.unwrap_or(0), max))
    }

    pub(super) fn unusable(&self, constraint: G::Holon, cause: &str) -> HolonError {
        let constraint = self.graph.identity(constraint);
        HolonError::ValidationError(format!("the constraint {constraint} {cause}"))
    }

    fn bounds(
        &self,
        holon: G::Holon,
        measure: Measure,
        form: Form,
    ) -> Result<Result<Vec<Bound>, ConstraintFault>, HolonError> {
        let value = |name| self.nearest(holon, |it| self.graph.property(it, name));
        Ok(match form {
            Form::Nothing => Ok(Vec::new()),
            Form::Least(name) | Form::Most(name) => {
                let flag = value("ConstraintIsInclusive")?.filter(|_| measure == Measure::Value);
                let end = End {
                    is_minimum: matches!(form, Form::Least(_)),
                    number: (name, value(name)?),
                    flag: ("ConstraintIsInclusive", flag),
                };
                end.read(Some(true))
                    .and_then(|it| it.ok_or_else(|| lacks(name)))
                    .map(|it| vec![it])
            }
            Form::Range | Form::Count => {
                let end = |is_minimum, number, flag| {
                    Ok::<_, HolonError>(End {
                        is_minimum,
                        number: (number, value(number)?),
                        flag: (flag, value(flag)?),
                    })
                };
                let ends = [
                    end(true, "Minimum", "MinimumIsInclusive")?,
                    end(false, "Maximum", "MaximumIsInclusive")?,
                ];
                range(&ends, measure)
            }
        })
    }
}

/// The two properties of one end, each by its name.
struct End {
    is_minimum: bool,
    number: (&'static str, Option<BaseValue>),
    flag: (&'static str, Option<BaseValue>),
}

impl End {
    /// `default` is what a flag that is left out means, if it may be.
    fn read(&self, default: Option<bool>) -> Result<Option<Bound>, ConstraintFault> {
        let ((name, number), (flag_name, flag)) = (&self.number, &self.flag);
        let Some(number) = number else {
            return Ok(None);
        };
        let mistyped = |name, kind| fault(name, format!("has a {name} that is not {kind}"));
        let written = number
            .as_i64()
            .ok_or_else(|| mistyped(*name, "an integer"))?;
        let is_inclusive = match flag {
            Some(flag) => flag
                .as_bool()
                .ok_or_else(|| mistyped(*flag_name, "a boolean"))?,
            None => {
                default.ok_or_else(|| fault(name, format!("has a {name} and no {flag_name}")))?
            }
        };
        Ok(Some(Bound::new(
            name,
            self.is_minimum,
            written,
            is_inclusive,
        )))
    }
}

fn range(ends: &[End; 2], measure: Measure) -> Result<Vec<Bound>, ConstraintFault> {
    let (is_count, mut bounds) = (measure == Measure::Members, Vec::new());
    for end in ends {
        let ((name, _), (flag, stated)) = (&end.number, &end.flag);
        let bound = end.read(is_count.then_some(true))?;
        match bound {
            _ if is_count && stated.is_some() => {
                return Err(fault(
                    flag,
                    format!("has {flag}, and a cardinality takes no flag"),
                ));
            }
            None if stated.is_some() => {
                return Err(fault(flag, format!("has {flag} and no {name}")));
            }
            None if is_count && end.is_minimum => return Err(lacks(name)),
            Some(it) if it.written < 0 && measure != Measure::Value => {
                return Err(fault(
                    name,
                    format!("has the {name} {}, which is below 0", it.written),
                ));
            }
            _ => bounds.extend(bound),
        }
    }
    match bounds[..] {
        [] => Err(fault(
            "Minimum",
            "has neither a Minimum nor a Maximum".to_owned(),
        )),
        [min, max] if min.written > max.written => {
            let (min, max) = (min.written, max.written);
            Err(fault(
                "Minimum",
                format!("has the Minimum {min} above its Maximum {max}"),
            ))
        }
        [min, max] if min.written == max.written && min.inclusive != max.inclusive => Err(fault(
            "Minimum",
            "has equal bounds that are not both inclusive".to_owned(),
        )),
        _ => Ok(bounds),
    }
}

fn fault(parameter: &'static str, cause: String) -> ConstraintFault {
    ConstraintFault { parameter, cause }
}

fn lacks(parameter: &'static str) -> ConstraintFault {
    fault(parameter, format!("has no {parameter}"))
}
