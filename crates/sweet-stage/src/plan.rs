//! A checked description of the conductors that a template stands for.

use std::collections::BTreeMap;

use holochain::prelude::AgentPubKey;

use crate::template::Cache;
use crate::{Coordinator, Happ};

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub happ: Happ,
    /// Never empty. An agent's name is also the id of its installed app.
    pub agents: Vec<String>,
    /// By role.
    pub properties: BTreeMap<String, serde_json::Value>,
    /// By agent and role.
    pub membrane_proofs: BTreeMap<(String, String), Vec<u8>>,
    pub coordinators: Vec<Coordinator>,
    pub networked: bool,
    /// Whether a network's agents are offline during the set-up.
    pub apart: bool,
    pub cache: Cache,
}

impl Plan {
    pub fn conductor_count(&self) -> usize {
        if self.networked { self.agents.len() } else { 1 }
    }

    pub fn conductor_of(&self, agent: usize) -> usize {
        if self.networked { agent } else { 0 }
    }

    /// The agent's name for `key`, or the key itself for a stranger.
    pub fn name_of(&self, key: &AgentPubKey, keys: &[AgentPubKey]) -> String {
        let agent = keys.iter().position(|known| known == key);
        agent.map_or_else(|| key.to_string(), |agent| self.agents[agent].clone())
    }
}
