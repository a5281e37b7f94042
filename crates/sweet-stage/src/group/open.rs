//! The conductors of an open network, which gains agents, and delivers while its zomes run.

use std::collections::HashSet;
use std::sync::atomic::Ordering;

use holochain::prelude::DnaHash;

use super::baseline::Baseline;
use super::gaps::Gap;
use super::{AgentIds, ConductorGroup};
use crate::data::Disagreement;
use crate::error::{Result, StageError};
use crate::internals::conductor::Op;
use crate::plan::Plan;

impl ConductorGroup {
    /// The group that has the one agent of `newcomer` too. This one must be at rest.
    pub fn joined_by(&self, newcomer: &Self) -> Result<Self> {
        let (mut plan, own) = (Plan::clone(&self.plan), &newcomer.plan);
        plan.agents.extend(own.agents.clone());
        plan.arcless.extend(own.arcless.clone());
        (plan.own_happs).insert(own.agents[0].clone(), own.happ.clone());
        let ids = AgentIds {
            keys: [&self.ids.keys[..], &newcomer.ids.keys].concat(),
            cells: [&self.ids.cells[..], &newcomer.ids.cells].concat(),
        };
        let router = self.router.with_newcomer(plan.into(), newcomer.node(0))?;
        let skips = |it: &Self| it.router.skips_receipts.load(Ordering::Relaxed);
        (router.skips_receipts).store(skips(self) && skips(newcomer), Ordering::Relaxed);
        Ok(Self::around(router, ids.into(), None))
    }

    /// Stops an agent's conductor. Its calls end with it.
    pub async fn stop_conductor(&self, agent: usize) -> Result<()> {
        let node = self.node(agent);
        node.mark_unresettable();
        let _no_delivery = self.delivering.lock().await;
        self.stop_to_start_again(&node).await
    }

    pub async fn start_conductor(&self, agent: usize) -> Result<()> {
        let _no_delivery = self.delivering.lock().await;
        let (is_shut_down, node) = (self.is_shut_down.lock().await, self.node(agent));
        match (*is_shut_down, node.is_stopping()) {
            (true, _) => Err(StageError::Revoked),
            (false, true) => self.start_again(agent, node.settings.clone()).await,
            (false, false) => Ok(()),
        }
    }

    /// Delivers all that can be. If all then hold the same, no later round compares it again.
    pub async fn deliver_in_passing(&self) -> Result<()> {
        let commits = self.router.commits.count();
        self.gossip().await?;
        // Only the commits of zome calls are counted, and such a conductor may make others.
        let is_counted = || self.nodes().iter().all(|it| !it.is_unresettable());
        for dna in self.dnas().iter().filter(|_| is_counted()) {
            let held = self.holdings(dna, &self.members(dna)).await?;
            if held.iter().any(|it| *it != held[0]) {
                return Ok(());
            }
        }
        let baseline = Baseline::now(&self.router);
        // A running call may have stamped an action before this moment, and commit it after.
        if is_counted() && self.router.is_at_rest() && commits == self.router.commits.count() {
            *self.baseline.lock() = baseline;
        }
        Ok(())
    }

    /// What each of `agents` lacks of all that any of them holds now, after a delivery if one is
    /// wanted. Later writes do not count, so it ends while they go on.
    pub async fn lacks(
        &self,
        dna: &DnaHash,
        agents: &[usize],
        delivers: bool,
    ) -> Result<Disagreement> {
        if let Some(absent) = agents.iter().find(|it| !self.router.is_in(**it, dna)) {
            let name = &self.plan.agents[*absent];
            let reason = format!("{name} runs no cell of the DNA {dna}");
            return Err(StageError::Invalid(reason));
        }
        let before = self.holdings(dna, agents).await?;
        let gaps_of = |held: &[HashSet<Op>]| {
            let mut gaps = Vec::new();
            for (lacking, held) in agents
                .iter()
                .zip(held)
                .filter(|it| self.plan.has_arc(*it.0))
            {
                gaps.extend(agents.iter().zip(&before).map(|(holder, offered)| Gap {
                    dna: dna.clone(),
                    lacking: *lacking,
                    holder: *holder,
                    ops: offered.difference(held).cloned().collect(),
                }));
            }
            gaps.retain(|it| !it.ops.is_empty());
            gaps
        };
        let mut gaps = gaps_of(&before);
        if delivers && !gaps.is_empty() {
            self.gossip().await?;
            gaps = gaps_of(&self.holdings(dna, agents).await?);
        }
        self.describe(gaps).await
    }
}
