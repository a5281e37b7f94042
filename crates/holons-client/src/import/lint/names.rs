//! Names that clash, or that cannot be written.

use dance_source::quoted;

use super::holon_type::LISTS;
use super::kind::{Kind, ROOTS};
use super::linter::{Linter, normal};
use super::relationship::is_relationship;
use super::schema::Part;

/// A holon that has one of these is taken for part of a schema.
const STRUCTURAL: [&str; 2] = ["Extends", "ComponentOf"];

/// Properties, relationships and the inverses that arrive at a type all share its names.
pub(super) fn check_members<'s>(linter: &Linter<'s>, part: Part<'s>) {
    let listed = LISTS.into_iter().flat_map(|list| part.links(list));
    let listed = listed.map(|(member, at)| (part, member, at));
    let arriving = part
        .target("TargetType")
        .zip(part.links("HasInverse").next());
    let arriving = arriving.map(|(owner, (inverse, at))| (owner, inverse, at));
    for (owner, member, at) in listed.chain(arriving) {
        let Some(name) = member.name().filter(|_| linter.is_sound(member)) else {
            continue;
        };
        let mut others = linter.members_named(owner, name);
        if let Some(other) = others.find(|it| *it != member && linter.is_sound(*it)) {
            let message = format!(
                "the members {other} and {member} of {owner} have one name, {}",
                quoted(&normal(name))
            );
            linter.warn(
                part,
                at,
                message,
                "give one of them another `TypeName`, or list only one",
            );
            linter.blame(member);
            linter.blame(other);
        }
    }
}

pub(super) fn check<'s>(linter: &Linter<'s>, part: Part<'s>) {
    let Some(name) = part
        .name()
        .filter(|_| part.kind().is_some() && !part.is_root())
    else {
        return;
    };
    let fault = if part.is(Kind::Property) || is_relationship(part) {
        member_fault(part, name)
    } else if part.is(Kind::Variant) {
        None
    } else {
        type_fault(linter, part, name)
    };
    if let Some((message, help)) = fault {
        linter.warn(part, part.at_value("TypeName"), message, &help);
    }
}

fn member_fault(part: Part<'_>, name: &str) -> Option<(String, String)> {
    let (shown, read) = (quoted(name), normal(name));
    if read != name {
        let read = quoted(&read);
        let message = format!("a case cannot name {shown}, which it reads as {read}");
        return Some((message, format!("call it {read}")));
    }
    let source = part.target("SourceType")?;
    (STRUCTURAL.contains(&name) && !source.is(Kind::Descriptor)).then(|| {
        let message = format!("a holon that has {shown} is taken for part of a schema");
        (message, "choose another name".to_owned())
    })
}

fn type_fault<'s>(linter: &Linter<'s>, part: Part<'s>, name: &str) -> Option<(String, String)> {
    let help = "give it a `TypeName` of its own".to_owned();
    if let Some(first) = linter.first_named_as(part).filter(|it| *it != part) {
        linter.blame(first);
        return Some((
            format!("this and {first} have one name, {}", quoted(name)),
            help,
        ));
    }
    let is_root_name = ROOTS
        .iter()
        .any(|it| it.key.split('.').next() == Some(name) && linter.schema.get(it.key).is_some());
    is_root_name.then(|| {
        (
            format!(
                "{} is the name by which one of Core's kinds is known",
                quoted(name)
            ),
            help,
        )
    })
}
