//! Keys that repeat, or that say something else than their descriptors do.

use dance_source::{Diagnostic, quoted};

use super::kind::Kind;
use super::linter::Linter;
use super::relationship::{ENDS, is_relationship};
use super::schema::Part;

pub(super) fn check_unique<'s>(linter: &Linter<'s>, part: Part<'s>) {
    match part.namesake() {
        Some(other) if other.is_own() => {
            linter.leave_to_load(other);
            linter.leave_to_load(part);
        }
        // A commit holds only instances to a key of their own.
        Some(other) if part.is_schema_content() => {
            let home = other
                .target("ComponentOf")
                .map_or("Core or a dependency".to_owned(), |it| it.to_string());
            let message = format!("{home} has a holon with this key already");
            linter.warn(
                part,
                part.at_key(),
                message,
                "use that one and remove this, or choose another name",
            );
        }
        _ => {}
    }
}

pub(super) fn check<'s>(linter: &Linter<'s>, part: Part<'s>) {
    let Some(name) = part.name().filter(|_| !part.is_root()) else {
        return;
    };
    let fault = if is_relationship(part) {
        of_relationship(part, name)
    } else if part.is(Kind::Variant) {
        of_variant(linter, part, name)
    } else {
        of_type(linter, part, name)
    };
    if let Some((disagreement, expected)) = fault {
        let warning = Diagnostic::warning(format!("the key does not agree with {disagreement}"));
        let help = format!(
            "correct whichever is wrong; as it stands, its key would be {}",
            quoted(&expected)
        );
        linter.report(part, part.at_key(), warning.with_help(help));
    }
}

/// What the key disagrees with, and the key that would agree.
type Fault = Option<(String, String)>;

fn type_name(name: &str) -> String {
    format!("the `TypeName` {}", quoted(name))
}

fn of_relationship(part: Part<'_>, name: &str) -> Fault {
    let [source, target] = ENDS.map(|it| part.target(it));
    let (source, target) = (source?, target?);
    let expected = format!("({})-[{name}]->({})", source.key(), target.key());
    (part.key() != expected).then(|| {
        let disagreement = match part.key().contains(&format!("-[{name}]->")) {
            true => format!("its ends, {source} and {target}"),
            false => type_name(name),
        };
        (disagreement, expected)
    })
}

fn of_variant<'s>(linter: &Linter<'s>, part: Part<'s>, name: &str) -> Fault {
    let owner = part
        .referrer("Variants")
        .filter(|it| linter.is_sound(*it))?;
    let disagreement = match part
        .key()
        .strip_suffix(name)
        .and_then(|it| it.strip_suffix('.'))
    {
        Some(prefix) if prefix == owner.key() || Some(prefix) == owner.name() => return None,
        Some(_) => format!("its enum {owner}"),
        None => type_name(name),
    };
    Some((disagreement, format!("{}.{name}", owner.key())))
}

/// After the name comes that of its parent, or of any ancestor up to the root of its kind. Where
/// another holon has that key, or as good a claim to it, anything may come before the name.
fn of_type<'s>(linter: &Linter<'s>, part: Part<'s>, name: &str) -> Fault {
    let parent = part.parent()?;
    let depth = parent.chain().position(Part::is_root)?;
    let plain = format!("{name}.{}", parent.name()?);
    let is_contested = part.shares_name() || linter.schema.get(&plain).is_some_and(|it| it != part);
    let agrees = |suffix| {
        let ending = format!("{name}.{suffix}");
        part.key() == ending || (is_contested && part.key().ends_with(&ending))
    };
    if (parent.chain().take(depth + 1).filter_map(Part::name)).any(agrees) {
        return None;
    }
    let disagreement = match part.key().starts_with(&format!("{name}.")) {
        true => format!("its parent {parent}, which is {}", parent.noun()),
        false => type_name(name),
    };
    let expected = match is_contested {
        true => format!("{}.{plain}", qualifier(part)),
        false => plain,
    };
    Some((disagreement, expected))
}

/// The name of the type that lists it, or else that of its schema.
fn qualifier(part: Part<'_>) -> &str {
    let owner = part.referrer("InstanceProperties").and_then(Part::name);
    let schema = || part.target("ComponentOf").map_or("Own", Part::key);
    owner.unwrap_or_else(schema)
}
