//! A state of one running conductor, and the way back to it.

use std::collections::BTreeSet;

use holochain_conductor_api::state::ConductorState;

use super::database::dht_files;
use super::journal::Journal;
use super::node::Node;
use crate::error::{During, Result};
use crate::plan::Plan;

/// Code is stored by its hash, so what a lease compiled may stay for the next to reuse.
const CODE_TABLES: [&str; 2] = ["Wasm", "CompiledWasm"];
const ACTION: &str = "reset the conductor";

pub(crate) struct Mark {
    dhts: Vec<Journal>,
    definitions: Journal,
    keystore: usize,
    last_block: i64,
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
        let (state, files) = (node.state().await?, dht_files(&node.root)?);
        Ok(Self { state, files })
    }
}

impl Mark {
    pub async fn of(node: &Node) -> Result<Self> {
        let mut dhts = Vec::new();
        for dna in node.dnas() {
            dhts.push(Journal::begin(node.database(&dna), &[]).await?);
        }
        Ok(Self {
            dhts,
            definitions: Journal::begin(node.definitions.clone(), &CODE_TABLES).await?,
            keystore: node.keystore.mark(),
            last_block: node.last_block().await?,
            installed: Installed::on(node).await?,
        })
    }

    pub async fn undo(&self, node: &Node, plan: &Plan, conductor: usize) -> Result<()> {
        // Nothing else makes a conductor block an agent.
        if self.saw_a_change("Warrant").await? {
            node.lift_blocks_after(self.last_block).await?;
        }
        for journal in &self.dhts {
            journal.undo().await?;
        }
        node.host(node.keystore.forget_since(self.keystore))
            .await??;
        if self.definitions.undo().await? {
            let apps = plan.agents_on(conductor).map(|agent| &plan.agents[agent]);
            let is_installed = |app: &&String| self.installed.state.get_app(app).is_ok();
            for app in apps.filter(is_installed).collect::<Vec<_>>() {
                let reloaded = (node.conductor).load_wasms_into_ribosome_for_installed_app(app);
                reloaded.await.during(ACTION)?;
            }
        }
        Ok(())
    }

    pub async fn is_undoable(&self, node: &Node) -> Result<bool> {
        node.conductor.check_running().during(ACTION)?;
        Ok(!self.saw_a_change("ScheduledFunction").await?
            && Installed::on(node).await? == self.installed)
    }

    async fn saw_a_change(&self, table: &'static str) -> Result<bool> {
        for journal in &self.dhts {
            if journal.saw_a_change(table).await? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
