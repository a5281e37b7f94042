//! What the calls of one lease share.

use std::collections::HashMap;
use std::sync::Arc;

use holochain::prelude::{AgentPubKey, BlockTargetId, CellId, DnaHash, Timestamp};
use parking_lot::Mutex;
use tokio::sync::watch;

use super::inbox::Inbox;
use super::reach::Reach;
use super::timetable::Timetable;
use crate::CallError;
use crate::conductor::Node;
use crate::error::{During, Result};
use crate::identity::key_of;
use crate::plan::Plan;

const FAILURES_KEPT: usize = 1000;

/// A `post_commit` or `recv_remote_signal` that failed. Holochain tells neither caller nor sender.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{agent}'s {zome}::{function} failed: {error}")]
#[non_exhaustive]
pub struct CallbackFailure {
    /// The name of the agent in whose cell it ran.
    pub agent: String,
    /// Its zome.
    pub zome: String,
    /// Its name.
    pub function: String,
    /// Why it failed.
    pub error: CallError,
}

/// Lists are in the order of the plan's agents.
pub(crate) struct Switchboard {
    pub plan: Arc<Plan>,
    pub keys: Vec<AgentPubKey>,
    /// Held through a call, so that no other moves the agent's chain heads.
    pub turns: Vec<tokio::sync::Mutex<()>>,
    pub inboxes: Vec<Arc<Inbox>>,
    pub reach: Mutex<Reach>,
    pub timetable: Mutex<Timetable>,
    pub failures: Mutex<Vec<CallbackFailure>>,
    /// True for a cell whose `init` is known to have run; locked while it runs.
    pub(super) inits: Mutex<HashMap<CellId, Arc<tokio::sync::Mutex<bool>>>>,
    nodes: Mutex<Vec<Arc<Node>>>,
    /// Has a receiver for each piece of work that has not ended.
    busy: watch::Sender<()>,
}

impl Switchboard {
    pub fn new(plan: Arc<Plan>, nodes: Vec<Arc<Node>>) -> Result<Arc<Self>> {
        let agents = || plan.agents.iter();
        let board = Arc::new(Self {
            keys: agents().map(|name| key_of(name)).collect::<Result<_>>()?,
            turns: agents().map(|_| Default::default()).collect(),
            inboxes: agents().map(|_| Inbox::new()).collect(),
            reach: Mutex::new(Reach::everyone(plan.agents.len())),
            timetable: Mutex::default(),
            failures: Mutex::default(),
            inits: Mutex::default(),
            nodes: Mutex::new(nodes.clone()),
            busy: watch::Sender::new(()),
            plan,
        });
        for (conductor, node) in nodes.into_iter().enumerate() {
            board.plug_in(conductor, node);
        }
        Ok(board)
    }

    /// Makes `node` the conductor of this number.
    pub fn plug_in(&self, conductor: usize, node: Arc<Node>) {
        for agent in self.plan.residents(conductor) {
            let app = self.plan.agents[agent].clone();
            self.inboxes[agent].listen(node.conductor.subscribe_to_app_signals(app));
        }
        self.nodes.lock()[conductor] = node;
    }

    /// The conductor on which an agent lives.
    pub fn node(&self, agent: usize) -> Arc<Node> {
        self.nodes.lock()[self.plan.conductor_of(agent)].clone()
    }

    pub fn nodes(&self) -> Vec<Arc<Node>> {
        self.nodes.lock().clone()
    }

    pub fn agent_with(&self, key: &AgentPubKey) -> Option<usize> {
        self.keys.iter().position(|known| known == key)
    }

    pub fn cell(&self, agent: usize, dna: &DnaHash) -> CellId {
        CellId::new(dna.clone(), self.keys[agent].clone())
    }

    pub fn is_in(&self, agent: usize, dna: &DnaHash) -> bool {
        let running = self.node(agent).conductor.running_cell_ids();
        running.contains(&self.cell(agent, dna))
    }

    pub async fn has_blocked(&self, agent: usize, other: usize, dna: &DnaHash) -> Result<bool> {
        let (node, target) = (self.node(agent), BlockTargetId::Cell(self.cell(other, dna)));
        let blocked = node.conductor.is_blocked(target, Timestamp::now()).await;
        blocked.during("read the blocks")
    }

    /// Whether messages pass between two agents' cells of one DNA.
    pub async fn connects(&self, one: usize, other: usize, dna: &DnaHash) -> Result<bool> {
        let is_near = self.reach.lock().joins(one, other);
        Ok(is_near
            && self.is_in(one, dna)
            && self.is_in(other, dna)
            && !self.has_blocked(one, other, dna).await?
            && !self.has_blocked(other, one, dna).await?)
    }

    /// Keeps [`at_rest`](Self::at_rest) waiting until the result is dropped.
    pub(super) fn occupy(&self) -> watch::Receiver<()> {
        self.busy.subscribe()
    }

    pub async fn at_rest(&self) {
        self.busy.closed().await;
    }

    pub(super) fn note(&self, failure: CallbackFailure) {
        let mut failures = self.failures.lock();
        if failures.len() < FAILURES_KEPT {
            failures.push(failure);
        }
    }

    /// Forgets a lease. Nothing of it may still run.
    pub fn clear(&self, timetable: Timetable) {
        self.inboxes.iter().for_each(|inbox| inbox.clear());
        *self.reach.lock() = Reach::everyone(self.keys.len());
        *self.timetable.lock() = timetable;
        self.failures.lock().clear();
        self.inits.lock().clear();
    }
}
