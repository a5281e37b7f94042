//! What the author of a failed step may have meant.

use dance_report::Failure;
use dance_source::suggest;
use holons_model::HolonErrorKind;

use super::player::Player;
use crate::model::Node;
use crate::steps::DanceTestStep;

impl Player<'_> {
    /// Adds the nearest key, if `key` is not one that a lookup can find.
    pub(super) fn suggest_key(&self, failure: Failure, key: &str) -> Failure {
        failure.suggesting(nearest_other(key, self.holons.model.live_keys()))
    }

    /// Adds the nearest name that the holon's type lists under `list`, if `name` is not one.
    pub(super) fn suggest_member(
        &self,
        failure: Failure,
        holon: Node,
        list: &str,
        name: &str,
    ) -> Failure {
        let model = &self.holons.model;
        let declared = model
            .type_of(holon)
            .into_iter()
            .flat_map(|it| model.declared(it, list));
        failure.suggesting(nearest_other(name, declared.map(|(name, _)| name)))
    }

    pub(super) fn advise(
        &self,
        failure: Failure,
        step: &DanceTestStep,
        kind: HolonErrorKind,
    ) -> Failure {
        use DanceTestStep::{AddRelatedHolons, LookupSavedHolonByKey, RemoveRelatedHolons};
        match (kind, step) {
            (HolonErrorKind::TransactionAlreadyCommitted, _) => failure
                .with_hint("a complete commit or load ends the transaction; begin another first"),
            (HolonErrorKind::CrossTransactionReference, _) => failure
                .with_hint("a holon that was never committed stays behind in its transaction"),
            (HolonErrorKind::NotAccessible, _) => failure.with_hint(
                "a saved or abandoned holon cannot change; to edit a saved one, stage an update",
            ),
            (HolonErrorKind::HolonNotFound, LookupSavedHolonByKey { key, .. }) => {
                self.suggest_key(failure, key.as_str())
            }
            (
                HolonErrorKind::DescriptorDeclarationNotFound | HolonErrorKind::InvalidRelationship,
                AddRelatedHolons {
                    step_token,
                    relationship_name,
                    ..
                }
                | RemoveRelatedHolons {
                    step_token,
                    relationship_name,
                    ..
                },
            ) => match self.holons.model.head(step_token.source.holon) {
                Some(holon) => self.suggest_member(
                    failure,
                    holon,
                    "InstanceRelationships",
                    relationship_name.as_str(),
                ),
                None => failure,
            },
            _ => failure,
        }
    }
}

/// The nearest of the `known` words, unless `word` is itself one of them.
pub(super) fn nearest_other<'a>(
    word: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let known = Vec::from_iter(known);
    (!known.contains(&word)).then(|| suggest(word, known))?
}
