//! Moves ops between the conductors of a scripted network.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use futures::future::try_join_all;
use holochain::prelude::{ActionHash, DnaHash, Timestamp};
use tokio::sync::MutexGuard;

use super::ConductorGroup;
use super::gaps::Gap;
use crate::data::{Arrival, Delivery};
use crate::error::{During, Result, StageError};
use crate::internals::conductor::{Op, Unaccepted};
use crate::internals::process::runtime::run;
use crate::internals::routing::receiver::{ACTION, Address, open, receive};
use crate::plan::Topology;

/// The raw hashes of the actions on which a delivery will report.
type ActionsToReport = BTreeMap<Address, BTreeSet<Vec<u8>>>;

impl ConductorGroup {
    /// Gives each agent all that any in its reach holds, whoever wrote it.
    pub async fn deliver_all(&self) -> Result<Delivery> {
        let _alone = self.get_ready().await?;
        let round = self.exchange(Timestamp::MAX).await?;
        self.report(round).await
    }

    /// As [`deliver_all`](Self::deliver_all), beside whatever runs, and with no report.
    pub(super) async fn gossip(&self) -> Result<()> {
        let _alone = self.delivering.lock().await;
        self.take_back_waiting_ops().await?;
        self.exchange(self.router.now()).await.map(drop)
    }

    /// It does not chase what is written after `end`, since that may never stop.
    async fn exchange(&self, end: Timestamp) -> Result<ActionsToReport> {
        let mut addresses = Vec::new();
        for dna in self.dnas() {
            // One with no arc is given nothing, but may judge the warrants that came with its reads.
            let members = self.members(&dna).into_iter();
            addresses.extend(members.map(|agent| (agent, dna.clone())));
        }
        let mut round = self.begin(addresses).await?;
        let (mut gaps, mut sent) = (self.absences(self.gaps().await?).await?, HashSet::new());
        loop {
            // What had been waiting may now be judged, and so be passed on in turn.
            self.carry(&mut round, gaps).await?;
            gaps = self.absences(self.gaps().await?).await?;
            for gap in &mut gaps {
                gap.ops.retain(|op| op.is_warrant || op.written_at <= end.0);
                gap.ops
                    .retain(|op| sent.insert((gap.lacking, op.hash.clone())));
            }
            if gaps.iter().all(|gap| gap.ops.is_empty()) {
                return Ok(round);
            }
        }
    }

    /// Gives `to` what `from` wrote: all of it, or `only` these actions.
    pub async fn deliver(
        &self,
        from: usize,
        to: usize,
        only: Option<Vec<ActionHash>>,
    ) -> Result<Delivery> {
        let _alone = self.get_ready().await?;
        let dnas = self.routes(from, to)?;
        if let Some(actions) = &only {
            self.check_authorship(from, to, &dnas, actions).await?;
        }
        let only = only.map(|all| all.iter().map(|it| it.get_raw_36().to_vec()).collect());
        let is_chosen = |op: &&Op| {
            let is_in = |only: &HashSet<Vec<u8>>| only.contains(&op.action);
            op.author == self.ids.keys[from].get_raw_36() && only.as_ref().is_none_or(is_in)
        };
        let mut gaps = Vec::new();
        for dna in &dnas {
            let held = self.holdings(dna, &[from, to]).await?;
            let lacked = || held[0].difference(&held[1]);
            // A warrant's receiver asks its sender for the action that it accuses.
            let warrants = lacked().filter(|op| op.is_warrant && is_chosen(op));
            let accused: HashSet<_> = warrants.map(|op| &op.action).collect();
            let is_evidence = |op: &Op| !op.is_warrant && accused.contains(&op.action);
            let ops = lacked().filter(|op| is_chosen(op) || is_evidence(op));
            let ops: Vec<_> = ops.cloned().collect();
            if !ops.is_empty() && !self.router.connects(from, to, dna).await? {
                let obstacle = "one has blocked the other, for a write that it refused";
                return Err(self.undeliverable(from, to, obstacle));
            }
            gaps.push(Gap {
                dna: dna.clone(),
                lacking: to,
                holder: from,
                ops,
            });
        }
        let addresses = dnas.into_iter().map(|dna| (to, dna)).collect();
        let mut round = self.begin(addresses).await?;
        self.carry(&mut round, self.absences(gaps).await?).await?;
        self.report(round).await
    }

