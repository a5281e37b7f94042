//! The words of format version 1. The JSON Schema has the same, which a test checks.

use holons_model::Rule;

use crate::steps::{EdgePresence, ExpectedDisposition};

#[rustfmt::skip]
pub(super) const CASE_FIELDS: &[&str] = &[
    "name", "description", "skip", "deadline", "needs_conductor", "agents",
    "without_self_validation", "allow", "seed", "rows", "steps",
];

#[rustfmt::skip]
const MAKING: &[&str] = &["as", "type", "with", "without", "relate", "unrelate", "fails_with"];

/// Each step, with the fields that may stand beside it.
#[rustfmt::skip]
pub(super) const STEPS: &[(&str, &[&str])] = &[
    ("stage", MAKING),
    ("transient", MAKING),
    ("stage_from", MAKING),
    ("clone", &["key", "as", "type", "with", "without", "relate", "unrelate", "fails_with"]),
    ("update", MAKING),
    ("lookup", &["as", "fails_with"]),
    ("edit", &["type", "with", "without", "relate", "unrelate", "fails_with"]),
    ("abandon", &["fails_with"]),
    ("delete", &["fails_with"]),
    ("begin", &[]),
    ("commit", &["saves", "cannot_save", "cannot_link", "rejects", "fails_with"]),
    ("load", &["saves", "status", "errors", "fails_with"]),
    ("load_core", &[]),
    ("expect", &[
        "has", "lacks", "related", "links_to", "includes", "does_not_link_to", "is", "is_not",
        "listed", "gone",
    ]),
    ("expect_type", &[
        "properties", "relationships", "value_types", "variants", "targets", "definitional",
        "abstract", "allows_additional", "required", "default", "range", "cardinality",
    ]),
    ("expect_count", &[]),
    ("expect_saved", &[]),
    ("query", &["follow", "returns", "fails_with"]),
    ("print_saved", &[]),
    ("call", &["zome", "input", "returns", "fails_saying"]),
    ("dance", &["acts_on", "body", "returns", "fails_saying", "fails_with"]),
    ("custom", &["payload", "holons"]),
    ("act_as", &[]),
    ("await_agreement", &[]),
    ("go_offline", &[]),
    ("go_online", &[]),
    ("restart", &[]),
    ("expect_refusals", &[]),
];

pub(super) const DISPOSITIONS: [(&str, ExpectedDisposition); 5] = [
    ("NewRoot", ExpectedDisposition::NewRoot),
    ("NoAction", ExpectedDisposition::NoAction),
    ("GraphOnly", ExpectedDisposition::GraphOnly),
    ("NewVersion", ExpectedDisposition::NewVersion),
    ("NotSaved", ExpectedDisposition::NotSaved),
];

pub(super) const EDGES: [(&str, EdgePresence); 3] = [
    ("links_to", EdgePresence::ExactlyOnce),
    ("includes", EdgePresence::Contains),
    ("does_not_link_to", EdgePresence::Absent),
];

/// The finding that is of no rule.
pub(super) const UNRESOLVED: &str = "UnresolvedLocalDependency";

pub(super) fn rules() -> impl Iterator<Item = (&'static str, Option<Rule>)> + Clone {
    let rules = Rule::ALL.iter().map(|it| (it.as_str(), Some(*it)));
    rules.chain([(UNRESOLVED, None)])
}

/// Before a property's or a relationship's name, keeps it from being normalised.
pub(super) const VERBATIM: char = '=';
/// In a payload, the one field of a mapping that stands for a holon's id.
pub(super) const HOLON_ID: &str = "$holon";
/// In a payload, the one field of a mapping that stands for bytes.
pub(super) const BYTES: &str = "$bytes";
