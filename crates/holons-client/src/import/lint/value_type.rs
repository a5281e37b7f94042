//! Value types: the constraints that they list, and the range that these leave.

use holons_model::ValueKind;

use super::bound::{Bound, Range};
use super::constraint::is_constraint;
use super::kind::Kind;
use super::linter::Linter;
use super::schema::Part;
use crate::import::problem::Span;

pub(super) fn check<'s>(linter: &Linter<'s>, part: Part<'s>) {
    let Some(Kind::Value(kind)) = part.kind() else {
        return;
    };
    if part
        .target("ElementValueType")
        .is_some_and(|it| it.extends(part))
    {
        let message = "this array's elements are of its own type".to_owned();
        linter.warn(
            part,
            part.at_link("ElementValueType"),
            message,
            "name the type of one element",
        );
    }
    let mut ends: [Option<Bound<'s>>; 2] = [None; 2];
    for (constraint, at) in part.links("Constraints") {
        if !linter.is_sound(constraint) {
            linter.blame(part);
        } else if let Some((message, help)) = unusable(part, kind, constraint) {
            linter.warn(part, at, message, help);
            linter.blame(constraint);
        } else if let Some((bound, other)) = Bound::all_of(constraint)
            .find_map(|it| Some((it, ends[usize::from(it.end.is_minimum)].replace(it)?)))
        {
            let message = format!("this has both {other} and {bound}, and only the tighter counts");
            linter.warn(
                part,
                at,
                message,
                "keep one; a range has one minimum and one maximum",
            );
        }
    }
    if linter.is_sound(part) && part.target("Constraints").is_some() {
        check_range(linter, part);
    }
}

fn unusable(
    part: Part<'_>,
    kind: ValueKind,
    constraint: Part<'_>,
) -> Option<(String, &'static str)> {
    if !is_constraint(constraint) {
        let message = format!(
            "`Constraints` takes a constraint, and {constraint} is {}",
            constraint.noun()
        );
        return Some((message, "name a constraint here"));
    }
    let known = constraint.constraint();
    let Some(known) = known.filter(|it| it.measure.kind() == Some(kind)) else {
        let message = format!(
            "the constraint {constraint} does not apply to {}, so no value passes",
            part.noun()
        );
        let help = match constraint.is_rule() {
            true => {
                "a string takes a `StringLengthConstraint`, bytes a `BytesLengthConstraint`, and an integer a `NumericRangeConstraint`"
            }
            false => {
                "a string takes a `MinimumLength` and a `MaximumLength`, and an integer a `MinimumValue` and a `MaximumValue`"
            }
        };
        return Some((message, help));
    };
    known.bounds.err().map(|fault| {
        let message = format!("the constraint {constraint} {}, so no value passes", fault.cause);
        (message, "name a holon whose `type` is the kind of constraint, and whose `properties` have the number")
    })
}

/// Reports an empty range at the value type whose own constraint empties it.
fn check_range<'s>(linter: &Linter<'s>, part: Part<'s>) {
    let place = |bounds: &[Bound<'s>]| -> Option<&'s Span> {
        let is_one = |it: Part<'s>| bounds.iter().any(|bound| bound.holder == it);
        part.links("Constraints")
            .find(|it| is_one(it.0))
            .map(|it| it.1)
    };
    if let Range {
        least: Some(least),
        most: Some(most),
    } = linter.range(part)
        && least.end.inclusive > most.end.inclusive
        && let Some(at) = place(&[least, most])
    {
        let message = match least.end.written > most.end.written {
            true => format!("{least} is above {most}"),
            false => format!("no integer is between {least} and {most}"),
        };
        return linter.warn(
            part,
            at,
            message,
            "no value fits; lower the minimum or raise the maximum",
        );
    }
    let Some(parent) = part.parent() else {
        return;
    };
    for own in Range::set_by(part).bounds() {
        let is_tighter = |it: &Bound<'s>| {
            it.end.is_minimum == own.end.is_minimum && !it.admits(own.end.inclusive)
        };
        if let Some(inherited) = linter.range(parent).bounds().find(is_tighter)
            && let Some(at) = place(&[own])
        {
            let message = format!("{own} has no effect, as {parent} has {inherited}");
            linter.warn(
                part,
                at,
                message,
                "a subtype can only narrow a range; extend a wider type",
            );
        }
    }
}

/// A value type may be meant for other packages, so this needs a property that it would suit.
pub(super) fn check_used<'s>(linter: &Linter<'s>, part: Part<'s>) {
    let has_rules = ["Constraints", "Variants"]
        .iter()
        .any(|it| part.target(it).is_some());
    let uses = ["ValueType", "ElementValueType", "Extends"];
    if has_rules
        && uses.iter().all(|it| part.referrer(it).is_none())
        && !linter.load_fails()
        && let Some(property) = linter.likely_user(part).filter(|it| linter.is_sound(*it))
        && let Some(taken) = property.target("ValueType")
    {
        let message = format!("no property has this value type, while {property} takes {taken}");
        let help = "name it as the `ValueType` of the property that it is for, or remove it";
        linter.warn(part, part.at_key(), message, help);
    }
}