    /// Gives all in its reach what `from` wrote, whether or not they have blocked it.
    pub async fn deliver_past_blocks(&self, from: usize) -> Result<Delivery> {
        let _alone = self.get_ready().await?;
        let (mut gaps, key) = (Vec::new(), self.ids.keys[from].get_raw_36());
        for to in 0..self.plan.agents.len() {
            for dna in self.routes(from, to).unwrap_or_default() {
                let held = self.holdings(&dna, &[from, to]).await?;
                let lacked = held[0].difference(&held[1]);
                let ops = lacked.filter(|op| op.author == key && !op.is_warrant);
                gaps.push(Gap {
                    ops: ops.cloned().collect(),
                    dna,
                    lacking: to,
                    holder: from,
                });
            }
        }
        let addresses = gaps.iter().map(|it| (it.lacking, it.dna.clone()));
        let mut round = self.begin(addresses.collect()).await?;
        self.carry(&mut round, self.absences(gaps).await?).await?;
        self.report(round).await
    }

    /// No other delivery begins until the result is dropped.
    async fn get_ready(&self) -> Result<MutexGuard<'_, ()>> {
        self.require_scripted("delivers")?;
        let alone = self.delivering.lock().await;
        self.settle().await?;
        self.take_back_waiting_ops().await.map(|()| alone)
    }

    /// Those that were set aside for a restart.
    async fn take_back_waiting_ops(&self) -> Result<()> {
        for node in self.nodes().iter().filter(|node| node.is_unresettable()) {
            for dna in node.dnas() {
                node.database(&dna).take_back_waiting_ops().await?;
            }
        }
        Ok(())
    }

    pub fn require_scripted(&self, verb: &str) -> Result<()> {
        match self.plan.topology {
            Topology::Scripted => Ok(()),
            Topology::Shared | Topology::Live => Err(StageError::Invalid(format!(
                "only a test on a scripted network {verb}; use Stage::scripted"
            ))),
        }
    }

    /// The DNAs that `from` and `to` share, or why nothing can be delivered.
    fn routes(&self, from: usize, to: usize) -> Result<Vec<DnaHash>> {
        self.check_joined(from)?;
        self.check_joined(to)?;
        let obstacle = if from == to {
            "it holds its own writes"
        } else if !self.plan.has_arc(to) {
            "an agent with no arc stores nothing, and asks for what it needs"
        } else if !self.router.reach.lock().joins(from, to) {
            "a partition lies between them, or one is offline"
        } else {
            let mut dnas = self.node(from).dnas();
            dnas.retain(|dna| self.router.is_in(to, dna));
            return Ok(dnas);
        };
        Err(self.undeliverable(from, to, obstacle))
    }

    fn undeliverable(&self, from: usize, to: usize, obstacle: &str) -> StageError {
        let (sender, receiver) = (&self.plan.agents[from], &self.plan.agents[to]);
        StageError::Invalid(format!("{sender} cannot deliver to {receiver}: {obstacle}"))
    }

    async fn check_authorship(
        &self,
        from: usize,
        to: usize,
        dnas: &[DnaHash],
        actions: &[ActionHash],
    ) -> Result<()> {
        let (sender, receiver) = (&self.plan.agents[from], &self.plan.agents[to]);
        if actions.is_empty() {
            let reason = format!("no action of {sender} is named; did its call write nothing?");
            return Err(StageError::Invalid(reason));
        }
        'actions: for hash in actions {
            for dna in dnas {
                let found = self.node(from).action(dna, hash, ACTION).await?;
                if found.is_some_and(|it| *it.author() == self.ids.keys[from]) {
                    continue 'actions;
                }
            }
            return Err(StageError::Invalid(format!(
                "{sender} wrote no action {hash} in a DNA that it shares with {receiver}"
            )));
        }
        Ok(())
    }

    async fn begin(&self, addresses: Vec<Address>) -> Result<ActionsToReport> {
        let mut reported = BTreeMap::new();
        for (agent, dna) in addresses {
            let waiting = self.node(agent).database(&dna).waiting_ops().await?;
            let actions = waiting.into_iter().map(|(_, action)| action);
            reported.insert((agent, dna), actions.collect());
        }
        Ok(reported)
    }

    /// Receivers work side by side. One that gets nothing still takes up what waits.
    async fn carry(&self, round: &mut ActionsToReport, gaps: Vec<Gap>) -> Result<()> {
        let mut loads: HashMap<Address, Vec<(usize, Op)>> = HashMap::new();
        for gap in gaps {
            let ops = gap.ops.into_iter().map(|op| (gap.holder, op));
            loads.entry((gap.lacking, gap.dna)).or_default().extend(ops);
        }
        // One with no arc asks the others, so it waits until they are done.
        let (mut addresses, mut owed) = (Vec::new(), Vec::new());
        for has_arc in [true, false] {
            let mut receivers = Vec::new();
            for (address, reported) in round
                .iter_mut()
                .filter(|it| self.plan.has_arc(it.0.0) == has_arc)
            {
                let load = loads.remove(address).unwrap_or_default();
                let actions = load.iter().filter(|(_, op)| !op.is_warrant);
                reported.extend(actions.map(|(_, op)| op.action.clone()));
                let database = self.node(address.0).database(&address.1);
                let cell = self.router.cell(address.0, &address.1);
                let validates = has_arc || self.router.state.lock().warned.contains(&cell);
                if !reported.is_empty()
                    || !load.is_empty()
                    || (validates && !database.waiting_warrants().await?.is_empty())
                {
                    addresses.push(address.clone());
                    receivers.push(run(receive(self.router.clone(), address.clone(), load)));
                }
            }
            owed.extend(try_join_all(receivers).await?);
        }
        // So that all which has arrived is older than the next baseline.
        self.router.move_clock(i64::from(!addresses.is_empty()));
        // Only now is it settled who has blocked whom.
        let each = addresses.iter().zip(&owed);
        let receipts = each.map(async |((agent, dna), owed)| {
            let runner = open(&self.router, *agent, dna).await?;
            runner.send_receipts(owed).await
        });
        try_join_all(Vec::from_iter(receipts)).await.map(drop)
    }

    async fn report(&self, round: ActionsToReport) -> Result<Delivery> {
        // One op of an action may have been refused in an earlier delivery, while another waited.
        let (mut arrivals, since) = (Vec::new(), self.baseline.lock().moment);
        let reported = round.into_iter();
        for ((agent, dna), actions) in reported.filter(|(_, actions)| !actions.is_empty()) {
            let (node, runner) = (self.node(agent), open(&self.router, agent, &dna).await?);
            let mut unaccepted: HashMap<ActionHash, Vec<Unaccepted>> = HashMap::new();
            for op in node.database(&dna).unaccepted_since(since).await? {
                unaccepted.entry(op.action.clone()).or_default().push(op);
            }
            for action_hash in actions.into_iter().map(ActionHash::from_raw_36) {
                let action = node.action(&dna, &action_hash, ACTION).await?;
                let action = action.ok_or("an action did not arrive").during(ACTION)?;
                let ops = unaccepted.remove(&action_hash).unwrap_or_default();
                let author = self.router.agent_with(action.author());
                if action.is_genesis()
                    || author.is_some_and(|it| !self.node(it).settings.self_validation)
                {
                    runner.rerun_if_probed(&action_hash, &action).await?;
                }
                let arrival = Arrival {
                    agent: self.plan.agents[agent].clone(),
                    author: self.plan.name_of(action.author(), &self.ids.keys),
                    verdict: runner.validation_of(&action, &ops).await?,
                    action_hash,
                    action,
                };
                arrivals.push((agent, arrival));
            }
        }
        arrivals.sort_by_key(|(agent, it)| (*agent, it.action.timestamp(), it.action.action_seq()));
        let arrivals = arrivals.into_iter().map(|(_, it)| it).collect();
        Ok(Delivery { arrivals })
    }
}
