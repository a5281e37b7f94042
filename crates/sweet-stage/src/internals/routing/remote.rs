//! Finds the peers that a cell runner reaches, and takes calls and signals to them.

use std::time::Duration;

use holochain::conductor::ConductorHandle;
use holochain::conductor::api::error::ConductorApiError;
use holochain::prelude::{
    AgentPubKey, DnaHash, ExternIO, SerializedBytes, Signature, ZomeCallParams,
};
use holochain_p2p::{HolochainP2pDnaT, HolochainP2pError, HolochainP2pResult as Result};

use super::runner::CellRunner;
use super::scope::Job;
use crate::internals::process::runtime::spawn;

/// A conductor, and the two halves of the id of its cell.
type Authority = (ConductorHandle, DnaHash, AgentPubKey);

impl CellRunner {
    /// The agent with this key, if messages pass to it.
    pub(super) async fn peer(&self, key: &AgentPubKey) -> Result<Option<usize>> {
        let Some(other) = self.router().agent_with(key) else {
            return Ok(None);
        };
        let (router, dna) = (self.router(), self.cell.dna_hash());
        let connects = router.connects(self.agent, other, dna);
        let connects = connects.await.map_err(HolochainP2pError::other)?;
        Ok(connects.then_some(other))
    }

    /// Fails as a live network does, in the same words: zomes see them.
    pub(super) async fn carry_call(
        &self,
        to: &AgentPubKey,
        call: &ExternIO,
    ) -> Result<SerializedBytes> {
        let absent = || HolochainP2pError::other("call_remote: no url for peer");
        let agent = self.peer(to).await?.ok_or_else(absent)?;
        let mut call: ZomeCallParams = call.decode().map_err(HolochainP2pError::other)?;
        let (scope, began) = (self.scope.clone(), self.router().now());
        // The peer goes on when its caller has given up.
        let calling = spawn(async move {
            let runner = Self::open(&scope, agent, &call.cell_id).await?;
            runner.renew(&mut call)?;
            runner.for_a_zome(call, |call| runner.call(call)).await
        });
        let limit = Duration::from_secs(self.node.conductor.config.network.request_timeout_s);
        let answer = tokio::time::timeout(limit, calling).await.ok();
        let answer = answer.filter(|_| self.router().now() <= began.saturating_add(&limit));
        let late = || {
            HolochainP2pError::other(
                "call_remote response channel dropped: likely response timeout",
            )
        };
        let response = answer.ok_or_else(late)?.map_err(HolochainP2pError::other)?;
        let response = response.map_err(|error| {
            let error = match error {
                ConductorApiError::CellError(error) => format!("Other({error:?})"),
                error => format!("Other({error:?})"),
            };
            let answer = format!("ErrorRes {{ msg_id: 0, error: {error:?} }}");
            HolochainP2pError::other(format!("invalid response to call_remote: {answer}"))
        })?;
        response.try_into().map_err(HolochainP2pError::other)
    }

    /// A signal to an agent out of reach is lost.
    pub(super) async fn carry_signal(&self, to: &AgentPubKey, call: &ExternIO) -> Result<()> {
        let Some(agent) = self.peer(to).await? else {
            return Ok(());
        };
        let call: ZomeCallParams = call.decode().map_err(HolochainP2pError::other)?;
        self.scope.leave_for_later(Job::RemoteSignal {
            agent,
            call,
            sent_by: tokio::task::try_id(),
        });
        Ok(())
    }

    /// A peer treats a signal as a call that it does not answer. Sent as a call, its end is known.
    pub(super) fn send_live_signal(&self, to: AgentPubKey, call: ExternIO, signature: Signature) {
        let (node, network) = (self.node.clone(), self.network.clone());
        let busy = self.router().occupy();
        spawn(async move {
            let _ = node
                .host(network.call_remote(to, call, signature, None))
                .await;
            drop(busy);
        });
    }

    /// Whom to ask for data. Holochain decides when an agent with an arc asks, as for `must_get_action`.
    /// But what was delivered to it waits for what it depends on, until that is delivered too.
    pub(super) async fn sources(&self) -> Result<Vec<Authority>> {
        let plan = &self.router().plan;
        match !plan.is_network() || (self.scope.is_delivery && plan.has_arc(self.agent)) {
            true => Err(no_peers()),
            false => self.authorities().await,
        }
    }

    /// Whom to ask about a chain. Where agents share a conductor, its store stands for their peers.
    pub(super) async fn activity_authorities(&self) -> Result<Vec<Authority>> {
        match self.router().plan.is_network() {
            true => self.authorities().await,
            false => Ok(vec![self.authority(self.agent)]),
        }
    }

    /// The other agents in reach that hold the DHT. Never empty.
    async fn authorities(&self) -> Result<Vec<Authority>> {
        let mut found = Vec::new();
        for (agent, key) in self.router().keys.iter().enumerate() {
            let is_holder = agent != self.agent && self.router().plan.has_arc(agent);
            if is_holder && self.peer(key).await?.is_some() {
                found.push(self.authority(agent));
            }
        }
        match found.is_empty() {
            true => Err(no_peers()),
            false => Ok(found),
        }
    }

    fn authority(&self, agent: usize) -> Authority {
        let (dna, key) = (self.cell.dna_hash(), &self.router().keys[agent]);
        let conductor = self.router().node(agent).conductor.clone();
        (conductor, dna.clone(), key.clone())
    }
}

fn no_peers() -> HolochainP2pError {
    HolochainP2pError::NoPeersForLocation("get".into(), 0)
}
