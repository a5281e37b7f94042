//! Who is who: each agent's key and cells, which never change for a template.

use holochain::prelude::{ActionHash, AgentPubKey, CellId};
use serde::{Deserialize, Serialize};

use crate::error::{Result, StageError};

/// Both lists are in the order of the plan's agents.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Roster {
    pub keys: Vec<AgentPubKey>,
    /// The name and cell of each provisioned role.
    pub cells: Vec<Vec<(String, CellId)>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Head {
    pub action: ActionHash,
    pub length: u32,
}

impl Roster {
    pub fn cell(&self, agent: usize, role: &str) -> Result<&CellId> {
        let cells = &self.cells[agent];
        let found = cells.iter().find(|(name, _)| name == role);
        found.map(|(_, cell)| cell).ok_or_else(|| {
            let roles = cells.iter().map(|(name, _)| name.as_str());
            StageError::unknown("provisioned role", role, roles)
        })
    }

    /// Every cell, with its agent.
    pub fn all_cells(&self) -> Vec<(usize, &CellId)> {
        let mut all = Vec::new();
        for (agent, cells) in self.cells.iter().enumerate() {
            all.extend(cells.iter().map(|(_, cell)| (agent, cell)));
        }
        all
    }
}
