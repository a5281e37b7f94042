//! One named agent of a lease.

use std::collections::BTreeMap;
use std::sync::Arc;

use holochain::conductor::ConductorHandle;
use holochain::prelude::{ActionHash, AgentPubKey, CellId, Record};

use super::Cast;
use super::serve::{Endpoint, Origins, serve};
use crate::data::{Arrival, PeerValidation};
use crate::error::{During, Result, StageError, warn};
use crate::group::ConductorGroup;
use crate::plan::Topology;

/// A named agent, with the hApp installed under its name.
#[derive(Clone)]
pub struct Agent {
    pub(crate) cast: Cast,
    pub(crate) index: usize,
}

impl Cast {
    /// The agent of this name.
    pub fn agent(&self, name: &str) -> Result<Agent> {
        let names = self.0.plan.agents.iter().map(String::as_str);
        match names.clone().position(|known| known == name) {
            Some(index) => Ok(Agent::new(self.clone(), index)),
            None => Err(StageError::unknown("agent", name, names)),
        }
    }

    /// Every agent, in the order given to [`Stage::agents`](crate::Stage::agents).
    pub fn agents(&self) -> Vec<Agent> {
        let indexes = 0..self.0.plan.agents.len();
        indexes.map(|it| Agent::new(self.clone(), it)).collect()
    }
}

impl Agent {
    pub(super) fn new(cast: Cast, index: usize) -> Self {
        Self { cast, index }
    }

    /// Its name, which is also the id of its installed app.
    pub fn name(&self) -> &str {
        &self.cast.0.plan.agents[self.index]
    }

    /// Its key, which depends on the name alone.
    pub fn key(&self) -> &AgentPubKey {
        &self.cast.0.ids.keys[self.index]
    }

    /// Its cell for a role. Here and wherever a role is asked for, a clone's id will do.
    pub fn cell_id(&self, role: &str) -> Result<CellId> {
        let (agent, role) = (self.index, role.to_owned());
        match self.cast.0.ids.cell(agent, &role) {
            Some(cell) => Ok(cell.clone()),
            None => (self.cast).block_on(move |it| async move { it.cell(agent, &role).await }),
        }
    }

    /// Its whole source chain for a role, private entries included.
    pub fn chain(&self, role: &str) -> Result<Vec<Record>> {
        let (agent, cell) = (self.index, self.cell_id(role)?);
        let cast = &self.cast;
        cast.block_on(move |group| async move { group.node(agent).chain(&cell).await })
    }

    /// The actions of other agents that this one has validated and refused, oldest first in each
    /// DNA.
    pub fn refused_actions(&self) -> Result<Vec<ActionHash>> {
        let agent = self.index;
        self.cast.block_on(move |group| async move {
            let (node, mut refused) = (group.node(agent), Vec::new());
            for dna in node.dnas() {
                refused.extend(node.database(&dna).refused_actions().await?);
            }
            Ok(refused)
        })
    }

    /// As [`refused_actions`](Self::refused_actions), each with its author and its warrant's reason.
    pub fn refusals(&self) -> Result<Vec<Arrival>> {
        const ACTION: &str = "read a refused action";
        let agent = self.index;
        self.cast.block_on(move |group| async move {
            let (node, mut refusals) = (group.node(agent), Vec::new());
            for dna in node.dnas() {
                let database = node.database(&dna);
                for action_hash in database.refused_actions().await? {
                    let action = node.action(&dna, &action_hash, ACTION).await?;
                    let action = action.ok_or("it has vanished").during(ACTION)?;
                    let reason = database
                        .warrant_reason(action.author(), &action_hash)
                        .await?;
                    refusals.push(Arrival {
                        agent: group.plan.agents[agent].clone(),
                        author: group.plan.name_of(action.author(), &group.ids.keys),
                        verdict: PeerValidation::Refused {
                            reason: reason.unwrap_or_default(),
                        },
                        action_hash,
                        action,
                    });
                }
            }
            Ok(refusals)
        })
    }

