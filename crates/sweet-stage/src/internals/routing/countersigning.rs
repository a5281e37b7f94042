//! The steps of a zome call that only countersigning needs.

use holochain::conductor::CellError;
use holochain::conductor::api::error::{ConductorApiError, ConductorApiResult};
use holochain::core::workflow::WorkflowError;
use holochain_p2p::{HolochainP2pError, HolochainP2pResult};
use holochain_state::host_fn_workspace::SourceChainWorkspace;
use holochain_state::prelude::SourceChainError;
use holochain_state::source_chain::chain_lock_subject_for_entry;

use super::runner::CellRunner;

impl CellRunner {
    /// Holochain's own workflows end a session, and they use the conductor's own network.
    pub(super) fn require_live_for_a_session(&self) -> HolochainP2pResult<()> {
        match self.is_live() {
            true => Ok(()),
            false => Err(HolochainP2pError::other(
                "a countersigning session ends only on a live network; use Stage::networked or `dance serve`",
            )),
        }
    }

    /// Unlocks the chain if `error` is the refusal of the entry for which it was locked.
    pub(super) async fn abandon_session(
        &self,
        workspace: &SourceChainWorkspace,
        error: &ConductorApiError,
    ) -> ConductorApiResult<()> {
        let ConductorApiError::CellError(CellError::WorkflowError(error)) = error else {
            return Ok(());
        };
        let (chain, WorkflowError::SourceChainError(SourceChainError::InvalidCommit(_))) =
            (workspace.source_chain(), &**error)
        else {
            return Ok(());
        };
        let [record] = &chain.scratch_records()?[..] else {
            return Ok(());
        };
        let subject = chain_lock_subject_for_entry(record.entry().as_option())?;
        if !subject.is_empty()
            && (chain.get_chain_lock().await?).is_some_and(|lock| lock.subject() == subject)
        {
            chain.unlock_chain().await?;
            self.triggers
                .countersigning
                .trigger(&"a session's entry is invalid");
        }
        Ok(())
    }
}
