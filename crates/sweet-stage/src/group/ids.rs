//! Who is who: each agent's key and cells, which never change for a template.

use holochain::prelude::{ActionHash, AgentPubKey, CellId};
use serde::{Deserialize, Serialize};

/// Both lists are in the order of the plan's agents.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct AgentIds {
    pub keys: Vec<AgentPubKey>,
    /// The name and cell of each provisioned role.
    pub cells: Vec<Vec<(String, CellId)>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Head {
    pub action: ActionHash,
    pub length: u32,
}

impl AgentIds {
    pub fn cell(&self, agent: usize, role: &str) -> Option<&CellId> {
        let found = self.cells[agent].iter().find(|(name, _)| name == role);
        found.map(|(_, cell)| cell)
    }
}
