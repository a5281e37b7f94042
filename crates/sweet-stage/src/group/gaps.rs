//! Who lacks which ops that another in reach holds.

use std::collections::{BTreeSet, HashSet};

use futures::future::try_join_all;
use holochain::prelude::{DnaHash, Timestamp};

use super::ConductorGroup;
use crate::error::Result;
use crate::internals::conductor::Op;
use crate::plan::Topology;

/// Ops of one DNA that one agent lacks and another holds.
#[derive(Clone)]
pub(super) struct Gap {
    pub dna: DnaHash,
    pub lacking: usize,
    pub holder: usize,
    pub ops: Vec<Op>,
}

impl ConductorGroup {
    pub(super) fn dnas(&self) -> BTreeSet<DnaHash> {
        self.nodes().iter().flat_map(|node| node.dnas()).collect()
    }

    /// The agents whose conductors run `dna`.
    pub(super) fn members(&self, dna: &DnaHash) -> Vec<usize> {
        let agents = 0..self.plan.agents.len();
        agents.filter(|it| self.router.is_in(*it, dna)).collect()
    }

    /// The ops of `dna` that each of `agents` has judged, but for those that all of them hold.
    pub(super) async fn holdings(
        &self,
        dna: &DnaHash,
        agents: &[usize],
    ) -> Result<Vec<HashSet<Op>>> {
        let since = {
            let baseline = self.baseline.lock();
            let was_there = |agent: &usize| baseline.cells.contains(&self.router.cell(*agent, dna));
            match agents.iter().all(was_there) {
                true => baseline.moment,
                false => Timestamp::MIN,
            }
        };
        let held = async |agent: &usize| {
            let database = self.node(*agent).database(dna);
            let ops = database.shared_ops_since(since).await;
            ops.map(HashSet::from_iter)
        };
        try_join_all(agents.iter().map(held)).await
    }

    /// No op is in two gaps of one agent. It comes from its author, if that is in reach.
    pub(super) async fn gaps(&self) -> Result<Vec<Gap>> {
        let mut gaps = Vec::new();
        for dna in self.dnas().iter().filter(|_| self.plan.is_network()) {
            let members = self.members(dna);
            let holdings = self.holdings(dna, &members).await?;
            let each = || members.iter().copied().zip(&holdings);
            for (lacking, held) in each().filter(|(agent, _)| self.plan.has_arc(*agent)) {
                let mut offers = Vec::new();
                for (holder, ops) in each() {
                    if !ops.is_subset(held) && self.supplies(holder, lacking, dna).await? {
                        offers.push((holder, ops));
                    }
                }
                let offered_by = |key: &[u8]| {
                    let mut holders = offers.iter().map(|(holder, _)| *holder);
                    holders.find(|holder| self.ids.keys[*holder].get_raw_36() == key)
                };
                let mut taken = HashSet::new();
                for (holder, ops) in &offers {
                    let is_nearest =
                        |op: &&Op| offered_by(&op.author).is_none_or(|it| it == *holder);
                    let ops = ops.difference(held).filter(is_nearest);
                    gaps.push(Gap {
                        dna: dna.clone(),
                        lacking,
                        holder: *holder,
                        ops: ops.filter(|op| taken.insert(*op)).cloned().collect(),
                    });
                }
            }
        }
        gaps.retain(|gap| !gap.ops.is_empty());
        Ok(gaps)
    }

    /// Narrows `gaps` to the ops that have not even arrived.
    pub(super) async fn absences(&self, mut gaps: Vec<Gap>) -> Result<Vec<Gap>> {
        for of_one in gaps.chunk_by_mut(|a, b| (a.lacking, &a.dna) == (b.lacking, &b.dna)) {
            let database = self.node(of_one[0].lacking).database(&of_one[0].dna);
            let waiting = database.waiting_ops().await?.into_iter();
            let mut waiting: HashSet<_> = waiting.map(|(op, _)| op).collect();
            waiting.extend(database.waiting_warrants().await?);
            for gap in of_one {
                gap.ops.retain(|op| !waiting.contains(&op.hash));
            }
        }
        gaps.retain(|gap| !gap.ops.is_empty());
        Ok(gaps)
    }

    async fn supplies(&self, holder: usize, lacking: usize, dna: &DnaHash) -> Result<bool> {
        let is_online = |agent| self.node(agent).settings.rendezvous.is_some();
        match self.plan.topology {
            Topology::Live if !is_online(holder) || !is_online(lacking) => Ok(false),
            Topology::Live | Topology::Scripted | Topology::Shared => {
                self.router.connects(holder, lacking, dna).await
            }
        }
    }
}
