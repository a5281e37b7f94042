//! Waits until every online agent has judged everything that any of them holds.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use holochain::prelude::{Action, ActionHash};

use super::ConductorGroup;
use super::gaps::Gap;
use crate::data::{Arrival, Disagreement, Missing};
use crate::error::{During, Result, StageError};
use crate::plan::Topology;

const SHORTEST_PAUSE: Duration = Duration::from_millis(10);
/// How long nothing may arrive before an agent is made to fetch what it lacks. It doubles with
/// each fetch, because asking again for ops that are on their way only slows them.
const FIRST_PATIENCE: Duration = Duration::from_millis(300);
const LONGEST_PATIENCE: Duration = Duration::from_secs(10);
const WARRANT_PATIENCE: Duration = Duration::from_secs(3);

impl ConductorGroup {
    pub async fn wait_until_agreed(&self, limit: Duration) -> Result<()> {
        match self.plan.topology {
            Topology::Shared => Ok(()),
            Topology::Live => self.wait_for_gossip(limit).await,
            Topology::Scripted => self.agree().await,
        }
    }

    /// What still waits after a delivery of everything would wait for ever.
    async fn agree(&self) -> Result<()> {
        let delivery = self.deliver_all().await?;
        let lacked = |arrival: &Arrival| Missing {
            agent: arrival.agent.clone(),
            author: arrival.author.clone(),
            action_hash: arrival.action_hash.clone(),
            action: arrival.action.clone(),
        };
        match delivery.unjudged() {
            unjudged if unjudged.is_empty() => Ok(()),
            unjudged => Err(StageError::NoAgreement(Disagreement::over(
                unjudged.into_iter().map(lacked).collect(),
            ))),
        }
    }

    async fn wait_for_gossip(&self, limit: Duration) -> Result<()> {
        let started = Instant::now();
        if self.plan.is_stock {
            self.settle().await?;
        }
        self.introduce().await?;
        // One comparison always finishes, so that any limit gives an answer.
        let mut gaps = self.gaps().await?;
        let rest = || limit.saturating_sub(started.elapsed());
        if let Ok(result) = tokio::time::timeout(rest(), self.close(&mut gaps, rest)).await {
            result?;
            return self.wait_for_warrants(rest()).await;
        }
        Err(StageError::NoAgreement(self.describe(gaps).await?))
    }

    /// One that came with a read is in no gap. It may never be judged, so the wait is short.
    async fn wait_for_warrants(&self, limit: Duration) -> Result<()> {
        let started = Instant::now();
        for database in self.databases() {
            while !database.waiting_warrants().await?.is_empty()
                && started.elapsed() < limit.min(WARRANT_PATIENCE)
            {
                tokio::time::sleep(SHORTEST_PAUSE).await;
            }
        }
        Ok(())
    }

    /// Returns when there is no gap. Until then `gaps` are those of the last whole comparison.
    async fn close(&self, gaps: &mut Vec<Gap>, rest: impl Fn() -> Duration) -> Result<()> {
        let (mut last_change, mut last_absent) = (Instant::now(), 0);
        let (mut patience, mut pause) = (FIRST_PATIENCE, SHORTEST_PAUSE);
        while !gaps.is_empty() {
            let absences = self.absences(gaps.clone()).await?;
            let absent: usize = absences.iter().map(|gap| gap.ops.len()).sum();
            if absent != last_absent {
                (last_change, last_absent) = (Instant::now(), absent);
            } else if absent > 0 && last_change.elapsed() >= patience {
                for gap in &absences {
                    let (holder, key) = (self.node(gap.holder), &self.ids.keys[gap.holder]);
                    let info = holder.agent_info(&gap.dna, key).await?;
                    self.node(gap.lacking)
                        .fetch(&gap.dna, &gap.ops, &info)
                        .await?;
                }
                last_change = Instant::now();
                patience = (patience * 2).min(LONGEST_PATIENCE);
            }
            tokio::time::sleep(pause).await;
            let round = Instant::now();
            *gaps = self.gaps().await?;
            // In proportion, so that comparing a large DHT leaves the cores to validation, but with
            // time left for a last comparison.
            let round = round.elapsed();
            pause = (round * 4)
                .min(rest().saturating_sub(round * 2))
                .max(SHORTEST_PAUSE);
        }
        Ok(())
    }

    pub(super) async fn describe(&self, gaps: Vec<Gap>) -> Result<Disagreement> {
        const ACTION: &str = "read an action";
        let mut seen = HashSet::new();
        let mut actions: HashMap<ActionHash, Action> = HashMap::new();
        let mut missing = Vec::new();
        for gap in gaps {
            let holder = self.node(gap.holder);
            for op in gap.ops {
                let action_hash = ActionHash::from_raw_36(op.action);
                if !seen.insert((gap.lacking, action_hash.clone())) {
                    continue;
                }
                if !actions.contains_key(&action_hash) {
                    let action = holder.action(&gap.dna, &action_hash, ACTION).await?;
                    let action = action.ok_or("it has vanished").during(ACTION)?;
                    actions.insert(action_hash.clone(), action);
                }
                let action = actions[&action_hash].clone();
                missing.push(Missing {
                    agent: self.plan.agents[gap.lacking].clone(),
                    author: self.plan.name_of(action.author(), &self.ids.keys),
                    action_hash,
                    action,
                });
            }
        }
        Ok(Disagreement::over(missing))
    }
}
