//! Who can reach whom: introductions, going offline, and restarts.

use std::sync::Arc;
use std::time::Duration;

use holochain::prelude::{AgentPubKey, DnaHash};
use kitsune2_api::{AgentInfoSigned, DhtArc};

use super::Troupe;
use crate::conductor::{Node, Settings};
use crate::error::{During, Result, StageError};
use crate::runtime::eventually;

const RELAY_LIMIT: Duration = Duration::from_secs(60);

impl Troupe {
    /// The agents that can reach each other, with their conductors. None unless networked.
    pub fn online(&self) -> Vec<(usize, Arc<Node>)> {
        let nodes = self.nodes().into_iter().enumerate();
        let online = nodes.filter(|(_, node)| node.settings.rendezvous.is_some());
        online.collect()
    }

    /// Tells each online agent of the others, sooner than polling the rendezvous would.
    pub(super) async fn introduce(&self) -> Result<()> {
        let online = self.online();
        let mut cards = Vec::new();
        for (agent, node) in &online {
            for dna in node.dnas() {
                cards.push(card(node, &dna, &self.roster.keys[*agent]).await?);
            }
        }
        self.hand_round(&cards).await?;
        for (agent, node) in &online {
            for (_, cell) in &self.roster.cells[*agent] {
                let triggers = node.conductor.get_cell_triggers(cell).await;
                let publish = triggers.during("start publishing")?.publish_dht_ops;
                publish.trigger(&"peers are known");
            }
        }
        Ok(())
    }

    async fn hand_round(&self, cards: &[Arc<AgentInfoSigned>]) -> Result<()> {
        for (_, node) in self.online() {
            for dna in node.dnas() {
                let relevant = cards.iter().filter(|card| card.space == dna.to_k2_space());
                let relevant = relevant.cloned().collect();
                let space = node.space(&dna).await?;
                let inserted = space.peer_store().insert(relevant).await;
                inserted.during("introduce the agents")?;
            }
        }
        Ok(())
    }

    /// Gives each agent the public part of what the others hold, without a network.
    pub async fn share_writes(&self) -> Result<()> {
        let nodes = self.nodes();
        for dna in nodes.first().map(|node| node.dnas()).unwrap_or_default() {
            let mut holdings = Vec::new();
            for node in &nodes {
                holdings.push(node.database(&dna).public_rows().await?);
            }
            for (receiver, node) in nodes.iter().enumerate() {
                for (_, rows) in holdings.iter().enumerate().filter(|it| it.0 != receiver) {
                    node.database(&dna).insert_public_rows(rows).await?;
                }
            }
        }
        Ok(())
    }

    pub async fn set_online(&self, agent: usize, online: bool) -> Result<()> {
        if self.rendezvous.is_none() {
            return Err(StageError::Invalid(
                "only an agent of a networked stage goes offline or online".into(),
            ));
        }
        self.replace_conductor(agent, Some(online)).await
    }

    pub async fn restart(&self, agent: usize) -> Result<()> {
        self.replace_conductor(agent, None).await
    }

    /// Offline is a restart without the rendezvous: the new conductor has an address that nobody
    /// knows and knows nobody, so nothing slips through on an old connection.
    async fn replace_conductor(&self, agent: usize, online: Option<bool>) -> Result<()> {
        let conductor = self.plan.conductor_of(agent);
        let is_online = || self.node(agent).settings.rendezvous.is_some();
        if online == Some(is_online()) {
            return Ok(());
        }
        self.spoil();
        // Before `retired`, which the end of the lease needs in order to stop an endless call.
        let mut turns = Vec::new();
        for (resident, turn) in self.turns.iter().enumerate() {
            if self.plan.conductor_of(resident) == conductor {
                turns.push(turn.lock().await);
            }
        }
        let retired = self.retired.lock().await;
        if *retired {
            return Err(StageError::Revoked);
        }
        let (old, was_online) = (self.node(agent), is_online());

        let mut peer_stores = Vec::new();
        for dna in old.dnas() {
            peer_stores.push(old.space(&dna).await?.peer_store().clone());
        }
        old.stop_in_order().await;
        let settings = Settings {
            rendezvous: (self.rendezvous_address()).filter(|_| online.unwrap_or(was_online)),
            ..old.settings
        };
        let new = Node::start(&old.root, settings).await?;
        self.nodes.lock()[conductor] = new;

        // A leaving agent signs a farewell but may stop before sending it, and peers that miss it
        // spend their timeouts on its old address.
        let mut farewells = Vec::new();
        for store in peer_stores {
            let card = store.get(self.roster.keys[agent].to_k2_agent()).await;
            farewells.extend(card.ok().flatten().filter(|card| card.is_tombstone));
        }
        self.hand_round(&farewells).await?;
        self.introduce().await
    }
}

/// An agent's signed address, once the relay has given it one.
pub(super) async fn card(
    node: &Node,
    dna: &DnaHash,
    agent: &AgentPubKey,
) -> Result<Arc<AgentInfoSigned>> {
    let space = node.space(dna).await?;
    let current = || async {
        let card = space.peer_store().get(agent.to_k2_agent()).await.ok()??;
        let is_current = card.url.is_some() && card.url == space.current_url();
        (is_current && card.storage_arc == DhtArc::FULL).then_some(card)
    };
    eventually(RELAY_LIMIT, || async { current().await.is_some() }).await;
    let card = current().await.ok_or("the local relay gave no address");
    card.during("join the network")
}
