//! The tokens that a step holds.

use super::{DanceTestStep, PersistedSubject, TestReference, any_step};

impl DanceTestStep {
    /// The token that the step minted for the holon that it acts on or creates.
    pub(crate) fn step_token(&self) -> Option<&TestReference> {
        match self {
            Self::NewHolon { step_token, .. }
            | Self::WithProperties { step_token, .. }
            | Self::RemoveProperties { step_token, .. }
            | Self::AddRelatedHolons { step_token, .. }
            | Self::RemoveRelatedHolons { step_token, .. }
            | Self::WithDescriptor { step_token, .. }
            | Self::StageHolon { step_token, .. }
            | Self::StageNewFromClone { step_token, .. }
            | Self::StageNewVersion { step_token, .. }
            | Self::AbandonStagedChanges { step_token, .. }
            | Self::DeleteHolon { step_token, .. }
            | Self::LookupSavedHolonByKey { step_token, .. }
            | Self::QueryRelationships { step_token, .. } => Some(step_token),
            any_step!(loading | checking | calling | networking | BeginTransaction | Commit) => {
                None
            }
        }
    }

    /// Every token in the step.
    pub(crate) fn tokens(&self) -> Vec<&TestReference> {
        let others: Vec<&TestReference> = match self {
            Self::AddRelatedHolons {
                holons_to_add: tokens,
                ..
            }
            | Self::RemoveRelatedHolons {
                holons_to_remove: tokens,
                ..
            }
            | Self::Custom { tokens, .. } => tokens.iter().collect(),
            Self::WithDescriptor { descriptor, .. } => vec![descriptor],
            Self::Commit {
                saved_tokens,
                candidates,
                retry_participants,
                ..
            } => saved_tokens
                .iter()
                .chain(candidates.iter().map(|it| &it.token))
                .chain(retry_participants.iter().map(|it| &it.token))
                .collect(),
            Self::QueryRelationships {
                expected_members, ..
            } => expected_members
                .iter()
                .flatten()
                .filter_map(PersistedSubject::token)
                .collect(),
            Self::VerifyCommitRejection {
                rejected_holons, ..
            } => rejected_holons.iter().map(|it| &it.token).collect(),
            Self::VerifyPersistedGraph { expected, .. } => expected
                .subjects()
                .filter_map(PersistedSubject::token)
                .collect(),
            Self::VerifyDescriptor { descriptor, .. } => descriptor.token().into_iter().collect(),
            any_step!(
                making
                    | loading
                    | networking
                    | BeginTransaction
                    | DeleteHolon
                    | WithProperties
                    | RemoveProperties
                    | AbandonStagedChanges
                    | EnsureDatabaseCount
                    | MatchSavedContent
                    | PrintDatabase
                    | EnsureRefusalCount
                    | CallZome
                    | Dance
            ) => Vec::new(),
        };
        self.step_token().into_iter().chain(others).collect()
    }
}
