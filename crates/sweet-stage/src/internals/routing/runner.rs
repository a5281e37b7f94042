//! Runs one cell's zomes within one call's scope. Most files of this folder add methods to it.

use std::sync::Arc;

use holochain::conductor::api::CellConductorApi;
use holochain::conductor::api::error::{ConductorApiError, ConductorApiResult};
use holochain::core::queue_consumer::QueueTriggers;
use holochain::prelude::{CellId, ExternIO, Signal, ZomeCallParams};
use holochain_nonce::fresh_nonce;
use holochain_p2p::HolochainP2pDna;
use tokio::sync::broadcast::Sender;

use super::router::Router;
use super::scope::CallScope;
use crate::internals::conductor::Node;
use crate::plan::Topology;

pub(crate) struct CellRunner {
    pub(super) scope: CallScope,
    pub(super) agent: usize,
    pub(super) node: Arc<Node>,
    pub(super) cell: CellId,
    pub(super) triggers: QueueTriggers,
    /// The handles that Holochain would have given the zome.
    pub(super) network: HolochainP2pDna,
    pub(super) conductor: CellConductorApi,
    /// A stopping conductor counts these to learn whether a zome still runs.
    channel: Sender<Signal>,
}

impl CellRunner {
    /// Fails, in Holochain's words, unless the agent's conductor runs the cell.
    pub async fn open(
        scope: &CallScope,
        agent: usize,
        cell: &CellId,
    ) -> ConductorApiResult<Arc<Self>> {
        let node = scope.router.node(agent);
        let conductor = &node.conductor;
        Ok(Arc::new(Self {
            scope: scope.clone(),
            agent,
            cell: cell.clone(),
            triggers: conductor.get_cell_triggers(cell).await?,
            network: HolochainP2pDna::new(
                conductor.holochain_p2p().clone(),
                cell.dna_hash().clone(),
            ),
            conductor: CellConductorApi::new(conductor.clone(), cell.clone()),
            channel: node.channel(cell).await.map_err(ConductorApiError::other)?,
            node,
        }))
    }

    /// A call by the cell's own agent.
    pub fn request(
        &self,
        zome: &str,
        function: &str,
        payload: Vec<u8>,
    ) -> ConductorApiResult<ZomeCallParams> {
        let (nonce, expires_at) = fresh_nonce(self.node.now()).map_err(ConductorApiError::Other)?;
        Ok(ZomeCallParams {
            provenance: self.cell.agent_pubkey().clone(),
            cell_id: self.cell.clone(),
            zome_name: zome.to_owned().into(),
            fn_name: function.into(),
            cap_secret: None,
            payload: ExternIO(payload),
            nonce,
            expires_at,
        })
    }

    /// Gives a peer's call a nonce that is fresh by this conductor's time.
    pub(super) fn renew(&self, call: &mut ZomeCallParams) -> ConductorApiResult<()> {
        (call.nonce, call.expires_at) =
            fresh_nonce(self.node.now()).map_err(ConductorApiError::Other)?;
        Ok(())
    }

    pub(super) fn router(&self) -> &Router {
        &self.scope.router
    }

    pub(super) fn is_live(&self) -> bool {
        self.router().plan.topology == Topology::Live
    }

    /// Where the zome emits. The conductor's own channel is small, and serves only its clients.
    pub(super) fn signals(&self) -> Sender<Signal> {
        match self.node.is_exposed() {
            true => self.channel.clone(),
            false => self.router().inboxes[self.agent].sender.clone(),
        }
    }

    /// Does `work`, which may run zomes, so that they end when the conductor stops.
    pub(super) async fn host<T>(
        &self,
        work: impl Future<Output = ConductorApiResult<T>>,
    ) -> ConductorApiResult<T> {
        let result = self.node.host(Box::pin(work)).await;
        result.map_err(ConductorApiError::other)?
    }
}
