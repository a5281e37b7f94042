//! What a client in another process asks of a cell, as Holochain's interfaces would do it.

use std::sync::Arc;

use holochain::conductor::api::error::ConductorApiResult;
use holochain::prelude::{
    ActionData, ActionHash, CapGrantEntry, ChainTopOrdering, CreateData, Entry, EntryHash,
    EntryType, Timestamp, ZomeCallParams, ZomeCallResponse,
};

use super::runner::CellRunner;
use super::scope::CallScope;
use super::zome_call::failed;
use crate::data::Trace;
use crate::release::validates_a_clients_grant;

impl CellRunner {
    /// `call` has a good signature. It runs beside the agent's other calls, and waits for no turn.
    pub async fn call_for_a_client(
        scope: CallScope,
        agent: usize,
        mut call: ZomeCallParams,
    ) -> (ConductorApiResult<ZomeCallResponse>, Trace) {
        let recorder = scope.stack.own_recorder.get_or_init(Default::default);
        recorder.start_tracing();
        // The client's own clock has not been moved.
        let lead = scope.router.state.lock().lead;
        call.expires_at = Timestamp(call.expires_at.0.saturating_add(lead));
        let response = match Self::open(&scope, agent, &call.cell_id).await {
            Ok(runner) => runner.call(call).await,
            Err(error) => Err(error),
        };
        (response, recorder.take_trace())
    }

    /// Holochain's own request would run the `init` of the empty coordinators that it was given.
    pub async fn grant(self: &Arc<Self>, grant: CapGrantEntry) -> ConductorApiResult<ActionHash> {
        self.initialise().await?;
        let (workspace, entry) = (self.workspace().await?, Entry::CapGrant(grant));
        let action = ActionData::Create(CreateData {
            entry_type: EntryType::CapGrant,
            entry_hash: EntryHash::with_data_sync(&entry),
        });
        self.host(async {
            let chain = workspace.source_chain();
            let written = chain.put(action, Some(entry), ChainTopOrdering::default());
            let hash = written.await.map_err(failed)?;
            if validates_a_clients_grant() {
                self.validate(workspace.clone(), self.ribosome().await?)
                    .await?;
            }
            self.flush(&workspace).await.map(|_| hash)
        })
        .await
    }
}
