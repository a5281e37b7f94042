//! Expected errors that any error would meet, or that come of a misspelling.

use dance_source::suggest;
use holons_model::{HolonErrorKind, LoadError};

use crate::model::NameKind;
use crate::planning::{Slip, SlipWarning};
use crate::play::advice::nearest_other;
use crate::play::allowed_members::can_link;
use crate::play::player::Player;
use crate::steps::{DanceTestStep, ExpectedLoad, ExpectedResult, any_step};

/// Whether nearly any message would contain the text.
fn says_nothing(text: &str) -> bool {
    text.trim().len() < 2
}

fn matches_anything(field: &str, text: &str) -> SlipWarning {
    Slip::CannotFail.warning(
        format!("`{field}` is {text:?}, which nearly any error meets"),
        "give words that only the error you mean has",
    )
}

fn misspelt(what: &str, name: &str, nearest: &str) -> SlipWarning {
    Slip::OtherCause.warning(
        format!("the error comes because there is no {what} {name:?}"),
        format!("did you mean {nearest:?}?"),
    )
}

impl Player<'_> {
    pub(super) fn doubtful_refusal(&self, step: &DanceTestStep) -> Option<SlipWarning> {
        use DanceTestStep as Step;
        let model = &self.holons.model;
        match step {
            Step::CallZome { expected, .. } | Step::Dance { expected, .. } => match expected {
                ExpectedResult::FailsSaying(text) => {
                    says_nothing(text).then(|| matches_anything("fails_saying", text))
                }
                ExpectedResult::Succeeds | ExpectedResult::Returns(_) => None,
            },
            Step::LoadFiles { expected, .. } => expected.errors.iter().find_map(|error| {
                let texts = error.mentions.iter().map(|it| ("mentions", it));
                let file = error.file.iter().filter(|it| it.is_empty());
                let mut texts = texts.chain(file.map(|it| ("file", it)));
                let (field, text) = texts.find(|it| says_nothing(it.1))?;
                Some(matches_anything(field, text))
            }),
            _ if step.expected_error().is_none() => None,
            Step::LookupSavedHolonByKey { key, .. } => {
                let key = key.as_str();
                let is_idle = step.expected_error() == Some(HolonErrorKind::HolonNotFound)
                    && !model.has_blind_spots
                    && !self.is_known(NameKind::Key, key);
                is_idle.then(|| {
                    let message = format!("no schema or step has the key {key:?} to be found");
                    let warning =
                        Slip::CannotFail.warning(message, "look up a key that the case uses");
                    warning.suggesting(suggest(key, model.names(NameKind::Key)))
                })
            }
            Step::AddRelatedHolons {
                relationship_name: name,
                ..
            }
            | Step::RemoveRelatedHolons {
                relationship_name: name,
                ..
            } => {
                let holon = *model.given(step).first()?;
                let declared = model.declared(model.type_of(holon)?, "InstanceRelationships");
                let nearest = nearest_other(name.as_str(), declared.map(|it| it.0))?;
                (!can_link(model, holon, name.as_str(), None))
                    .then(|| misspelt("relationship", name.as_str(), nearest))
            }
            any_step!(
                checking
                    | networking
                    | NewHolon
                    | StageHolon
                    | StageNewFromClone
                    | StageNewVersion
                    | WithProperties
                    | RemoveProperties
                    | WithDescriptor
                    | AbandonStagedChanges
                    | LoadHolonsInternal
                    | LoadCoreSchema
                    | BeginTransaction
                    | Commit
                    | Custom
                    | DeleteHolon
                    | QueryRelationships
            ) => None,
        }
    }

    /// A load that was refused for a key much like a real one, or for an undeclared property,
    /// which the case does not mention.
    pub(in crate::play) fn doubtful_load_errors(
        &self,
        expected: &ExpectedLoad,
        errors: &[LoadError],
    ) -> Option<SlipWarning> {
        let mentions = || expected.errors.iter().flat_map(|it| &it.mentions);
        let mut findings = errors.iter().filter_map(|it| it.finding.as_ref());
        if mentions().next().is_none() && findings.any(|it| it.undeclared_property.is_some()) {
            return Some(Slip::OtherCause.warning(
                "the load is refused for a property that the holon's type does not declare",
                "correct its name, or say that the error `mentions` it",
            ));
        }
        let mut unresolved = errors.iter().filter_map(|it| it.unresolved_key.as_deref());
        let key = unresolved
            .find(|key| !mentions().any(|it| it.contains(key) || key.contains(it.as_str())))?;
        let nearest = nearest_other(key, self.holons.model.live_keys())?;
        Some(misspelt("key", key, nearest))
    }
}
