//! Holon types and meta-types: their flags, and the members that they list.

use super::kind::{Family, Kind};
use super::linter::Linter;
use super::schema::Part;

pub(super) const LISTS: [&str; 2] = ["InstanceProperties", "InstanceRelationships"];

pub(super) fn check<'s>(linter: &Linter<'s>, part: Part<'s>) {
    if part.flag("DefinesInstanceTypeKind") && !part.is_abstract() && part.kind().is_some() {
        let message = "`DefinesInstanceTypeKind` marks the abstract root of a kind of type, and this is concrete".to_owned();
        linter.warn(
            part,
            part.at_value("DefinesInstanceTypeKind"),
            message,
            "remove it, or set `IsAbstractType`",
        );
    }
    let Some(Kind::Holon(family)) = part.kind() else {
        return;
    };
    for flag in [
        "AllowsAdditionalProperties",
        "AllowsAdditionalRelationships",
    ] {
        if part.is_abstract() && part.flag(flag) {
            let message =
                format!("`{flag}` has no effect on an abstract type, as it is not inherited");
            linter.warn(
                part,
                part.at_value(flag),
                message,
                "set it on each concrete subtype",
            );
        }
    }
    let members = LISTS.into_iter().flat_map(|list| part.links(list));
    for (member, at) in members.filter(|it| linter.is_sound(it.0)) {
        if member.is_abstract() {
            let message = format!("the member {member} is abstract");
            linter.warn(part, at, message, "list one that is concrete");
        } else if let Some(parent) = part.parent()
            && (member.name())
                .is_some_and(|name| linter.members_named(parent, name).any(|it| it == member))
            && linter.schema.binds("NoInheritedMemberRedeclaration")
        {
            let message = format!(
                "this lists {member}, which it inherits from {parent}, and MAP refuses that"
            );
            linter.warn(part, at, message, "remove it from this list");
        // A meta-type lists the relationships of the descriptors that it describes.
        } else if let Some(source) = member.target("SourceType")
            && family != Family::Descriptors
            && !part.extends(source)
            && linter.is_sound(source)
        {
            let message = format!("this lists {member}, which starts at {source}");
            linter.warn(
                part,
                at,
                message,
                &format!("list it on {source}, or correct its `SourceType`"),
            );
        }
    }
}
