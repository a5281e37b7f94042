//! Who can reach whom: introductions, going offline, and restarts.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use holochain::prelude::{AgentPubKey, DnaHash};
use kitsune2_api::{AgentInfoSigned, DhtArc};

use super::{Troupe, address_of};
use crate::conductor::{Node, Settings};
use crate::error::{During, Result, StageError};
use crate::plan::Wiring;
use crate::runtime::eventually;
use crate::switchboard::Reach;

const RELAY_LIMIT: Duration = Duration::from_secs(60);
const CALLBACK_GRACE: Duration = Duration::from_secs(10);

impl Troupe {
    /// The agents on a live network that can reach each other, with their conductors.
    fn online(&self) -> Vec<(usize, Arc<Node>)> {
        let nodes = self.nodes().into_iter().enumerate();
        let online = nodes.filter(|(_, node)| node.settings.rendezvous.is_some());
        online.collect()
    }

    /// Tells each online agent of the others, sooner than polling the rendezvous would. Does nothing
    /// unless a cell has started since the last time.
    pub async fn introduce(&self) -> Result<()> {
        let online = self.online();
        let cells = online
            .iter()
            .flat_map(|it| it.1.conductor.running_cell_ids());
        let cells: HashSet<_> = cells.collect();
        if cells == *self.introduced.lock() {
            return Ok(());
        }
        let mut cards = Vec::new();
        for (agent, node) in &online {
            node.hold_everything().await?;
            for dna in node.dnas() {
                cards.push(card(node, &dna, &self.roster.keys[*agent]).await?);
            }
        }
        self.hand_round(&cards).await?;
        for (_, node) in &online {
            for cell in node.conductor.running_cell_ids() {
                let triggers = node.conductor.get_cell_triggers(&cell).await;
                let publish = triggers.during("start publishing")?.publish_dht_ops;
                publish.trigger(&"peers are known");
            }
        }
        *self.introduced.lock() = cells;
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
        for dna in self.dnas() {
            let (members, mut holdings) = (self.members(&dna), Vec::new());
            for agent in &members {
                holdings.push((agent, self.node(*agent).database(&dna).public_rows().await?));
            }
            for receiver in members.iter().filter(|it| self.plan.has_arc(**it)) {
                let database = self.node(*receiver).database(&dna);
                for (_, rows) in holdings.iter().filter(|(holder, _)| *holder != receiver) {
                    database.insert_public_rows(rows).await?;
                }
            }
        }
        Ok(())
    }

    pub async fn set_online(&self, agent: usize, online: bool) -> Result<()> {
        if self.plan.wiring == Wiring::Scripted {
            self.board.reach.lock().set_online(agent, online);
            return Ok(());
        }
        if self.rendezvous.is_none() {
            return Err(StageError::Invalid(
                "only an agent of a networked stage goes offline or online".into(),
            ));
        }
        self.replace_conductor(agent, Some(online)).await
    }

    pub fn partition(&self, groups: &[Vec<String>]) -> Result<()> {
        self.require_scripted("partitions")?;
        self.board.reach.lock().partition(&self.plan.agents, groups)
    }

    pub fn heal(&self) -> Result<()> {
        self.require_scripted("heals")?;
        *self.board.reach.lock() = Reach::everyone(self.plan.agents.len());
        Ok(())
    }

    pub async fn restart(&self, agent: usize) -> Result<()> {
        self.replace_conductor(agent, None).await
    }

    /// On a live network, offline is a restart without the rendezvous: the new conductor has an
    /// address that nobody knows and knows nobody, so nothing slips through on an old connection.
    async fn replace_conductor(&self, agent: usize, online: Option<bool>) -> Result<()> {
        let conductor = self.plan.conductor_of(agent);
        let is_online = || self.node(agent).settings.rendezvous.is_some();
        if online == Some(is_online()) {
            return Ok(());
        }
        self.node(agent).spoil();
        let _ = tokio::time::timeout(CALLBACK_GRACE, self.board.at_rest()).await;
        let _no_delivery = self.delivering.lock().await;
        // Before `retired`, which the end of the lease needs in order to stop an endless call.
        let mut turns = Vec::new();
        for resident in self.plan.residents(conductor) {
            turns.push(self.board.turns[resident].lock().await);
        }
        let retired = self.retired.lock().await;
        if *retired {
            return Err(StageError::Revoked);
        }
        let (old, was_online) = (self.node(agent), is_online());

        let mut peer_stores = Vec::new();
        for dna in old.dnas() {
            peer_stores.push(old.space(&dna).await?.peer_store().clone());
            if self.plan.wiring == Wiring::Scripted {
                old.database(&dna).set_aside_waiting_ops().await?;
            }
        }
        old.stop_in_order().await;
        old.keystore.save()?;
        let settings = Settings {
            rendezvous: address_of(&self.rendezvous).filter(|_| online.unwrap_or(was_online)),
            ..old.settings
        };
        let new = Node::start(&old.root, settings).await?;
        new.spoil();
        self.board.plug_in(conductor, new);
        self.introduced.lock().clear();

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
        let has_its_arc = card.storage_arc == DhtArc::FULL || !node.settings.has_arc;
        (is_current && has_its_arc).then_some(card)
    };
    eventually(RELAY_LIMIT, || async { current().await.is_some() }).await;
    let card = current().await.ok_or("the local relay gave no address");
    card.during("join the network")
}
