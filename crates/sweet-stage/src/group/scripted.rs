//! The conductors of a scripted network. Each has one agent's app, and holds one template after another.

use std::collections::BTreeSet;
use std::sync::Arc;

use futures::future::try_join_all;
use holochain::prelude::{DnaDefHashed, DnaHash};

use super::{ConductorGroup, settings};
use crate::error::{During, Result};
use crate::internals::compiled::{all_compiled, compiled, supply};
use crate::internals::conductor::{
    Node, add_coordinator, cells_of, install, membrane_proof, replace_placeholders, run_genesis,
};
use crate::internals::keys::key_of;
use crate::internals::process::runtime::run;
use crate::internals::routing::NetworkState;
use crate::internals::routing::receiver::open;
use crate::plan::{Plan, Topology};

/// A new conductor for an agent. It has the hApp and its extra coordinators, unless the agent is late.
pub(crate) async fn conductor_with_the_happ(
    plan: &Arc<Plan>,
    agent: usize,
    unvalidated: &BTreeSet<String>,
) -> Result<Arc<Node>> {
    let (name, compiling) = (&plan.agents[agent], plan.clone());
    // Holochain's own ribosome only validates.
    let compiling = run(async move { all_compiled(&compiling, |it| it.is_integrity).await });
    let node = Node::create(settings(plan, agent, &None, unvalidated), &[name]).await?;
    supply(&node, &compiling.await?).await?;
    if plan.late.contains(name) {
        return Ok(node);
    }
    node.set_time(plan.start());
    for (role, cell) in node
        .host_start(install(&node, plan, name, key_of(name)?))
        .await??
    {
        node.database(cell.dna_hash()).guard_schedule().await?;
        for coordinator in &plan.coordinators {
            if coordinator.role.as_ref() == Some(&role) {
                add_coordinator(&node, name, &cell, coordinator).await?;
            }
        }
    }
    Ok(node)
}

impl ConductorGroup {
    /// Runs genesis and `init` on conductors that have the hApp, and whose cells hold nothing.
    pub async fn from_genesis(plan: Arc<Plan>, nodes: Vec<Arc<Node>>) -> Result<Self> {
        let state = NetworkState::at_the_start(&plan);
        let mut group = Self::of(plan.clone(), Arc::default(), state, nodes, None)?;
        let founders = group.founders();
        let geneses = founders
            .iter()
            .map(async |agent| run_genesis(&group.node(*agent), &plan, &plan.agents[*agent]).await);
        try_join_all(Vec::from_iter(geneses)).await?;
        let first = founders.first().copied().unwrap_or_default();
        let cells = cells_of(&group.node(first), &plan, &plan.agents[first]).await?;
        group.load_zomes().await?;
        group.compile_all(first, &cells).await?;
        group.identify(&cells);
        group.initialise_all().await?;
        Ok(group)
    }

    /// So that no test's first call waits for that.
    pub async fn load_zomes(&self) -> Result<()> {
        let agents =
            (0..self.plan.agents.len()).filter(|_| self.plan.topology == Topology::Scripted);
        let loading = agents.map(async |agent| {
            for dna in self.node(agent).dnas() {
                let runner = open(&self.router, agent, &dna).await?;
                runner.ribosome().await.during("load the zomes")?;
            }
            Ok(())
        });
        try_join_all(Vec::from_iter(loading)).await.map(drop)
    }

    /// Readies an agent's conductor to run the coordinators on Holochain's own ribosome.
    pub(super) async fn give_holochain_the_code(&self, agent: usize) -> Result<()> {
        let (node, added) = (self.node(agent), self.added.lock().clone());
        let mut zomes = all_compiled(&self.plan, |_| true).await?;
        for coordinator in self.plan.coordinators.iter().chain(&added) {
            zomes.push(compiled(&self.plan, &coordinator.code).await?);
        }
        supply(&node, &zomes).await?;
        match self.plan.has_placeholders {
            true => replace_placeholders(&node, &self.plan.happ).await,
            false => Ok(()),
        }
    }

    /// The definition of a DNA that any agent runs.
    pub fn definition_of(&self, dna: &DnaHash) -> Option<DnaDefHashed> {
        let mut agents = 0..self.plan.agents.len();
        agents.find_map(|it| {
            self.node(it)
                .conductor
                .get_dna_def(&self.router.cell(it, dna))
        })
    }

    /// Runs an agent's `genesis_self_check` again with the proofs of `plan`, to be watched.
    pub(super) async fn rerun_self_checks(&self, agent: usize, plan: &Plan) -> Result<()> {
        for (role, cell) in &self.ids.cells[agent] {
            if let Some(dna) = self.definition_of(cell.dna_hash()) {
                let proof = membrane_proof(plan, &plan.agents[agent], role);
                self.router.rerun_self_check(agent, dna, proof).await?;
            }
        }
        Ok(())
    }

    /// Runs again what checked the founders' genesis: their own checks, and a peer's `validate`.
    pub async fn rerun_genesis(&self) -> Result<()> {
        const GENESIS_ACTIONS: usize = 3;
        let founders = self.founders();
        for agent in founders.iter().copied() {
            self.rerun_self_checks(agent, &self.plan).await?;
            let peer = founders
                .iter()
                .find(|it| **it != agent && self.plan.has_arc(**it));
            let Some(peer) = peer else { continue };
            for (_, cell) in &self.ids.cells[agent] {
                let runner = open(&self.router, *peer, cell.dna_hash()).await?;
                for record in self
                    .node(agent)
                    .chain(cell)
                    .await?
                    .iter()
                    .take(GENESIS_ACTIONS)
                {
                    runner
                        .rerun_if_probed(record.action_address(), record.action())
                        .await?;
                }
            }
        }
        Ok(())
    }
}
