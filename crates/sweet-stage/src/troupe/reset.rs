//! Returns running conductors to the state in which they were first leased.

use std::collections::BTreeSet;
use std::sync::Arc;

use futures::future::try_join_all;
use holochain_conductor_api::state::ConductorState;

use super::Troupe;
use super::gaps::Baseline;
use crate::conductor::{Journal, Node, SETTLE_LIMIT, dht_files};
use crate::error::{During, Result, StageError};
use crate::plan::Plan;
use crate::scratch;
use crate::switchboard::NetworkState;

/// Code is stored by its hash, so what a lease compiled may stay for the next to reuse.
const CODE_TABLES: [&str; 2] = ["Wasm", "CompiledWasm"];
const ACTION: &str = "reset the conductor";

pub(crate) struct Reset {
    /// One for each conductor.
    marks: Vec<Mark>,
    state: NetworkState,
}

struct Mark {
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
        let state = node.conductor.get_state_from_handle().await;
        Ok(Self {
            state: state.during("read the conductor's state")?,
            files: dht_files(&node.root)?,
        })
    }
}

impl Reset {
    /// Marks the present state of a troupe whose agents agree, and on which nothing is scheduled.
    pub async fn mark(troupe: &Troupe) -> Result<Self> {
        let nodes = troupe.nodes();
        let state = troupe.board.state.lock().clone();
        Ok(Self {
            marks: try_join_all(nodes.iter().map(|node| Mark::of(node))).await?,
            state,
        })
    }

    /// Puts `node`, which has started on the template, in the place of a spoiled conductor.
    pub async fn replace(
        &mut self,
        troupe: &Troupe,
        conductor: usize,
        node: Arc<Node>,
    ) -> Result<()> {
        self.marks[conductor] = Mark::of(&node).await?;
        troupe.board.plug_in(conductor, node);
        *troupe.baseline.lock() = Baseline::of(&troupe.board);
        Ok(())
    }

    /// Undoes all that happened since the mark. A conductor on which that cannot be done is left
    /// spoiled and stopped. Gives false if all are; only after true may the troupe be used again.
    pub async fn apply(&self, troupe: &Troupe) -> Result<bool> {
        // Before, so as not to wait for a schedule; and after, for what the last callback did.
        let sound = self.sound_nodes(troupe).await?;
        if sound.is_empty() {
            return Ok(false);
        }
        if !troupe.settles(&sound).await? {
            let reason = format!("a callback still ran {SETTLE_LIMIT:?} after its lease");
            return Err(StageError::conductor(ACTION, reason));
        }
        if self.sound_nodes(troupe).await?.is_empty() {
            return Ok(false);
        }
        let nodes = troupe.nodes();
        let each = nodes.iter().zip(&self.marks).enumerate();
        try_join_all(each.map(|(conductor, (node, mark))| async move {
            if !node.is_spoiled() {
                return mark.undo(node, &troupe.plan, conductor).await;
            }
            node.stop().await;
            scratch::remove(&node.root);
            Ok(())
        }))
        .await?;
        troupe.board.clear(self.state.clone());
        troupe.added.lock().clear();
        *troupe.baseline.lock() = Baseline::of(&troupe.board);
        Ok(true)
    }

    /// The conductors that can be reset. The others are marked as spoiled.
    async fn sound_nodes(&self, troupe: &Troupe) -> Result<Vec<Arc<Node>>> {
        let mut nodes = troupe.nodes();
        let each = nodes.iter().zip(&self.marks);
        try_join_all(each.map(|(node, mark)| async move {
            if !node.is_spoiled() && !mark.is_undoable(node).await? {
                node.spoil();
            }
            Ok::<_, StageError>(())
        }))
        .await?;
        nodes.retain(|node| !node.is_spoiled());
        Ok(nodes)
    }
}

impl Mark {
    async fn of(node: &Node) -> Result<Self> {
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

    async fn undo(&self, node: &Node, plan: &Plan, conductor: usize) -> Result<()> {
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
            let apps = plan.residents(conductor).map(|agent| &plan.agents[agent]);
            let is_installed = |app: &&String| self.installed.state.get_app(app).is_ok();
            for app in apps.filter(is_installed).collect::<Vec<_>>() {
                let reloaded = (node.conductor).load_wasms_into_ribosome_for_installed_app(app);
                reloaded.await.during(ACTION)?;
            }
        }
        Ok(())
    }

    async fn is_undoable(&self, node: &Node) -> Result<bool> {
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
