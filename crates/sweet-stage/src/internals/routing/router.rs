//! What the calls of one lease share.

use std::collections::{BTreeSet, HashMap};
use std::mem::discriminant;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Weak};

use holochain::prelude::{AgentPubKey, BlockTargetId, CellId, DnaHash};
use parking_lot::Mutex;
use rand_chacha::ChaCha20Rng;
use tokio::sync::watch;

use super::commits::Commits;
use super::inbox::Inbox;
use super::races::LastWrites;
use super::reach::Reach;
use super::scope::Writes;
use super::state::NetworkState;
use crate::data::{CallError, CallbackFailure, Incident, IncidentKind, Site};
use crate::error::{During, Result};
use crate::internals::conductor::Node;
use crate::internals::keys::key_of;
use crate::internals::ribosome::{CallStack, NetworkHooks, ProbedZome, Recorder};
use crate::plan::Plan;

const FAILURES_KEPT: usize = 1000;
const INCIDENTS_KEPT: usize = 100;

/// Lists are in the order of the plan's agents.
pub(crate) struct Router {
    pub plan: Arc<Plan>,
    pub keys: Vec<AgentPubKey>,
    /// Held through a call, so that no other moves the agent's chain heads.
    pub turns: Vec<tokio::sync::Mutex<()>>,
    pub inboxes: Vec<Arc<Inbox>>,
    pub reach: Mutex<Reach>,
    pub state: Mutex<NetworkState>,
    pub failures: Mutex<Vec<CallbackFailure>>,
    pub incidents: Mutex<Vec<Incident>>,
    pub host_calls: Mutex<BTreeSet<&'static str>>,
    pub recorder: Recorder,
    pub probed: Mutex<Vec<ProbedZome>>,
    pub callback_writes: Mutex<Vec<(Site, Writes)>>,
    /// Receipts for deliveries are not sent.
    pub skips_receipts: AtomicBool,
    /// Whether a stock network has been found at rest since the last call.
    pub is_quiet: AtomicBool,
    pub commits: Arc<Commits>,
    pub(super) last_callback_writes: Mutex<LastWrites>,
    pub(super) stacks: Mutex<Vec<Weak<CallStack>>>,
    /// True for a cell whose `init` is known to have run; locked while it runs.
    pub(super) inits: Mutex<HashMap<CellId, Arc<tokio::sync::Mutex<bool>>>>,
    nodes: Mutex<Vec<Arc<Node>>>,
    /// Has a receiver for each piece of work that has not ended.
    busy: watch::Sender<()>,
}

impl Router {
    pub fn new(plan: Arc<Plan>, nodes: Vec<Arc<Node>>, state: NetworkState) -> Result<Arc<Self>> {
        let inboxes = plan
            .agents
            .iter()
            .map(|_| Inbox::new(!plan.is_open))
            .collect();
        Self::of(plan, nodes, state, inboxes, Arc::default())
    }

    /// Takes the place of this one, which is at rest. The last agent of `plan` is new, and offline.
    pub fn with_newcomer(&self, plan: Arc<Plan>, node: Arc<Node>) -> Result<Arc<Self>> {
        let inboxes = [&self.inboxes[..], &[Inbox::new(false)]].concat();
        let (nodes, state) = (
            [self.nodes(), vec![node]].concat(),
            self.state.lock().clone(),
        );
        let router = Self::of(plan, nodes, state, inboxes, self.commits.clone())?;
        *router.reach.lock() = self.reach.lock().with_newcomer();
        *router.incidents.lock() = std::mem::take(&mut self.incidents.lock());
        Ok(router)
    }

