//! A conductor's side of a live network: its arcs, the peers that it knows, and requests to them.

use std::sync::Arc;
use std::time::Duration;

use holochain::prelude::{ActionHash, AgentPubKey, DnaHash};
use holochain_p2p::actor::NetworkRequestOptions;
use kitsune2_api::{
    AgentInfoSigned, DhtArc, DynPeerStore, DynSpace, KEY_PREFIX_ROOT, META_KEY_UNRESPONSIVE,
    PublishOp,
};

use super::node::Node;
use super::ops::Op;
use crate::error::{During, Result, StageError};
use crate::internals::process::runtime::eventually;

const RELAY_LIMIT: Duration = Duration::from_secs(60);
/// A peer that has blocked the asker never answers.
const ANSWER_LIMIT_MS: u64 = 2000;

/// An agent's signed address.
pub(crate) struct AgentInfo(Arc<AgentInfoSigned>);

/// The peers that a conductor knows in one DNA. It can still be read when the conductor has stopped.
pub(crate) struct PeerStore(DynPeerStore);

impl PeerStore {
    /// What the agent signed as it left, if it has.
    pub async fn tombstone_of(&self, agent: &AgentPubKey) -> Option<AgentInfo> {
        let info = self.0.get(agent.to_k2_agent()).await.ok()??;
        info.is_tombstone.then_some(AgentInfo(info))
    }
}

impl Node {
    pub(in crate::internals) async fn space(&self, dna: &DnaHash) -> Result<DynSpace> {
        let kitsune = self.conductor.holochain_p2p().test_kitsune();
        let space = kitsune.space_if_exists(dna.to_k2_space()).await;
        space.ok_or_else(|| StageError::conductor("reach the network", "the DNA is not running"))
    }

    /// Makes each agent an authority for the whole DHT now, as gossip would in time.
    pub async fn set_full_arcs(&self) -> Result<()> {
        if !self.settings.has_arc {
            return Ok(());
        }
        for dna in self.dnas() {
            let space = self.space(&dna).await?;
            let agents = space.local_agent_store().get_all().await;
            for agent in agents.during("list local agents")? {
                if agent.get_cur_storage_arc() != DhtArc::FULL {
                    agent.set_cur_storage_arc(DhtArc::FULL);
                    agent.invoke_cb();
                }
            }
        }
        Ok(())
    }

    pub async fn peer_store(&self, dna: &DnaHash) -> Result<PeerStore> {
        Ok(PeerStore(self.space(dna).await?.peer_store().clone()))
    }

    /// Waits until the relay has given the agent an address.
    pub async fn agent_info(&self, dna: &DnaHash, agent: &AgentPubKey) -> Result<AgentInfo> {
        let space = self.space(dna).await?;
        let current = || async {
            let info = space.peer_store().get(agent.to_k2_agent()).await.ok()??;
            let is_current = info.url.is_some() && info.url == space.current_url();
            let has_its_arc = info.storage_arc == DhtArc::FULL || !self.settings.has_arc;
            (is_current && has_its_arc).then_some(info)
        };
        eventually(RELAY_LIMIT, || async { current().await.is_some() }).await;
        let info = current().await.ok_or("the local relay gave no address");
        info.map(AgentInfo).during("join the network")
    }

    pub async fn add_peers(&self, infos: &[AgentInfo]) -> Result<()> {
        for dna in self.dnas() {
            let relevant = infos.iter().filter(|it| it.0.space == dna.to_k2_space());
            let relevant = relevant.map(|it| it.0.clone()).collect();
            let inserted = self.space(&dna).await?.peer_store().insert(relevant).await;
            inserted.during("introduce the agents")?;
        }
        Ok(())
    }

    pub async fn start_publishing(&self) -> Result<()> {
        for cell in self.conductor.running_cell_ids() {
            let triggers = self.conductor.get_cell_triggers(&cell).await;
            let publish = triggers.during("start publishing")?.publish_dht_ops;
            publish.trigger(&"peers are known");
        }
        Ok(())
    }

    /// Does now what a gossip round would do later. The ops still cross the network and are
    /// validated on arrival.
    pub async fn fetch(&self, dna: &DnaHash, ops: &[Op], holder: &AgentInfo) -> Result<()> {
        const ACTION: &str = "fetch from a peer";
        let source = holder.0.url.clone().ok_or("it has no address");
        let (source, space) = (source.during(ACTION)?, self.space(dna).await?);
        // One slow handshake on a busy machine makes a peer shun another for twenty minutes.
        let mark = format!("{KEY_PREFIX_ROOT}:{META_KEY_UNRESPONSIVE}");
        let unmarked = space.peer_meta_store().delete(source.clone(), mark).await;
        unmarked.during(ACTION)?;
        let wanted = ops.iter().map(|op| PublishOp {
            op_id: op.id(),
            metadata: None,
        });
        let requested = space.fetch().request_ops(wanted.collect(), source).await;
        requested.during(ACTION)
    }

    /// Asks for what nobody has, since Holochain then waits for every answer.
    pub async fn ask_every_peer(&self) {
        for dna in self.dnas() {
            let options = NetworkRequestOptions {
                remote_agent_count: u8::MAX,
                timeout_ms: Some(ANSWER_LIMIT_MS),
                ..NetworkRequestOptions::default()
            };
            let nothing = ActionHash::from_raw_32(vec![0; 32]).into();
            let network = self.conductor.holochain_p2p();
            let _ = self.host(network.get(dna, nothing, options, None)).await;
        }
    }
}
