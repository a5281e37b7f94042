//! Traces, costs and probes, which our own ribosome gives on a scripted network.

use super::Cast;
use crate::data::{CallbackWrite, Cost, Trace};
use crate::error::Result;
use crate::internals::probes::ProbeSet;
use crate::internals::ribosome::ProbedZome;

impl Cast {
    /// From now on, keeps all that zomes do, for [`take_trace`](Self::take_trace), and what their
    /// callbacks write. The lines of their log go into the trace, and are no longer printed.
    pub fn start_tracing(&self) -> Result<()> {
        self.group().map(|it| it.router.recorder.start_tracing())
    }

    /// What zomes have done since this was last asked. Of peers' validation it has only what they
    /// did not accept.
    pub fn take_trace(&self) -> Result<Trace> {
        Ok(self.group()?.router.recorder.take_trace())
    }

    /// What zomes have used since this was last asked. It is nothing unless the network is scripted.
    pub fn take_cost(&self) -> Result<Cost> {
        Ok(std::mem::take(
            &mut self.group()?.router.recorder.cost.lock(),
        ))
    }

    /// What callbacks have written since this was last asked, while [tracing](Self::start_tracing).
    pub fn take_callback_writes(&self) -> Result<Vec<CallbackWrite>> {
        let commits = std::mem::take(&mut *self.group()?.router.callback_writes.lock());
        if commits.is_empty() {
            return Ok(Vec::new());
        }
        self.block_on(move |group| async move {
            let mut all = Vec::new();
            for (site, commit) in commits {
                let mut roles = group.ids.cells[commit.agent].clone();
                if roles.iter().all(|it| it.1 != commit.cell) {
                    roles = group.cells(commit.agent).await?;
                }
                // A clone may have been deleted since.
                let Some((role, cell)) = roles.into_iter().find(|it| it.1 == commit.cell) else {
                    continue;
                };
                for record in group
                    .node(commit.agent)
                    .records(&cell, &commit.actions)
                    .await?
                {
                    let (site, role) = (site.clone(), role.clone());
                    all.push(CallbackWrite { site, role, record });
                }
            }
            Ok(all)
        })
    }

    /// For the rest of the lease, runs these in the place of the zomes that they were made from.
    /// Peers still judge with the zomes themselves.
    pub fn probe(&self, zomes: &[ProbedZome]) -> Result<()> {
        let zomes = zomes.to_vec();
        self.block_on(move |group| async move {
            group.require_scripted("has probes")?;
            *group.router.probed.lock() = zomes;
            group.load_zomes().await
        })
    }

    /// The probes of this zome that have been set in this lease since this was last asked.
    pub fn take_probes(&self, zome: &ProbedZome) -> Result<ProbeSet> {
        Ok(self.group()?.router.recorder.take_probes(zome))
    }

    /// Runs again, with the probes, what checked each agent's genesis before the lease began.
    pub fn probe_genesis(&self) -> Result<()> {
        self.block_on(|group| async move { group.rerun_genesis().await })
    }
}
