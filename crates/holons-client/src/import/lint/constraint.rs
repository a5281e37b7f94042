//! Constraints: each on its own, and what may have it.

use holons_core::{Constraint, Measure};

use super::bound::Bound;
use super::kind::{Family, Kind};
use super::linter::Linter;
use super::relationship::is_relationship;
use super::schema::Part;
use crate::import::advice::MOVE_TO_A_VALUE_TYPE;

/// A constraint either extends its kind or is an instance of it.
pub(super) fn is_constraint(part: Part<'_>) -> bool {
    part.is(Kind::Holon(Family::Constraints)) || part.is_one_of(Family::Constraints)
}

pub(super) fn check<'s>(linter: &Linter<'s>, part: Part<'s>) {
    let Some(constraint) = is_constraint(part).then(|| part.constraint()).flatten() else {
        return;
    };
    if let Err(fault) = &constraint.bounds {
        // One that is no instance may be a kind of constraint, and has its warning where it is used.
        if part.is_rule() && part.is_one_of(Family::Constraints) {
            let help = match constraint.measure == Measure::Members {
                true => {
                    "a cardinality has a `Minimum` and perhaps a `Maximum`, from 0 up and both inclusive"
                }
                false => {
                    "give a `Minimum`, a `Maximum` or both, each with its `MinimumIsInclusive` or `MaximumIsInclusive`"
                }
            };
            let message = format!("this constraint {}", fault.cause);
            linter.warn(part, part.at_value(fault.parameter), message, help);
        }
        return;
    }
    if let Some((bound, (message, help))) =
        Bound::all_of(part).find_map(|it| Some((it, fault(it)?)))
    {
        return linter.warn(part, bound.place_in(part), message, help);
    }
    let said = part.key().rsplit('.').next().unwrap_or_default();
    if said != constraint.name && Constraint::is_a_kind(said) {
        let message = format!("the key says `{said}`, and this is a `{}`", constraint.name);
        linter.warn(part, part.at_key(), message, "correct its type or its key");
    }
}

fn fault(bound: Bound<'_>) -> Option<(String, &'static str)> {
    let (parameter, written) = (bound.end.parameter, bound.end.written);
    let is_length = ![Measure::Value, Measure::Members].contains(&bound.measure);
    Some(if is_length && written < 0 {
        let help = "no length is negative; correct it, or remove the constraint";
        (format!("`{parameter}` {written} is below 0"), help)
    } else if is_length && !bound.admits(1) && !bound.end.is_minimum {
        let what = if bound.admits(0) {
            "only an empty value"
        } else {
            "no value"
        };
        let help = "raise it, or remove the constraint for no maximum";
        (format!("`{parameter}` {written} admits {what}"), help)
    } else if i64::try_from(bound.end.inclusive).is_err() {
        let help = "correct it, or remove the constraint";
        (format!("no 64-bit integer is within {bound}"), help)
    } else {
        return None;
    })
}

/// Whether this is a cardinality on a relationship or an inverse.
pub(super) fn bounds_members(owner: Part<'_>, constraint: &Constraint) -> bool {
    constraint.measure == Measure::Members
        && (is_relationship(owner) || owner.is(Kind::Relationship))
}

/// A kind of constraint says itself which descriptors may have one. Its subtypes do not inherit that.
pub(super) fn check_applicable<'s>(linter: &Linter<'s>, part: Part<'s>) {
    for (constraint, at) in part.links("Constraints") {
        let kind = constraint.descriptor().filter(|it| linter.is_sound(*it));
        let takers = Vec::from_iter(
            kind.into_iter()
                .flat_map(|it| it.targets("ApplicableToDescriptorTypes")),
        );
        if let (Some(kind), Some(first)) = (kind, takers.first())
            && !takers.iter().any(|it| part.extends(*it))
        {
            let message =
                format!("{constraint} is a {kind}, which is for a {first}, so MAP refuses it here");
            linter.warn(
                part,
                at,
                message,
                "move it, or correct that type's `ApplicableToDescriptorTypes`",
            );
        }
    }
}

/// The constraints of a descriptor that is no value type. Only a cardinality has an effect there.
pub(super) fn check_owner<'s>(linter: &Linter<'s>, part: Part<'s>) {
    if matches!(part.kind(), Some(Kind::Value(_))) {
        return;
    }
    for (constraint, at) in part.links("Constraints") {
        let is_count = constraint
            .constraint()
            .is_some_and(|it| it.measure == Measure::Members);
        let help = match is_count {
            _ if !linter.is_sound(constraint) => {
                linter.blame(part);
                continue;
            }
            _ if !constraint.is_one_of(Family::Constraints) => {
                "name a holon whose `type` is a kind of constraint"
            }
            true if constraint
                .constraint()
                .is_some_and(|it| bounds_members(part, &it)) =>
            {
                continue;
            }
            true if part.is(Kind::Property) => {
                "a property has one value; `IsValueRequired` says whether it must"
            }
            true => "move it to a relationship or an inverse",
            false if part.is(Kind::Property) => MOVE_TO_A_VALUE_TYPE,
            false => "move it to a value type",
        };
        let message = format!(
            "{constraint} does not apply to {}, so it limits nothing here",
            part.noun()
        );
        linter.warn(part, at, message, help);
        linter.blame(constraint);
    }
}

pub(super) fn check_attached<'s>(linter: &Linter<'s>, part: Part<'s>) {
    let is_used = ["Constraints", "Extends"]
        .iter()
        .any(|it| part.referrer(it).is_some());
    let is_one = part.is_one_of(Family::Constraints)
        || (is_constraint(part) && Bound::all_of(part).next().is_some());
    if !is_one || is_used || linter.load_fails() {
        return;
    }
    let constraint = part.constraint();
    let noun = match constraint
        .as_ref()
        .is_some_and(|it| it.measure == Measure::Members)
    {
        true => "relationship",
        false => "value type",
    };
    let candidates = constraint.map(|it| linter.lacking(&it)).unwrap_or_default();
    // One that has a warning may have named something else in this one's place.
    if candidates.iter().all(|it| linter.is_sound(*it)) {
        let named = candidates
            .iter()
            .map(Part::to_string)
            .reduce(|all, it| format!("{all} or {it}"));
        let named = named.unwrap_or(format!("a {noun}"));
        let message = format!("no {noun} has this constraint, so it limits nothing");
        let help = format!("add it to the `Constraints` of {named}, or remove it");
        linter.warn(part, part.at_key(), message, &help);
    }
}
