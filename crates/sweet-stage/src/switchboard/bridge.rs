//! A port as a zome's handle to its conductor. Calls to other functions come back through a port.

use std::sync::Arc;

use async_trait::async_trait;
use holochain::conductor::api::CellConductorReadHandleT;
use holochain::conductor::api::error::ConductorApiResult;
use holochain::conductor::error::ConductorResult;
use holochain::core::workflow::ZomeCallResult;
use holochain::prelude::{
    AgentPubKey, Block, BlockTargetId, CellId, ClonedCell, CreateCloneCellPayload,
    DeleteCloneCellPayload, DisableCloneCellPayload, EnableCloneCellPayload, EntryDef,
    EntryDefBufferKey, InitProperties, InstalledApp, InstalledAppId, RoleName, Timestamp, Zome,
    ZomeCallParams, ZomeName,
};
use holochain_nonce::Nonce256Bits;
use holochain_p2p::HolochainP2pResult;
use holochain_state::conductor::WitnessNonceResult;
use holochain_state::host_fn_workspace::SourceChainWorkspace;

use super::port::Port;

impl Port {
    /// None for a cell of no agent on this conductor, which only Holochain can know.
    async fn beside(&self, cell: &CellId) -> ConductorApiResult<Option<Arc<Self>>> {
        let plan = &self.board().plan;
        let is_here = |agent: &usize| plan.conductor_of(*agent) == plan.conductor_of(self.agent);
        match self.board().agent_with(cell.agent_pubkey()).filter(is_here) {
            Some(agent) => Ok(Some(Self::open(&self.errand, agent, cell).await?)),
            None => Ok(None),
        }
    }
}

#[async_trait]
impl CellConductorReadHandleT for Port {
    fn cell_id(&self) -> &CellId {
        &self.cell
    }

    async fn call_zome(&self, call: ZomeCallParams) -> ConductorApiResult<ZomeCallResult> {
        match self.beside(&call.cell_id).await? {
            Some(port) => port.call(call).await.map(Ok),
            None => self.conductor.call_zome(call).await,
        }
    }

    async fn call_zome_with_workspace(
        &self,
        call: ZomeCallParams,
        workspace: SourceChainWorkspace,
    ) -> ConductorApiResult<ZomeCallResult> {
        if call.cell_id != self.cell {
            return self.call_zome(call).await;
        }
        let port = Self::open(&self.errand, self.agent, &self.cell).await?;
        port.execute(call, workspace).await.map(Ok)
    }

    fn get_zome(&self, cell: &CellId, name: &ZomeName) -> ConductorApiResult<Zome> {
        self.conductor.get_zome(cell, name)
    }

    fn get_entry_def(&self, key: &EntryDefBufferKey) -> Option<EntryDef> {
        self.conductor.get_entry_def(key)
    }

    async fn witness_nonce_from_calling_agent(
        &self,
        agent: AgentPubKey,
        nonce: Nonce256Bits,
        expires: Timestamp,
    ) -> ConductorApiResult<WitnessNonceResult> {
        let conductor = &self.conductor;
        (conductor.witness_nonce_from_calling_agent(agent, nonce, expires)).await
    }

    async fn find_cell_with_role_alongside_cell(
        &self,
        cell: &CellId,
        role: &RoleName,
    ) -> ConductorResult<Option<CellId>> {
        (self
            .conductor
            .find_cell_with_role_alongside_cell(cell, role))
        .await
    }

    async fn block(&self, block: Block) -> HolochainP2pResult<()> {
        self.conductor.block(block).await
    }

    async fn is_blocked(&self, target: BlockTargetId, at: Timestamp) -> ConductorResult<bool> {
        self.conductor.is_blocked(target, at).await
    }

    async fn find_app_containing_cell(
        &self,
        cell: &CellId,
    ) -> ConductorResult<Option<InstalledApp>> {
        self.conductor.find_app_containing_cell(cell).await
    }

    async fn get_init_properties(&self) -> ConductorResult<Option<InitProperties>> {
        self.conductor.get_init_properties().await
    }

    async fn create_clone_cell(
        &self,
        app: &InstalledAppId,
        clone: CreateCloneCellPayload,
    ) -> ConductorResult<ClonedCell> {
        let creating = self.conductor.create_clone_cell(app, clone);
        self.node.start_clone(creating).await
    }

    async fn disable_clone_cell(
        &self,
        app: &InstalledAppId,
        clone: DisableCloneCellPayload,
    ) -> ConductorResult<()> {
        self.node.spoil();
        self.conductor.disable_clone_cell(app, clone).await
    }

    async fn enable_clone_cell(
        &self,
        app: &InstalledAppId,
        clone: EnableCloneCellPayload,
    ) -> ConductorResult<ClonedCell> {
        let enabling = self.conductor.enable_clone_cell(app, clone);
        self.node.start_clone(enabling).await
    }

    async fn delete_clone_cell(&self, clone: DeleteCloneCellPayload) -> ConductorResult<()> {
        self.node.spoil();
        self.conductor.delete_clone_cell(clone).await
    }

    #[cfg(feature = "unstable-countersigning")]
    async fn accept_countersigning_session(
        &self,
        cell: CellId,
        request: holochain::prelude::PreflightRequest,
    ) -> ConductorResult<holochain::prelude::PreflightRequestAcceptance> {
        (self.conductor.accept_countersigning_session(cell, request)).await
    }
}
