//! Constraints, each on its own.

use holons_model::ValueKind;

use super::bound::{Bound, LIMITS, Limit};
use super::kind::{Family, Kind};
use super::linter::Linter;
use super::schema::Part;

/// A constraint either extends its kind or is an instance of it.
pub(super) fn is_constraint(part: Part<'_>) -> bool {
    part.is(Kind::Holon(Family::Constraints)) || part.is_one_of(Family::Constraints)
}

pub(super) fn check<'s>(linter: &Linter<'s>, part: Part<'s>) {
    let Some(bound) = Bound::of(part).filter(|_| is_constraint(part)) else {
        return;
    };
    let Limit {
        name,
        parameter,
        applies_to,
        is_minimum,
    } = *bound.limit;
    let (at, written) = (part.at_value(parameter), bound.written);
    let is_count = applies_to != ValueKind::Integer;
    let suffix = part.key().rsplit('.').next();
    if is_count && written < 0 {
        let message = format!("`{parameter}` {written} is below 0");
        linter.warn(
            part,
            at,
            message,
            "no length is negative; correct it, or remove the constraint",
        );
    } else if is_count && written == 0 && !is_minimum {
        let message = format!("`{parameter}` 0 admits only an empty value");
        linter.warn(
            part,
            at,
            message,
            "raise it, or remove the constraint for no maximum",
        );
    } else if i64::try_from(bound.inclusive).is_err() {
        let message = format!("no 64-bit integer is within {bound}");
        linter.warn(part, at, message, "correct it, or remove the constraint");
    } else if let Some(said) = LIMITS
        .iter()
        .find(|it| Some(it.name) == suffix && it.name != name)
    {
        let message = format!("the key says `{}`, and this is a `{name}`", said.name);
        linter.warn(part, part.at_key(), message, "correct its type or its key");
    }
}

pub(super) fn check_attached<'s>(linter: &Linter<'s>, part: Part<'s>) {
    let is_used = ["Constraints", "Extends"]
        .iter()
        .any(|it| part.referrer(it).is_some());
    let is_one =
        part.is_one_of(Family::Constraints) || (is_constraint(part) && Bound::of(part).is_some());
    if !is_one || is_used || linter.load_fails() {
        return;
    }
    let candidates = Limit::of(part).map_or(&[][..], |it| linter.lacking(it));
    // One that has a warning may have named something else in this one's place.
    if candidates.iter().all(|it| linter.is_sound(*it)) {
        let named = Vec::from_iter(candidates.iter().map(Part::to_string)).join(" or ");
        let named = if named.is_empty() {
            "a value type"
        } else {
            &named
        };
        let message = "no value type has this constraint, so it limits nothing".to_owned();
        let help = format!("add it to the `Constraints` of {named}, or remove it");
        linter.warn(part, part.at_key(), message, &help);
    }
}
