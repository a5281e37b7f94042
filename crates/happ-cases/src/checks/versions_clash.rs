//! `versions_clash`: a remote call or a signal goes wrong only because its sender and its receiver run different builds.

use super::check::{About, Check, Learnt, Needs, Topic};
use super::compared::ComparedStep;
use super::violation::Violation;
use crate::transcript::Part;
use crate::value::key_text;

const WORD: &str = "versions_clash";

pub(super) struct VersionsClash;

impl Check for VersionsClash {
    fn about(&self) -> About {
        About::new(WORD, Topic::Release, Needs::Upgrade)
    }

    fn on_builds(&self, step: &ComparedStep<'_>, learnt: &mut Learnt) -> Vec<Violation> {
        learnt.chance(WORD, step.upgraded.is_some());
        clashes(step)
    }
}

/// The faults that the step sets off after an upgrade, and on neither build alone.
pub(super) fn clashes(step: &ComparedStep<'_>) -> Vec<Violation> {
    let Some(upgraded) = step.upgraded else {
        return Vec::new();
    };
    let (record, alone) = (upgraded.record, || step.old.iter().chain([&step.new]));
    let faults = record.part(Part::Faults).as_map().into_iter().flatten();
    let each = faults.filter_map(|(function, all)| {
        let function = key_text(function);
        let is_known = |fault| alone().any(|it| it.record.part(Part::Faults)[&*function].as_array().is_some_and(|all| all.contains(fault)));
        let fault = all.as_array()?.iter().find(|it| !is_known(it))?.as_str()?;
        let sentence = format!("After an upgrade, {} sets off a fault that it does not while all agents run one build.", record.subject);
        Some(Violation::new(WORD, &record.function, sentence).detail(upgraded.names.in_text(fault)))
    });
    each.collect()
}
