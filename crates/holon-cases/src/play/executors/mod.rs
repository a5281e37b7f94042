//! One executor for each kind of step. Each resolves its holons, acts through the runtime, holds
//! the outcome against the step, lets the model take the step, and compares the two.

mod calls;
mod commit;
mod descriptor;
mod edits;
mod graph;
mod lifecycle;
mod load;
mod network;
mod rejection;

use holons_client::{HolonAction, TransactionAction};

use super::Checked;
use super::player::Player;
use crate::steps::DanceTestStep;

impl Player<'_> {
    pub(crate) fn play(&mut self, step: &DanceTestStep) -> Checked {
        self.watch_before(step);
        let outcome = self.execute(step).map(|()| self.watch_after(step));
        outcome.map_err(|failure| self.with_sight(*failure, step).into())
    }

    fn execute(&mut self, step: &DanceTestStep) -> Checked {
        use DanceTestStep as Step;
        self.count_before(step)?;
        match step {
            Step::BeginTransaction { .. } => self.begin(step),
            Step::NewHolon {
                step_token,
                properties,
                key,
                ..
            } => self.new_holon(step, step_token, properties, key.clone()),
            Step::WithProperties {
                step_token,
                properties,
                ..
            } => {
                let writes = properties.clone().into_iter();
                self.edit(
                    step,
                    step_token,
                    writes.map(|(name, value)| HolonAction::WithPropertyValue { name, value }),
                )
            }
            Step::RemoveProperties {
                step_token,
                properties,
                ..
            } => {
                let names = properties.keys().cloned();
                self.edit(
                    step,
                    step_token,
                    names.map(|name| HolonAction::RemovePropertyValue { name }),
                )
            }
            Step::AddRelatedHolons {
                step_token,
                relationship_name,
                holons_to_add,
                ..
            } => {
                let (name, holons) = (relationship_name.clone(), self.resolve_all(holons_to_add)?);
                self.edit(
                    step,
                    step_token,
                    [HolonAction::AddRelatedHolons { name, holons }],
                )
            }
            Step::RemoveRelatedHolons {
                step_token,
                relationship_name,
                holons_to_remove,
                ..
            } => {
                let (name, holons) = (
                    relationship_name.clone(),
                    self.resolve_all(holons_to_remove)?,
                );
                self.edit(
                    step,
                    step_token,
                    [HolonAction::RemoveRelatedHolons { name, holons }],
                )
            }
            Step::WithDescriptor {
                step_token,
                descriptor,
                expected_defaults,
                ..
            } => self.with_descriptor(step, step_token, descriptor, expected_defaults),
            Step::StageHolon { step_token, .. } => self
                .stage(step, step_token, |source| {
                    TransactionAction::StageNewHolon { source }
                })
                .map(drop),
            Step::StageNewFromClone {
                step_token,
                new_key,
                ..
            } => {
                let new_key = new_key.clone();
                self.stage(step, step_token, |original| {
                    TransactionAction::StageNewFromClone { original, new_key }
                })
                .map(drop)
            }
            Step::StageNewVersion {
                step_token,
                version_count,
                expected_staging_error,
                ..
            } => {
                let namesakes = version_count
                    .as_ref()
                    .map(|it| (it.0, *expected_staging_error));
                self.stage_new_version(step, step_token, namesakes)
            }
            Step::AbandonStagedChanges { step_token, .. } => self.abandon(step, step_token),
            Step::Commit {
                expected_status,
                candidates,
                retry_participants,
                ..
            } => self.commit(step, *expected_status, candidates, retry_participants),
            Step::DeleteHolon { step_token, .. } => self.delete(step, step_token),
            Step::LookupSavedHolonByKey {
                step_token, key, ..
            } => self.look_up(step, step_token, key),
            Step::QueryRelationships {
                step_token,
                query_expression,
                expected_members,
                ..
            } => self.query(
                step,
                step_token,
                query_expression,
                expected_members.as_deref(),
            ),
            Step::EnsureDatabaseCount { expected_count, .. } => self.ensure_count(expected_count.0),
            Step::MatchSavedContent { whole_space, .. } => {
                super::agree(self.saved_differences(*whole_space)?)
            }
            Step::PrintDatabase { .. } => self.print_database(),
            Step::LoadHolonsInternal {
                set_id,
                expect_staged,
                expect_committed,
                expect_links_created,
                expect_errors,
                expect_total_bundles,
                expect_total_loader_holons,
                expect_status,
                ..
            } => {
                let figures = [
                    expect_staged,
                    expect_committed,
                    expect_links_created,
                    expect_errors,
                    expect_total_bundles,
                    expect_total_loader_holons,
                ];
                self.load_internal(step, set_id, figures.map(|it| it.0), *expect_status)
            }
            Step::LoadCoreSchema { .. } => self.load_core(step),
            Step::LoadFiles {
                content_set,
                expected,
                ..
            } => self.load_files(step, content_set, expected),
            Step::VerifyCommitRejection {
                rejected_holons,
                expected_violation_count,
                ..
            } => self.verify_rejection(rejected_holons, expected_violation_count.0),
            Step::VerifyPersistedGraph { expected, .. } => self.verify_graph(expected),
            Step::VerifyDescriptor {
                descriptor,
                expected,
                ..
            } => self.verify_descriptor(descriptor, expected),
            Step::CallZome {
                zome,
                function,
                input,
                expected,
                ..
            } => self.call_zome(step, zome, function, input, expected),
            Step::Dance {
                request, expected, ..
            } => self.dance(step, request, expected),
            Step::ActAs { agent, .. } => self.act_as(step, agent),
            Step::AwaitAgreement { .. } => self.await_agreement(step),
            Step::GoOffline { agent, .. } => self.set_online(step, agent, false),
            Step::GoOnline { agent, .. } => self.set_online(step, agent, true),
            Step::Restart { agent, .. } => self.restart(step, agent),
            Step::EnsureRefusalCount { expected_count, .. } => {
                self.ensure_refusals(*expected_count)
            }
            Step::Custom {
                name,
                payload,
                tokens,
                ..
            } => self.custom(step, name, payload, tokens),
        }
    }
}
