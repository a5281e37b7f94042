//! Says why an action is refused or waits. Where no warrant has the reason, `validate` is asked again.

use std::sync::Arc;

use holochain::core::workflow::app_validation_workflow::{
    AppValidationWorkspace, Outcome, record_to_op, validate_op,
};
use holochain::prelude::{
    Action, ActionData, ActionHash, AnyDhtHash, ChainOpType, MAX_WARRANT_REASON_BYTES,
};

use super::runner::CellRunner;
use crate::data::PeerValidation;
use crate::error::{During, Result};
use crate::internals::conductor::Unaccepted;

const ACTION: &str = "explain a verdict";

impl CellRunner {
    /// What this agent made of an action, of whose ops `ops` are those that were not accepted.
    pub async fn validation_of(
        self: &Arc<Self>,
        action: &Action,
        ops: &[Unaccepted],
    ) -> Result<PeerValidation> {
        if let Some(op) = ops.iter().find(|op| op.is_refused) {
            let database = self.node.database(self.cell.dna_hash());
            let warranted = database.warrant_reason(action.author(), &op.action).await?;
            let is_whole =
                |it: &String| it.len() + char::MAX.len_utf8() <= MAX_WARRANT_REASON_BYTES;
            let reason = match warranted.clone().filter(is_whole) {
                Some(reason) => {
                    self.rerun_if_watched(&op.action, [op.kind]).await?;
                    reason
                }
                None => match self.validate_again(&op.action, op.kind).await? {
                    Ok(Outcome::Rejected(reason)) => reason,
                    _ => warranted
                        .unwrap_or("`validate` refused it, but does not when asked again".into()),
                },
            };
            return Ok(PeerValidation::Refused { reason });
        }
        let mut needs = Vec::new();
        for op in ops {
            if !op.is_past_the_system {
                needs.extend(self.absent_among(system_needs(action)).await?);
                continue;
            }
            match self.validate_again(&op.action, op.kind).await? {
                Ok(Outcome::AwaitingDeps(hashes)) => needs.extend(hashes),
                Ok(Outcome::Accepted | Outcome::Rejected(_)) => {
                    let message = "`validate` gives another answer each time".into();
                    return Ok(PeerValidation::Failed { message });
                }
                Err(message) => return Ok(PeerValidation::Failed { message }),
            }
        }
        if ops.is_empty() {
            return Ok(PeerValidation::Accepted);
        }
        let mut seen = std::collections::HashSet::new();
        needs.retain(|hash| seen.insert(hash.clone()));
        Ok(PeerValidation::Waiting { needs })
    }

    /// The inner error is that of a callback which gave no answer.
    pub(super) async fn validate_again(
        self: &Arc<Self>,
        action: &ActionHash,
        kind: i64,
    ) -> Result<Result<Outcome, String>> {
        let (conductor, dna) = (&self.node.conductor, self.cell.dna_hash());
        let store = conductor.get_dht_store(dna).during(ACTION)?;
        let record = store.as_read().retrieve_record(action, None).await;
        let record = record.during(ACTION)?.ok_or("its record is incomplete");
        let (record, kind) = (record.during(ACTION)?, ChainOpType::try_from(kind));
        let (kind, ribosome) = (kind.during(ACTION)?, self.ribosome().await.during(ACTION)?);
        let workspace = AppValidationWorkspace::new(store, self.keystore());
        let cascade = Arc::new(workspace.full_cascade(self.clone()));
        let workspace = workspace.validation_workspace().await.during(ACTION)?;
        let validating = async {
            let (op, ..) = record_to_op(record, kind, cascade).await?;
            validate_op(&op, workspace, self.clone(), &ribosome, conductor, false).await
        };
        let outcome = self.node.host(Box::pin(validating)).await?;
        Ok(outcome
            .or_else(Outcome::try_from)
            .map_err(|it| it.to_string()))
    }

    async fn absent_among(&self, hashes: Vec<ActionHash>) -> Result<Vec<AnyDhtHash>> {
        let (store, mut absent) = (self.node.store(self.cell.dna_hash())?, Vec::new());
        for hash in hashes {
            if store.retrieve_action(&hash).await.during(ACTION)?.is_none() {
                absent.push(hash.into());
            }
        }
        Ok(absent)
    }
}

/// What system validation reads: the action that this one changes, and the one before it.
fn system_needs(action: &Action) -> Vec<ActionHash> {
    let changed = match &action.data {
        ActionData::Update(update) => Some(&update.original_action_address),
        ActionData::Delete(delete) => Some(&delete.deletes_address),
        ActionData::DeleteLink(delete) => Some(&delete.link_add_address),
        _ => None,
    };
    let needs = changed.into_iter().chain(action.prev_action());
    needs.cloned().collect()
}
