//! A cell runner as a zome's network. On a live network it passes everything to the real one.

use std::collections::HashSet;
use std::sync::Arc;

use async_trait::async_trait;
use holochain::prelude::{
    AgentActivityResponse, AgentPubKey, AnyDhtHash, Block, ChainFilter, ChainQueryFilter,
    CountLinksResponse, DhtOpHash, DnaHash, ExternIO, FunctionName, MustGetAgentActivityResponse,
    OpBasis, SerializedBytes, Signature, ValidationReceiptBundle, WireLinkKey, WireLinkOps,
    WireLinkQuery, WireOps, ZomeName,
};
use holochain_p2p::actor::{
    GetActivityMultiOptions, GetActivityOptions, GetLinksRequestOptions, NetworkRequestOptions,
};
use holochain_p2p::event::{CountersigningSessionNegotiationMessage, HcP2pHandler};
use holochain_p2p::{HolochainP2pDnaT, HolochainP2pError, HolochainP2pResult as Result};
use holochain_types::cell_config_overrides::CellConfigOverrides;
use holochain_types::op::ChainOp;
use kitsune2_api::{AgentInfoSigned, DhtArc, StoredOp};

use super::runner::CellRunner;

type Origin = Option<(ZomeName, FunctionName)>;

#[async_trait]
impl HolochainP2pDnaT for CellRunner {
    async fn call_remote(
        &self,
        to: AgentPubKey,
        call: ExternIO,
        signature: Signature,
        origin: Origin,
    ) -> Result<SerializedBytes> {
        match self.is_live() {
            true => self.network.call_remote(to, call, signature, origin).await,
            false => self.carry_call(&to, &call).await,
        }
    }

    async fn send_remote_signal(&self, all: Vec<(AgentPubKey, ExternIO, Signature)>) -> Result<()> {
        // An agent that is listed twice takes the second copy for a replay.
        let mut told = HashSet::new();
        for (to, call, signature) in all.into_iter().filter(|it| told.insert(it.0.clone())) {
            match self.is_live() {
                true => self.send_live_signal(to, call, signature),
                false => self.carry_signal(&to, &call).await?,
            }
        }
        Ok(())
    }

    async fn get(
        &self,
        hash: AnyDhtHash,
        options: NetworkRequestOptions,
        origin: Origin,
    ) -> Result<Vec<WireOps>> {
        if self.is_live() {
            return self.network.get(hash, options, origin).await;
        }
        let mut answers = Vec::new();
        for (peer, dna, key) in self.sources().await? {
            answers.push(peer.handle_get(dna, key, hash.clone()).await?);
        }
        Ok(answers)
    }

    async fn get_links(
        &self,
        base: WireLinkKey,
        options: GetLinksRequestOptions,
        origin: Origin,
    ) -> Result<Vec<WireLinkOps>> {
        if self.is_live() {
            return self.network.get_links(base, options, origin).await;
        }
        let mut answers = Vec::new();
        for (peer, dna, key) in self.sources().await? {
            let asking = peer.handle_get_links(dna, key, base.clone(), (&options).into());
            answers.push(asking.await?);
        }
        Ok(answers)
    }

    async fn count_links(
        &self,
        query: WireLinkQuery,
        options: NetworkRequestOptions,
        origin: Origin,
    ) -> Result<CountLinksResponse> {
        if self.is_live() {
            return self.network.count_links(query, options, origin).await;
        }
        let mut links = Vec::new();
        for (peer, dna, key) in self.sources().await? {
            let answer = peer.handle_count_links(dna, key, query.clone()).await?;
            links.extend(answer.create_link_actions());
        }
        Ok(CountLinksResponse::new(links))
    }

    async fn get_agent_activity(
        &self,
        agent: AgentPubKey,
        query: ChainQueryFilter,
        options: GetActivityOptions,
        origin: Origin,
    ) -> Result<Vec<AgentActivityResponse>> {
        if self.is_live() {
            let network = &self.network;
            return (network.get_agent_activity(agent, query, options, origin)).await;
        }
        let mut answers = Vec::new();
        for (peer, dna, key) in self.activity_authorities().await? {
            let (agent, query, options) = (agent.clone(), query.clone(), (&options).into());
            let asking = peer.handle_get_agent_activity(dna, key, agent, query, options);
            answers.push(asking.await?);
        }
        // A live network gives one answer. Holochain would join several, repeats and all.
        let reach = |it: &AgentActivityResponse| {
            let highest = it.highest_observed.as_ref().map(|it| it.action_seq);
            (!it.warrants.is_empty(), highest)
        };
        Ok(answers.into_iter().max_by_key(reach).into_iter().collect())
    }

