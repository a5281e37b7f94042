//! The relationships of schema content: as many targets as Core asks, of the kind that it asks.

use std::collections::HashSet;

use dance_source::quoted;

use super::bound::Bound;
use super::kind::{Family, Kind};
use super::linter::Linter;
use super::schema::Part;
use crate::import::holon::DESCRIBED_BY;

/// A descriptor may inherit these.
const INHERITED: [&str; 3] = ["ValueType", "ElementValueType", "InstanceKeyRule"];
/// The load sees to the first, and a holon belongs to its space without saying so.
const IMPLIED: [&str; 2] = [DESCRIBED_BY, "OwnedBy"];

/// The load reports a relationship that is misspelt or misplaced, and a pairing that is amiss.
pub(super) fn check_declared<'s>(linter: &Linter<'s>, part: Part<'s>) {
    let Some(descriptor) = part.descriptor() else {
        return;
    };
    let declared = &linter.declarations(descriptor).relationships;
    let is_undeclared = !descriptor.flag("AllowsAdditionalRelationships")
        && part.link_names().any(|it| !declared.contains_key(it));
    let inverse = part.target("HasInverse");
    let is_unpaired = inverse.is_none_or(|inverse| {
        part.targets("HasInverse").any(|it| it != inverse)
            || inverse.referrers("HasInverse").nth(1).is_some()
    });
    if is_undeclared || (part.is(Kind::Declared) && !part.is_abstract() && is_unpaired) {
        linter.leave_to_load(part);
    }
}

pub(super) fn check<'s>(linter: &Linter<'s>, part: Part<'s>) {
    let Some(descriptor) = part.descriptor().filter(|_| part.is_schema_content()) else {
        return;
    };
    for (&name, &declared) in &linter.declarations(descriptor).relationships {
        if !IMPLIED.contains(&name) {
            check_targets(linter, part, name, declared);
            check_count(linter, part, name, declared);
        }
    }
}

fn check_targets<'s>(linter: &Linter<'s>, part: Part<'s>, name: &str, declared: Part<'s>) {
    let mut seen = HashSet::new();
    for (target, at) in part.links(name) {
        if !seen.insert(target.id) && !declared.flag("AllowsDuplicates") {
            let message = format!("{target} is in {} twice, and counts once", quoted(name));
            linter.warn(
                part,
                at,
                message,
                "remove one, or name the holon that was meant",
            );
        } else if let Some(wanted) = declared.target("TargetType")
            && linter.is_sound(target)
            && let Some((message, help)) = misfit(name, target, wanted)
        {
            linter.warn(part, at, message, &help);
        }
    }
}

fn misfit(name: &str, target: Part<'_>, wanted: Part<'_>) -> Option<(String, String)> {
    let is_instance = target.descriptor().is_some_and(|it| it.extends(wanted));
    let fits = match name {
        // These have checks of their own, which can say more.
        "Constraints" | "SourceType" | "TargetType" => true,
        "ComponentOf" | "DependsOn" => is_instance,
        "ValueType" | "ElementValueType" => matches!(target.kind(), Some(Kind::Value(_))),
        _ => is_instance || target.extends(wanted),
    };
    if fits {
        return None;
    }
    let noun = match wanted.kind() {
        Some(Kind::Holon(Family::Schemas)) => "a schema".to_owned(),
        Some(Kind::Value(_)) => "a value type".to_owned(),
        _ if wanted.is_root() => wanted.noun().to_owned(),
        _ => format!("a {wanted}"),
    };
    let help = match (name, target.kind()) {
        ("InstanceRelationships", Some(Kind::Inverse)) => {
            "remove it; a commit writes the inverse of each declared relationship".to_owned()
        }
        ("InstanceRelationships", Some(Kind::Property)) => {
            "move it to `InstanceProperties`".to_owned()
        }
        ("InstanceProperties", Some(Kind::Declared)) => {
            "move it to `InstanceRelationships`".to_owned()
        }
        ("ValueType", Some(Kind::Holon(Family::Data))) => {
            "name a value type; to refer to a holon, declare a relationship".to_owned()
        }
        _ => format!("name {noun} here"),
    };
    Some((
        format!(
            "{} takes {noun}, and {target} is {}",
            quoted(name),
            target.noun()
        ),
        help,
    ))
}

fn check_count<'s>(linter: &Linter<'s>, part: Part<'s>, name: &str, declared: Part<'s>) {
    let mut seen = HashSet::new();
    let links = Vec::from_iter(part.links(name).filter(|it| seen.insert(it.0.id)));
    let range = linter.cardinality(declared);
    let limit = |bound: Option<Bound<'s>>| usize::try_from(bound?.end.written).ok();
    if let Some(most) = limit(range.most)
        && let Some(&(extra, at)) = links.get(most)
    {
        let message = format!(
            "{} takes at most {most}, and has {extra} beside {}",
            quoted(name),
            links[0].0
        );
        return linter.warn(part, at, message, "keep the one that is meant");
    }
    let is_inherited = INHERITED.contains(&name) && part.inherited(name).is_some();
    let is_excused = part.is_abstract() || is_inherited;
    if let Some(least) = limit(range.least).filter(|it| links.len() < *it)
        && (!is_excused || name == "ComponentOf")
    {
        let message = match links.len() {
            0 => format!("this has no {}, which its type requires", quoted(name)),
            count => format!("{} takes at least {least}, and has {count}", quoted(name)),
        };
        let help = format!("add {{\"name\": \"{name}\", \"target\": ...}} to its `relationships`");
        linter.warn(part, part.at_link(name), message, &help);
    }
}