    /// The names of the agents that this one has blocked in a role. A refusal makes a warrant, and
    /// each agent that finds a warrant true blocks the accused.
    pub fn blocked_agents(&self, role: &str) -> Result<Vec<String>> {
        let (agent, cell) = (self.index, self.cell_id(role)?);
        self.cast.block_on(move |group| async move {
            let mut blocked = Vec::new();
            for (other, name) in group.plan.agents.iter().enumerate() {
                if (group.router.has_blocked(agent, other, cell.dna_hash())).await? {
                    blocked.push(name.clone());
                }
            }
            Ok(blocked)
        })
    }

    /// Whether it has the hApp. Only an agent that [joins late](crate::Stage::joins_late) may not.
    pub fn has_joined(&self) -> bool {
        let is_late = self.cast.0.plan.late.contains(self.name());
        !is_late || self.cast.group().is_ok_and(|it| it.has_joined(self.index))
    }

    /// Installs the hApp for an agent that [joins late](crate::Stage::joins_late), and runs its `init`.
    ///
    /// On a scripted network it holds nothing of the others until the next delivery.
    pub fn join(&self) -> Result<()> {
        self.join_with([] as [(&str, &[u8]); 0])
    }

    /// As [`join`](Self::join), with a membrane proof for each of these roles. An agent that was
    /// refused may try again.
    pub fn join_with(
        &self,
        proofs: impl IntoIterator<Item = (impl Into<String>, impl Into<Vec<u8>>)>,
    ) -> Result<()> {
        let proofs = proofs
            .into_iter()
            .map(|(role, it)| (role.into(), it.into()));
        let (agent, proofs): (_, BTreeMap<_, _>) = (self.index, proofs.collect());
        (self.cast).block_on(move |group| async move { group.join(agent, &proofs).await })
    }

    /// The conductor itself. Run its futures with [`block_on`](crate::block_on).
    ///
    /// This handle cannot be revoked, nor can all that it does be undone, so its conductor serves
    /// no later lease, and keeps the system's time from now on. It is stale after a restart, which
    /// going offline or online is on a live network. Only there do calls that are made through it
    /// reach other agents.
    pub fn conductor(&self) -> Result<ConductorHandle> {
        let agent = self.index;
        let exposing = move |group: Arc<ConductorGroup>| async move { group.expose(agent).await };
        Ok(self.cast.block_on(exposing)?.conductor.clone())
    }

    /// Cuts the agent off from its network. It can still read what it holds, and write.
    ///
    /// On a live network this restarts its conductor. On a scripted one nothing else changes.
    pub fn go_offline(&self) -> Result<()> {
        self.set_online(false)
    }

    /// Joins the agent to its network again.
    pub fn go_online(&self) -> Result<()> {
        self.set_online(true)
    }

    /// Stops the agent's conductor and starts a new one on its files, online or not as before.
    pub fn restart(&self) -> Result<()> {
        let agent = self.index;
        let cast = &self.cast;
        cast.block_on(move |group| async move { group.restart(agent).await })
    }

    /// Opens admin and app websockets on loopback, until the lease ends or the conductor restarts.
    /// Only on a live network do a client's calls reach other agents; elsewhere a warning says so.
    pub fn serve(&self, origins: Origins) -> Result<Endpoint> {
        let (agent, app_id) = (self.index, self.name().to_owned());
        self.cast.block_on(move |group| async move {
            if group.plan.topology != Topology::Live && group.plan.agents.len() > 1 {
                warn("a client's remote calls and remote signals need Stage::networked");
            }
            let node = group.expose(agent).await?;
            node.host(serve(&node, app_id, origins)).await?
        })
    }

    fn set_online(&self, online: bool) -> Result<()> {
        let agent = self.index;
        let cast = &self.cast;
        cast.block_on(move |group| async move { group.set_online(agent, online).await })
    }
}

impl std::fmt::Debug for Agent {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Agent").field(&self.name()).finish()
    }
}