    fn of(
        plan: Arc<Plan>,
        nodes: Vec<Arc<Node>>,
        state: NetworkState,
        inboxes: Vec<Arc<Inbox>>,
        commits: Arc<Commits>,
    ) -> Result<Arc<Self>> {
        let agents = || plan.agents.iter();
        let router = Arc::new(Self {
            keys: agents().map(|name| key_of(name)).collect::<Result<_>>()?,
            turns: agents().map(|_| Default::default()).collect(),
            last_callback_writes: Mutex::default(),
            inboxes,
            commits,
            reach: Mutex::new(Reach::everyone(plan.agents.len())),
            state: Mutex::new(state),
            incidents: Mutex::default(),
            host_calls: Mutex::default(),
            recorder: Recorder::default(),
            probed: Mutex::default(),
            callback_writes: Mutex::default(),
            skips_receipts: AtomicBool::new(false),
            is_quiet: AtomicBool::new(false),
            stacks: Mutex::default(),
            failures: Mutex::default(),
            inits: Mutex::default(),
            nodes: Mutex::new(nodes.clone()),
            busy: watch::Sender::new(()),
            plan,
        });
        for (conductor, node) in nodes.into_iter().enumerate() {
            router.set_node(conductor, node);
        }
        Ok(router)
    }

    /// Makes `node` the conductor of this number.
    pub fn set_node(&self, conductor: usize, node: Arc<Node>) {
        for agent in self
            .plan
            .agents_on(conductor)
            .filter(|_| !self.plan.is_open)
        {
            let app = self.plan.agents[agent].clone();
            self.inboxes[agent].listen(node.conductor.subscribe_to_app_signals(app));
        }
        node.modules
            .make_room_for(self.plan.happ_of(conductor).digest());
        self.nodes.lock()[conductor] = node;
        self.move_clock(0);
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
        let blocked = node.conductor.is_blocked(target, node.now()).await;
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

    pub fn is_at_rest(&self) -> bool {
        self.busy.is_closed()
    }

    pub async fn at_rest(&self) {
        self.busy.closed().await;
    }

    /// The innermost function of each call that our own ribosome is running.
    pub fn running(&self) -> Vec<Site> {
        let stacks = self.stacks.lock();
        Vec::from_iter(stacks.iter().filter_map(|it| it.upgrade()?.innermost()))
    }

    pub fn site(&self, agent: usize, zome: impl ToString, function: impl ToString) -> Site {
        Site {
            agent: self.plan.agents[agent].clone(),
            zome: zome.to_string(),
            function: function.to_string(),
        }
    }

    pub fn note_failed_callback(&self, site: Site, error: CallError) {
        let mut failures = self.failures.lock();
        if failures.len() < FAILURES_KEPT {
            failures.push(CallbackFailure {
                agent: site.agent.clone(),
                zome: site.zome.clone(),
                function: site.function.clone(),
                error: error.clone(),
            });
        }
        self.note(site, IncidentKind::CallbackFailed(error));
    }

    /// Keeps what a callback wrote for the test to take, if that watches the zomes.
    pub fn note_callback_writes(&self, site: &Site, writes: &[Writes]) {
        if self.recorder.is_tracing() {
            let each = writes.iter().map(|it| (site.clone(), it.clone()));
            self.callback_writes.lock().extend(each);
        }
    }
}

impl NetworkHooks for Router {
    fn plan(&self) -> &Arc<Plan> {
        &self.plan
    }

    fn pass(&self, micros: i64) {
        self.move_clock(micros);
    }

    fn draw(&self) -> ChaCha20Rng {
        self.state.lock().draw()
    }

    /// Each kind has its own bound, so a flood of one hides no other.
    fn note(&self, site: Site, kind: IncidentKind) {
        let mut incidents = self.incidents.lock();
        let is_alike = |it: &&Incident| discriminant(&it.kind) == discriminant(&kind);
        if incidents.iter().filter(is_alike).count() < INCIDENTS_KEPT {
            incidents.push(Incident { site, kind });
        }
    }

    fn note_host_call(&self, import: &'static str) {
        self.host_calls.lock().insert(import);
    }

    fn recorder(&self) -> &Recorder {
        &self.recorder
    }

    fn probed(&self) -> Vec<ProbedZome> {
        self.probed.lock().clone()
    }
}
