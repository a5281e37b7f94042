//! What every descriptor needs: a parent, and a `type` that goes with it.

use super::kind::{Family, Kind, META_VALUE_TYPE, ROOTS, Root};
use super::linter::Linter;
use super::schema::Part;
use crate::import::holon::DESCRIBED_BY;

/// Nothing can be said of a holon whose type, parent or targets are unknown.
pub(super) fn check_resolved<'s>(linter: &Linter<'s>, part: Part<'s>) {
    let is_doubled = |name| part.targets(name).any(|it| Some(it) != part.target(name));
    let is_cyclic = part.chain().last().and_then(Part::parent).is_some();
    if !part.is_resolved()
        || part.descriptor().is_none()
        || is_doubled(DESCRIBED_BY)
        || is_doubled("Extends")
        || is_cyclic
    {
        linter.leave_to_load(part);
    }
}

pub(super) fn check<'s>(linter: &Linter<'s>, part: Part<'s>) {
    // From the top down, as a fault is told only where it starts.
    let chain = Vec::from_iter(part.chain().filter(|it| it.is_own()));
    let mut faults = chain
        .into_iter()
        .rev()
        .filter_map(|it| Some((it, fault(it)?)));
    if let Some((culprit, (link, message, help))) = faults.next() {
        linter.warn(culprit, culprit.at_link(link), message, &help);
    }
}

/// The relationship at fault, what is wrong, and the cure.
fn fault(part: Part<'_>) -> Option<(&'static str, String, String)> {
    let descriptor = part.descriptor()?;
    if part.is_root() || !part.is_one_of(Family::Descriptors) {
        return None;
    }
    let claimed = descriptor.chain().find_map(described_root);
    let usual = claimed.map_or("the root of its kind".to_owned(), |it| {
        format!("`{}`", it.key)
    });
    let extend = format!("extend {usual}, or a type that does");
    let Some(parent) = part.parent() else {
        let message = "this has no `Extends`, so it is of no kind and inherits nothing";
        return Some(("Extends", message.to_owned(), extend));
    };
    let is_usable = |it: &&Root| ![Kind::Descriptor, Kind::Relationship].contains(&it.kind);
    let Some(root) = part.root().filter(is_usable) else {
        return Some((
            "Extends",
            format!("this extends {parent}, which is {}", parent.noun()),
            extend,
        ));
    };
    let meta_type = claimed.map(|it| it.meta_type);
    // Both Cores describe their abstract variants as plain value types.
    let is_core_variant =
        root.kind == Kind::Variant && part.is_abstract() && meta_type == Some(META_VALUE_TYPE);
    if meta_type != Some(root.meta_type) && !is_core_variant {
        let message = format!(
            "the `type` {descriptor} does not go with {parent}, which is {}",
            root.noun
        );
        let help = format!("make the `type` `{}`, or {extend}", root.meta_type);
        return Some((DESCRIBED_BY, message, help));
    }
    let inherited = parent
        .descriptor()
        .filter(|_| matches!(root.kind, Kind::Holon(_)))?;
    (!descriptor.extends(inherited)).then(|| {
        let message =
            format!("the `type` {descriptor} lacks what {inherited} gives its parent {parent}");
        (
            DESCRIBED_BY,
            message,
            format!("make the `type` {inherited}"),
        )
    })
}

fn described_root(meta_type: Part<'_>) -> Option<&'static Root> {
    ROOTS.iter().find(|it| it.meta_type == meta_type.key())
}
