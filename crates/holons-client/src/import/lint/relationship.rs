//! Relationships, declared or inverse: their ends and their cardinality.

use super::bound::Range;
use super::kind::Kind;
use super::linter::Linter;
use super::schema::Part;

pub(super) const ENDS: [&str; 2] = ["SourceType", "TargetType"];

pub(super) fn is_relationship(part: Part<'_>) -> bool {
    part.is(Kind::Declared) || part.is(Kind::Inverse)
}

pub(super) fn check<'s>(linter: &Linter<'s>, part: Part<'s>) {
    if is_relationship(part) {
        check_cardinality(linter, part);
        check_parent(linter, part);
    }
    // An inverse has the ends of its relationship, or a warning that it has not.
    if part.is(Kind::Declared) {
        ENDS.into_iter()
            .for_each(|end| check_end(linter, part, end));
    }
}

/// A relationship that extends another is a special case of it.
fn check_parent<'s>(linter: &Linter<'s>, part: Part<'s>) {
    let Some(parent) = part.parent() else {
        return;
    };
    let mut ends = ENDS
        .into_iter()
        .filter_map(|it| part.target(it).zip(parent.target(it)));
    if let Some((own, wider)) = ends.find(|(own, wider)| !own.extends(*wider)) {
        let message = format!("this extends {parent}, but its end {own} is no {wider}");
        let help = "extend `DeclaredRelationshipType.RelationshipType` or `InverseRelationshipType.RelationshipType`";
        linter.warn(part, part.at_link("Extends"), message, help);
    }
}

fn check_end<'s>(linter: &Linter<'s>, part: Part<'s>, name: &str) {
    let Some(end) = part.target(name).filter(|it| linter.is_sound(*it)) else {
        return;
    };
    // An abstract descriptor stands for all of its kind, as in a relationship to any property.
    if matches!(end.kind(), Some(Kind::Holon(_))) || end.is_abstract() {
        return;
    }
    let help = match end.kind() {
        Some(Kind::Value(_) | Kind::Property) => {
            "name a holon type; to hold a value, declare a property"
        }
        _ => "name a holon type",
    };
    let mut message = format!(
        "the `{name}` {end} is {}, and no holon is of that type",
        end.noun()
    );
    if let Some(inverse) = part.target("HasInverse") {
        message += &format!("; mend its inverse {inverse} too");
    }
    linter.warn(part, part.at_link(name), message, help);
    part.targets("HasInverse").for_each(|it| linter.blame(it));
}

fn check_cardinality<'s>(linter: &Linter<'s>, part: Part<'s>) {
    let Range { least, most } = linter.cardinality(part);
    let flag = ["AllowsDuplicates", "IsOrdered"]
        .into_iter()
        .find(|it| part.flag(it));
    let (at, message, help) = match (least, most, flag) {
        (None, ..) if !part.is_abstract() => (
            part.at_key(),
            "this has no cardinality, which MAP requires of each direction".to_owned(),
            "put one in its `Constraints`; `ZeroOrMore.CardinalityConstraint` sets no limit"
                .to_owned(),
        ),
        (Some(least), ..) if least.end.written < 0 => (
            least.place_in(part),
            format!("{least} is below 0"),
            "0 makes the relationship optional".to_owned(),
        ),
        (_, Some(most), _) if !most.admits(1) => (
            most.place_in(part),
            format!("{most} admits no member"),
            "raise it, or leave it out for no upper bound".to_owned(),
        ),
        (Some(least), Some(most), _) if !most.admits(least.end.inclusive) => (
            least.place_in(part),
            format!("{least} is above {most}"),
            match least.holder == most.holder {
                true => "swap them, or leave out `MaxCardinality` for no upper bound".to_owned(),
                false => {
                    "every constraint must hold, inherited ones too; keep one of these".to_owned()
                }
            },
        ),
        (_, Some(most), Some(flag)) if !most.admits(2) => (
            part.at_value(flag),
            format!("`{flag}` has no effect with {most}"),
            "remove it, or raise the maximum".to_owned(),
        ),
        _ => return,
    };
    linter.warn(part, at, message, &help);
}

/// Whether holons can exist that have as many members as the relationship requires.
pub(super) fn check_satisfiable<'s>(linter: &Linter<'s>, part: Part<'s>) {
    let least = is_relationship(part)
        .then(|| linter.cardinality(part).needed())
        .flatten();
    let (Some(least), [Some(source), Some(target)]) = (least, ENDS.map(|it| part.target(it)))
    else {
        return;
    };
    let opposite = part.target("HasInverse").or(part.referrer("HasInverse"));
    let Some(opposite) = opposite.filter(|it| linter.is_sound(*it)) else {
        return;
    };
    let (at, least) = (least.place_in(part), least.end.written);
    let most = linter.cardinality(opposite).most.map(|it| it.end.written);
    if linter.is_inhabited(source) && !linter.is_inhabited(target) && !linter.load_fails() {
        let message = format!(
            "this requires a member, but {target} is abstract and no concrete type extends it"
        );
        linter.warn(
            part,
            at,
            message,
            "add such a type, make that one concrete, or make the minimum 0",
        );
    } else if let Some(most) = most.filter(|it| *it < least)
        && target.extends(source)
    {
        let message = format!(
            "each {source} needs {least} others, and {opposite} lets each serve {most}, so there are never enough"
        );
        linter.warn(
            part,
            at,
            message,
            "lower this minimum, or raise that maximum",
        );
    }
}

/// A package cannot add to the list of another's type, so only its own are held to this.
pub(super) fn check_listed<'s>(linter: &Linter<'s>, part: Part<'s>) {
    if part.is(Kind::Declared)
        && !part.is_abstract()
        && part.referrer("InstanceRelationships").is_none()
        && !linter.load_fails()
        && let Some(source) = part.target("SourceType")
        && source.is_own()
        && linter.is_sound(source)
    {
        let message =
            format!("{source} does not list this relationship, so it applies to no holon");
        linter.warn(
            part,
            part.at_key(),
            message,
            &format!("add it to the `InstanceRelationships` of {source}"),
        );
    }
}
