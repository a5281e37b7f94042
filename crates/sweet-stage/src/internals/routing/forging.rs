//! Signs an action with no coordinator and no validation, as a changed conductor would.

use std::sync::Arc;

use holochain::core::workflow::app_validation_workflow::{
    AppValidationWorkspace, Outcome, record_to_op, validate_op,
};
use holochain::core::workflow::sys_validation_workflow::sys_validate_record;
use holochain::prelude::{
    Action, ActionData, ActionHash, AppEntryBytes, ChainOpType, ChainTopOrdering, CreateData,
    CreateLinkData, DeleteData, DeleteLinkData, Entry, EntryHash, EntryType, EntryVisibility,
    Record, UnsafeBytes, UpdateData, action_to_op_types,
};
use holochain_state::host_fn_workspace::SourceChainWorkspace;

use super::runner::CellRunner;
use crate::data::{CallError, Forgery, PeerValidation};
use crate::error::{During, Result, StageError};
use crate::internals::ribosome::WRITE_MICROS;

const ACTION: &str = "forge an action";

impl CellRunner {
    /// Puts it on the chain. No callback hears of it.
    pub async fn forge(self: &Arc<Self>, forgery: Forgery) -> Result<Record> {
        let (workspace, record) = self.sign(forgery).await?;
        self.flush(&workspace).await.during(ACTION)?;
        self.router().move_clock(WRITE_MICROS);
        Ok(record)
    }

    /// Validates the ops that peers would be sent, against what this agent holds. Nothing is written.
    pub async fn try_forgery(self: &Arc<Self>, forgery: Forgery) -> Result<PeerValidation> {
        let (workspace, record) = self.sign(forgery).await?;
        let validating = Box::pin(self.validate_as_a_peer(workspace, record));
        self.node.host(validating).await?
    }

    async fn validate_as_a_peer(
        self: &Arc<Self>,
        workspace: SourceChainWorkspace,
        record: Record,
    ) -> Result<PeerValidation> {
        let (conductor, ribosome) = (&self.node.conductor, self.ribosome().await.during(ACTION)?);
        let store = conductor
            .get_dht_store(self.cell.dna_hash())
            .during(ACTION)?;
        let cascade =
            AppValidationWorkspace::new(store, self.keystore()).full_cascade(self.clone());
        let cascade = Arc::new(cascade);
        if let Err(error) = sys_validate_record(&record, cascade.clone()).await {
            let refusal = error.into_workflow_error::<()>().err();
            let refusal = refusal.map(|it| CallError::from(super::zome_call::failed(it)));
            return Ok(match refusal {
                Some(CallError::InvalidCommit { reason }) => PeerValidation::Refused { reason },
                other => PeerValidation::Failed {
                    message: other.map(|it| it.to_string()).unwrap_or_default(),
                },
            });
        }
        let is_private = record.action().entry_visibility() == Some(&EntryVisibility::Private);
        let mut kinds = action_to_op_types(record.action());
        kinds.retain(|it| !is_private || *it != ChainOpType::CreateEntry);
        let mut verdict = PeerValidation::Accepted;
        for kind in kinds {
            let validating = async {
                let (op, ..) = record_to_op(record.clone(), kind, cascade.clone()).await?;
                let reader = workspace.clone().into();
                validate_op(&op, reader, self.clone(), &ribosome, conductor, false).await
            };
            match validating.await.or_else(Outcome::try_from) {
                Ok(Outcome::Accepted) => {}
                Ok(Outcome::Rejected(reason)) => return Ok(PeerValidation::Refused { reason }),
                Ok(Outcome::AwaitingDeps(needs)) => verdict = PeerValidation::Waiting { needs },
                Err(error) => {
                    let message = error.to_string();
                    verdict = PeerValidation::Failed { message };
                }
            }
        }
        Ok(verdict)
    }

    async fn sign(&self, forgery: Forgery) -> Result<(SourceChainWorkspace, Record)> {
        let (data, entry) = self.content_of(forgery).await?;
        let workspace = self.workspace().await.during(ACTION)?;
        let chain = workspace.source_chain();
        let signing = Box::pin(chain.put(data, entry, ChainTopOrdering::Strict));
        self.node.host(signing).await?.during(ACTION)?;
        let record = chain.scratch_records().during(ACTION)?.pop();
        let record = record.ok_or("it has vanished").during(ACTION)?;
        Ok((workspace, record))
    }

    async fn content_of(&self, forgery: Forgery) -> Result<(ActionData, Option<Entry>)> {
        let hashed = |bytes: Vec<u8>| {
            let entry = Entry::App(AppEntryBytes(UnsafeBytes::from(bytes).into()));
            (EntryHash::with_data_sync(&entry), Some(entry))
        };
        let entry_of = |original: Action| {
            let reason = "only the create or the update of an entry can be updated or deleted";
            (original.into_entry_data()).ok_or(StageError::Invalid(reason.to_owned()))
        };
        Ok(match forgery {
            Forgery::Create { entry_type, entry } => {
                let (entry_hash, entry) = hashed(entry);
                let data = CreateData {
                    entry_type: EntryType::App(entry_type),
                    entry_hash,
                };
                (ActionData::Create(data), entry)
            }
            Forgery::Update { of, entry } => {
                let (original_entry_address, entry_type) = entry_of(self.known(&of).await?)?;
                let (entry_hash, entry) = hashed(entry);
                let data = UpdateData {
                    original_action_address: of,
                    original_entry_address,
                    entry_type,
                    entry_hash,
                };
                (ActionData::Update(data), entry)
            }
            Forgery::Delete { of } => {
                let data = DeleteData {
                    deletes_entry_address: entry_of(self.known(&of).await?)?.0,
                    deletes_address: of,
                };
                (ActionData::Delete(data), None)
            }
            Forgery::CreateLink {
                zome,
                link_type,
                base,
                target,
                tag,
            } => {
                let data = CreateLinkData {
                    base_address: base,
                    target_address: target,
                    zome_index: zome,
                    link_type,
                    tag: tag.into(),
                };
                (ActionData::CreateLink(data), None)
            }
            Forgery::DeleteLink { of } => {
                let ActionData::CreateLink(link) = self.known(&of).await?.data else {
                    let reason = "only the action that made a link can be given to `delete_link`";
                    return Err(StageError::Invalid(reason.to_owned()));
                };
                let data = DeleteLinkData {
                    base_address: link.base_address,
                    link_add_address: of,
                };
                (ActionData::DeleteLink(data), None)
            }
        })
    }

    /// A cheat may have learnt of an action from anyone.
    async fn known(&self, hash: &ActionHash) -> Result<Action> {
        let (router, dna) = (self.router(), self.cell.dna_hash());
        for agent in (0..router.keys.len()).filter(|it| router.is_in(*it, dna)) {
            if let Some(action) = router.node(agent).action(dna, hash, ACTION).await? {
                return Ok(action);
            }
        }
        Err(StageError::Invalid(format!(
            "no agent holds the action {hash}"
        )))
    }
}
