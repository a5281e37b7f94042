//! What each step does to the model, when it goes as its author expects.

use holons_model::{BaseValue, CommitStatus, LoadStatus, ToPropertyName};

use super::effects::Effect;
use super::{DraftId, Model, Node, Phase, StatedOutcomes, VersionId};
use crate::steps::{DanceTestStep, TestReference, any_step};

impl Model {
    /// Applies `step`. A step that the runtime would refuse changes nothing. A load only commits
    /// here; the runner stages its records first.
    pub fn apply(&mut self, step: &DanceTestStep) {
        use DanceTestStep as Step;
        self.note_names(step);
        if step.expected_error().is_some() {
            return;
        }
        match step {
            Step::BeginTransaction { .. } => self.begin(),
            Step::Commit {
                expected_status: CommitStatus::Rejected,
                ..
            } => {}
            Step::Commit {
                candidates,
                retry_participants,
                ..
            } => {
                self.commit(&self.stated_outcomes(candidates, retry_participants));
            }
            Step::LoadFiles { expected, .. } => self.commit_load(expected.statuses()[0]),
            Step::LoadHolonsInternal { expect_status, .. } => self.commit_load(*expect_status),
            Step::CallZome { .. } | Step::Dance { .. } | Step::Custom { .. } => {
                self.has_blind_spots = true;
                self.note_write(|| Effect::Unknown);
            }
            Step::ActAs { .. }
            | Step::AwaitAgreement { .. }
            | Step::GoOffline { .. }
            | Step::GoOnline { .. }
            | Step::Restart { .. } => drop(self.agent_step(step)),
            Step::DeleteHolon { step_token, .. } => {
                if let Some(version) = self
                    .head(step_token.holon())
                    .and_then(|it| self.link_target(it))
                {
                    self.delete(version);
                }
            }
            any_step!(making | editing | checking | QueryRelationships | LoadCoreSchema) => {
                if let Some(token) = step.step_token() {
                    match self.create(step, token) {
                        Some(node) => drop(self.holons.insert(token.holon(), node)),
                        None => drop(self.edit_draft(step, token)),
                    }
                }
            }
        }
    }

    fn commit_load(&mut self, status: LoadStatus) {
        if matches!(status, LoadStatus::Complete | LoadStatus::Incomplete) {
            self.commit(&StatedOutcomes::default());
        }
    }

    /// The holon that the step makes, if it is a step that makes one.
    fn create(&mut self, step: &DanceTestStep, token: &TestReference) -> Option<Node> {
        let source = self.head(token.source.holon);
        let draft = match step {
            DanceTestStep::NewHolon {
                properties, key, ..
            } => {
                let key = key.iter().map(|key| {
                    (
                        "Key".to_property_name(),
                        BaseValue::StringValue(key.clone()),
                    )
                });
                self.add_draft(Phase::Transient, key.chain(properties.clone()).collect())
            }
            DanceTestStep::StageHolon { .. } => self.stage_copy(source?),
            DanceTestStep::StageNewFromClone { new_key, .. } => self.stage_clone(source?, new_key),
            DanceTestStep::StageNewVersion { .. } => self.stage_update(source?),
            DanceTestStep::LookupSavedHolonByKey { key, .. } => {
                return Some(Node::Version(self.look_up(key.as_str())));
            }
            any_step!(editing | loading | checking | calling | networking | transacting) => {
                return None;
            }
        };
        Some(Node::Draft(draft))
    }

    fn edit_draft(&mut self, step: &DanceTestStep, token: &TestReference) -> Option<DraftId> {
        let Node::Draft(draft) = self.head(token.holon())? else {
            return None;
        };
        let heads = |tokens: &[TestReference]| {
            tokens
                .iter()
                .filter_map(|it| self.head(it.holon()))
                .collect()
        };
        match step {
            DanceTestStep::WithProperties { properties, .. } if !properties.is_empty() => {
                self.edit_properties(draft, |all| all.extend(properties.clone()));
            }
            DanceTestStep::RemoveProperties { properties, .. } if !properties.is_empty() => {
                self.edit_properties(draft, |all| {
                    all.retain(|name, _| !properties.contains_key(name))
                });
            }
            DanceTestStep::AddRelatedHolons {
                relationship_name,
                holons_to_add,
                ..
            } => {
                self.add_members(draft, relationship_name, heads(holons_to_add));
            }
            DanceTestStep::RemoveRelatedHolons {
                relationship_name,
                holons_to_remove,
                ..
            } => {
                self.remove_members(draft, relationship_name, heads(holons_to_remove));
            }
            DanceTestStep::WithDescriptor { descriptor, .. } => {
                self.describe(draft, self.head(descriptor.holon())?);
            }
            DanceTestStep::AbandonStagedChanges { .. } => self.abandon(draft),
            any_step!(
                making
                    | loading
                    | checking
                    | calling
                    | networking
                    | transacting
                    | WithProperties
                    | RemoveProperties
            ) => return None,
        }
        Some(draft)
    }

    /// The newest live head with `key`; failing that, a holon of which only the key is known. The
    /// ledger knows no schema, so it may see several heads where the space has one.
    pub(crate) fn look_up(&mut self, key: &str) -> VersionId {
        let newest = self.heads_with_key(key).pop();
        newest.unwrap_or_else(|| self.add_unknown(key))
    }
}