    async fn must_get_agent_activity(
        &self,
        author: AgentPubKey,
        filter: ChainFilter,
        options: NetworkRequestOptions,
        origin: Origin,
    ) -> Result<Vec<MustGetAgentActivityResponse>> {
        if self.is_live() {
            let network = &self.network;
            return (network.must_get_agent_activity(author, filter, options, origin)).await;
        }
        let mut answers = Vec::new();
        for (peer, dna, key) in self.sources().await? {
            let (author, filter) = (author.clone(), filter.clone());
            let asking = peer.handle_must_get_agent_activity(dna, key, author, filter);
            answers.push(asking.await?);
        }
        // Only the first is read.
        answers.sort_by_key(|it| !matches!(it, MustGetAgentActivityResponse::Activity { .. }));
        Ok(answers)
    }

    async fn was_agent_recently_online(&self, agent: AgentPubKey) -> Result<bool> {
        match self.is_live() {
            true => self.network.was_agent_recently_online(agent).await,
            false => Ok(self.peer(&agent).await?.is_some()),
        }
    }

    async fn send_validation_receipts(
        &self,
        to: AgentPubKey,
        receipts: ValidationReceiptBundle,
    ) -> Result<()> {
        if self.is_live() {
            return self.network.send_validation_receipts(to, receipts).await;
        }
        let author = self.peer(&to).await?;
        let author = author.ok_or_else(|| HolochainP2pError::other("no url for peer"))?;
        let author = Arc::clone(&self.router().node(author).conductor);
        (author.handle_validation_receipts_received(self.dna_hash(), to, receipts)).await
    }

    // What follows concerns the conductor alone, or nothing that a zome on a stage without a live
    // network can ask for.

    fn dna_hash(&self) -> DnaHash {
        self.network.dna_hash()
    }

    async fn join(
        &self,
        agent: AgentPubKey,
        info: Option<AgentInfoSigned>,
        overrides: Option<CellConfigOverrides>,
    ) -> Result<()> {
        self.network.join(agent, info, overrides).await
    }

    async fn leave(&self, agent: AgentPubKey) -> Result<()> {
        self.network.leave(agent).await
    }

    async fn new_integrated_data(&self, ops: Vec<StoredOp>) -> Result<()> {
        self.network.new_integrated_data(ops).await
    }

    async fn publish(
        &self,
        basis: OpBasis,
        source: AgentPubKey,
        ops: Vec<DhtOpHash>,
        timeout_ms: Option<u64>,
    ) -> Result<()> {
        self.network.publish(basis, source, ops, timeout_ms).await
    }

    async fn publish_countersign(&self, basis: OpBasis, op: ChainOp) -> Result<()> {
        self.require_live_for_a_session()?;
        self.network.publish_countersign(basis, op).await
    }

    async fn get_agent_activity_multi(
        &self,
        agent: AgentPubKey,
        query: ChainQueryFilter,
        options: GetActivityMultiOptions,
    ) -> Result<Vec<(AgentPubKey, AgentActivityResponse)>> {
        (self.network.get_agent_activity_multi(agent, query, options)).await
    }

    async fn authority_for_hash(&self, basis: OpBasis) -> Result<bool> {
        self.network.authority_for_hash(basis).await
    }

    async fn countersigning_session_negotiation(
        &self,
        agents: Vec<AgentPubKey>,
        message: CountersigningSessionNegotiationMessage,
    ) -> Result<()> {
        self.require_live_for_a_session()?;
        let network = &self.network;
        (network.countersigning_session_negotiation(agents, message)).await
    }

    async fn target_arcs(&self) -> Result<Vec<DhtArc>> {
        self.network.target_arcs().await
    }

    async fn block(&self, block: Block) -> Result<()> {
        self.network.block(block).await
    }
}
