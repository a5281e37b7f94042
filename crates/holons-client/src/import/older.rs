//! Recognises schemas in the format that MAP had before descriptors got meta-types.

use dance_source::{Diagnostic, quoted};

use super::holon::{DESCRIBED_BY, ParsedHolon};
use super::problem::Span;

/// Every descriptor had one of these as its `type`.
const DESCRIPTOR_TYPES: [&str; 2] = ["TypeDescriptor", "TypeDescriptor.HolonType"];
/// The roots had no dot in their keys.
const ROOTS: [&str; 5] = [
    "HolonType",
    "PropertyType",
    "DeclaredRelationshipType",
    "InverseRelationshipType",
    "MetaHolonType",
];

/// One error for a whole load, if `holon` is in that format, as nothing else about it would help.
pub(super) fn older_format(holon: &ParsedHolon) -> Option<(Span, Diagnostic)> {
    let descriptor = holon
        .targets(DESCRIBED_BY)
        .find(|it| DESCRIPTOR_TYPES.contains(it))?;
    let parent = holon.targets("Extends").find(|it| ROOTS.contains(it))?;
    let message = format!(
        "this Core Schema or package is in an older format of MAP's: a descriptor has the type {} and extends {}",
        quoted(descriptor),
        quoted(parent)
    );
    let help = "use files from a MAP whose Core has `HolonType.TypeDescriptor`; its repository \
                keeps them in generated/json-imports";
    let error = Diagnostic::error(message).with_help(help);
    Some((holon.key_span.clone(), error.with_key(&holon.record.key)))
}
