//! What lies behind a failure: a cause that other cases may share, or the wrong Core.

use std::collections::BTreeSet;

use dance_report::{CoreUsed, Failure};
use holons_model::{Finding, Rule};

/// The advice for a key that the bundled Core may lack.
pub const CORE_HINT: &str = "the bundled Core is a subset of MAP's; if this key is in \
    MAP's Core, give that with --core, as `core` in dance.yaml, or with `Bootstrap::with_core`";

/// What is left of a failure without the case's own holons. `findings` are those that it met.
pub(super) fn cause_of(failure: &Failure, findings: &[Finding]) -> Option<String> {
    let message = failure.message.as_deref().unwrap_or_default();
    let told = findings.iter().filter(|it| message.contains(&it.message));
    // A renamed property is undeclared in every case, and missing only where it is required.
    let is_renamed = told.clone().any(|it| it.undeclared_property.is_some());
    let told = told.filter(|it| !is_renamed || it.rule() != Some(Rule::RequiredPropertyPresence));
    let broken = BTreeSet::from_iter(told.map(|it| {
        let about = it.member().or(it.descriptor_identity.as_deref());
        (&it.rule_key, about, it.bound)
    }));
    if !broken.is_empty() {
        let expected = BTreeSet::from_iter(failure.differences.iter().map(|it| &it.expected));
        return Some(format!("{broken:?}{expected:?}"));
    }
    let differences = failure.differences.iter();
    let is_about_holons = differences.clone().all(|it| it.holon.is_some());
    let differences = Vec::from_iter(differences.map(|it| (&it.member, &it.expected, &it.found)));
    (is_about_holons || !message.is_empty()).then(|| format!("{message}{differences:?}"))
}

/// Adds the advice to use MAP's Core, if the bundled one lacks what looks like a descriptor's key.
pub(super) fn suggest_core(failure: Failure, core: Option<CoreUsed>) -> Failure {
    let misses_descriptor = |line: &str| {
        let mut after_dots = line.split('.').skip(1);
        line.contains("holon not found") && after_dots.any(|it| it.starts_with(char::is_uppercase))
    };
    let mut lines = failure.message.iter().flat_map(|it| it.lines());
    match core.is_some_and(|it| it.path.is_none()) && lines.any(misses_descriptor) {
        true => failure.with_hint(CORE_HINT),
        false => failure,
    }
}
