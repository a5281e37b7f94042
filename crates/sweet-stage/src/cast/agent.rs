//! One named agent of a lease.

use holochain::conductor::ConductorHandle;
use holochain::prelude::{ActionHash, AgentPubKey, CellId, Record};

use super::serve::{Endpoint, Origins, serve};
use crate::error::Result;
use crate::{Cast, Zome};

/// A named agent, with the hApp installed under its name.
#[derive(Clone)]
pub struct Agent {
    pub(crate) cast: Cast,
    pub(crate) index: usize,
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
        &self.cast.0.roster.keys[self.index]
    }

    /// Its cell for a role.
    pub fn cell_id(&self, role: &str) -> Result<CellId> {
        self.cast.0.roster.cell(self.index, role).cloned()
    }

    /// A zome in the one role that has it. A wrong or ambiguous name fails when it is called.
    pub fn zome(&self, name: &str) -> Zome {
        Zome::new(self.clone(), None, name)
    }

    /// A zome in the given role.
    pub fn zome_in(&self, role: &str, name: &str) -> Zome {
        Zome::new(self.clone(), Some(role), name)
    }

    /// Its whole source chain for a role, private entries included.
    pub fn chain(&self, role: &str) -> Result<Vec<Record>> {
        let (agent, cell) = (self.index, self.cell_id(role)?);
        let cast = &self.cast;
        cast.block_on(move |troupe| async move { troupe.node(agent).records_from(&cell, 0).await })
    }

    /// The actions of other agents that this one has validated and refused, oldest first in each
    /// DNA.
    pub fn refused_actions(&self) -> Result<Vec<ActionHash>> {
        let agent = self.index;
        self.cast.block_on(move |troupe| async move {
            let (node, mut refused) = (troupe.node(agent), Vec::new());
            for dna in node.dnas() {
                refused.extend(node.database(&dna).refused_actions().await?);
            }
            Ok(refused)
        })
    }

    /// The conductor itself. Run its futures with [`block_on`](crate::block_on).
    ///
    /// This handle cannot be revoked, nor can all that it does be undone, so its conductor serves
    /// no later lease. It is stale after a restart, or after going offline or online.
    pub fn conductor(&self) -> Result<ConductorHandle> {
        let agent = self.index;
        self.cast.block_on(move |troupe| async move {
            troupe.spoil();
            Ok(troupe.node(agent).conductor.clone())
        })
    }

    /// Cuts the agent off from its network. It can still read what it holds, and write.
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
        cast.block_on(move |troupe| async move { troupe.restart(agent).await })
    }

    /// Opens admin and app websockets on loopback, until the lease ends or the conductor restarts.
    pub fn serve(&self, origins: Origins) -> Result<Endpoint> {
        let (agent, app_id) = (self.index, self.name().to_owned());
        self.cast.block_on(move |troupe| async move {
            troupe.spoil();
            let node = troupe.node(agent);
            node.host(serve(&node, app_id, origins)).await?
        })
    }

    fn set_online(&self, online: bool) -> Result<()> {
        let agent = self.index;
        let cast = &self.cast;
        cast.block_on(move |troupe| async move { troupe.set_online(agent, online).await })
    }
}

impl std::fmt::Debug for Agent {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Agent").field(&self.name()).finish()
    }
}
