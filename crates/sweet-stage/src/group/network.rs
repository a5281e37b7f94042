//! Who can reach whom: introductions, going offline, and restarts.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use super::{ConductorGroup, address_of};
use crate::error::{Result, StageError};
use crate::internals::conductor::{AgentInfo, Node, Settings};
use crate::internals::routing::Reach;
use crate::plan::Topology;

const CALLBACK_GRACE: Duration = Duration::from_secs(10);

impl ConductorGroup {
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
        let mut infos = Vec::new();
        for (agent, node) in &online {
            node.set_full_arcs().await?;
            for dna in node.dnas() {
                infos.push(node.agent_info(&dna, &self.ids.keys[*agent]).await?);
            }
        }
        self.share_agent_infos(&infos).await?;
        for (_, node) in &online {
            node.start_publishing().await?;
        }
        *self.introduced.lock() = cells;
        Ok(())
    }

    async fn share_agent_infos(&self, infos: &[AgentInfo]) -> Result<()> {
        for (_, node) in self.online() {
            node.add_peers(infos).await?;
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
        if self.plan.topology == Topology::Scripted {
            self.router.reach.lock().set_online(agent, online);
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
        self.router
            .reach
            .lock()
            .partition(&self.plan.agents, groups)
    }

    pub fn heal(&self) -> Result<()> {
        self.require_scripted("heals")?;
        *self.router.reach.lock() = Reach::everyone(self.plan.agents.len());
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
        self.node(agent).mark_unresettable();
        let _ = tokio::time::timeout(CALLBACK_GRACE, self.router.at_rest()).await;
        let _no_delivery = self.delivering.lock().await;
        // Before `is_shut_down`, which the end of the lease needs in order to stop an endless call.
        let mut turns = Vec::new();
        for agent in self.plan.agents_on(conductor) {
            turns.push(self.router.turns[agent].lock().await);
        }
        let is_shut_down = self.is_shut_down.lock().await;
        if *is_shut_down {
            return Err(StageError::Revoked);
        }
        let (old, was_online) = (self.node(agent), is_online());

        let mut peer_stores = Vec::new();
        for dna in old.dnas() {
            peer_stores.push(old.peer_store(&dna).await?);
        }
        self.stop_to_start_again(&old).await?;
        let settings = Settings {
            rendezvous: address_of(&self.rendezvous).filter(|_| online.unwrap_or(was_online)),
            ..old.settings
        };
        self.start_again(conductor, settings).await?;
        self.introduced.lock().clear();

        // A leaving agent signs a tombstone but may stop before sending it, and peers that miss it
        // spend their timeouts on its old address.
        let mut tombstones = Vec::new();
        for store in peer_stores {
            tombstones.extend(store.tombstone_of(&self.ids.keys[agent]).await);
        }
        self.share_agent_infos(&tombstones).await?;
        self.introduce().await
    }

    /// No delivery may be under way.
    pub(super) async fn stop_to_start_again(&self, node: &Node) -> Result<()> {
        for dna in node.dnas() {
            if self.plan.topology == Topology::Scripted {
                node.database(&dna).set_aside_waiting_ops().await?;
            }
        }
        node.stop_in_order().await;
        node.keystore.save()
    }

    /// Starts a conductor on the files of one that has stopped.
    pub(super) async fn start_again(&self, conductor: usize, settings: Settings) -> Result<()> {
        let new = Node::start(self.nodes()[conductor].folder.clone(), settings).await?;
        new.mark_unresettable();
        self.router.set_node(conductor, new);
        for agent in self.plan.agents_on(conductor) {
            (self.router.state.lock().scheduled).drop_ephemeral(&self.router.keys[agent]);
        }
        Ok(())
    }
}
