//! Returns a running conductor to the state in which it was first leased.

use std::collections::BTreeSet;

use holochain_conductor_api::state::ConductorState;

use super::Troupe;
use crate::conductor::{Journal, Node, SETTLE_LIMIT, dht_files};
use crate::error::{During, Result, StageError};

/// Code is stored by its hash, so what a lease compiled may stay for the next to reuse.
const CODE_TABLES: [&str; 2] = ["Wasm", "CompiledWasm"];
const ACTION: &str = "reset the conductor";

pub(crate) struct Reset {
    dhts: Vec<Journal>,
    definitions: Journal,
    installed: Installed,
}

/// What no journal undoes. A clone cell that failed its genesis shows only as a file.
#[derive(PartialEq)]
struct Installed {
    state: ConductorState,
    files: BTreeSet<String>,
}

impl Installed {
    async fn on(node: &Node) -> Result<Self> {
        let state = node.conductor.get_state_from_handle().await;
        Ok(Self {
            state: state.during("read the conductor's state")?,
            files: dht_files(&node.root)?,
        })
    }
}

impl Reset {
    /// Marks the present state of a troupe of one conductor, on which nothing is scheduled.
    pub async fn mark(troupe: &Troupe) -> Result<Self> {
        let node = troupe.node(0);
        let mut dhts = Vec::new();
        for database in troupe.databases() {
            dhts.push(Journal::begin(database, &[]).await?);
        }
        Ok(Self {
            dhts,
            definitions: Journal::begin(node.definitions.clone(), &CODE_TABLES).await?,
            installed: Installed::on(&node).await?,
        })
    }

    /// Undoes all that happened since the mark, or gives false if the lease did what cannot be
    /// undone. Only after true may the troupe be used again.
    pub async fn apply(&self, troupe: &Troupe) -> Result<bool> {
        let node = troupe.node(0);
        node.conductor.check_running().during(ACTION)?;
        // Before, so as not to wait for a schedule; and after, for what the last callback did.
        if !self.is_undoable(&node).await? {
            return Ok(false);
        }
        if !node.settles().await? {
            let reason = format!("a callback still ran {SETTLE_LIMIT:?} after its lease");
            return Err(StageError::conductor(ACTION, reason));
        }
        if !self.is_undoable(&node).await? {
            return Ok(false);
        }
        for journal in &self.dhts {
            journal.undo().await?;
        }
        if self.definitions.undo().await? {
            for app in &troupe.plan.agents {
                let reloaded = node
                    .conductor
                    .load_wasms_into_ribosome_for_installed_app(app);
                reloaded.await.during(ACTION)?;
            }
        }
        Ok(true)
    }

    async fn is_undoable(&self, node: &Node) -> Result<bool> {
        for journal in &self.dhts {
            if journal.saw_a_schedule().await? {
                return Ok(false);
            }
        }
        Ok(Installed::on(node).await? == self.installed)
    }
}
