//! The running conductors behind one lease, and the agents on them.

mod agreement;
mod apps;
mod baseline;
mod delivery;
mod gaps;
mod ids;
mod network;
mod open;
mod rendezvous;
mod reset;
mod scripted;
mod settle;
mod upgrade;

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use baseline::Baseline;
use futures::future::{join_all, try_join_all};
use holochain::prelude::{CellId, Timestamp};
pub(crate) use ids::{AgentIds, Head};
use parking_lot::Mutex;
use rendezvous::Rendezvous;
pub(crate) use scripted::conductor_with_the_happ;

use crate::error::Result;
use crate::happ::Coordinator;
use crate::internals::cache::files;
use crate::internals::compiled::{all_compiled, supply};
use crate::internals::conductor::{Database, Node, Settings};
use crate::internals::process::exit::Running;
use crate::internals::process::runtime::run;
use crate::internals::process::scratch;
use crate::internals::routing::{NetworkState, Router};
use crate::plan::{Plan, Topology};

pub(crate) struct ConductorGroup {
    pub plan: Arc<Plan>,
    pub ids: Arc<AgentIds>,
    pub router: Arc<Router>,
    rendezvous: Option<Arc<Rendezvous>>,
    /// Held while conductors stop and start; true once they have stopped for good.
    is_shut_down: tokio::sync::Mutex<bool>,
    baseline: Mutex<Baseline>,
    /// The cells whose agents a live network has introduced to each other.
    introduced: Mutex<HashSet<CellId>>,
    /// The coordinators that the lease has added, for an agent who joins later.
    added: Mutex<Vec<Coordinator>>,
    /// Held through a delivery.
    pub delivering: tokio::sync::Mutex<()>,
}

/// The data folder of one conductor, in a template's folder.
pub(crate) fn conductor_folder(parent: &Path, conductor: usize) -> PathBuf {
    parent.join(conductor.to_string())
}

impl ConductorGroup {
    /// Starts empty conductors, then installs and initialises the hApp for all who are not late. A
    /// scripted network [begins](Self::from_genesis) on conductors that have the hApp already.
    pub async fn create(plan: Arc<Plan>) -> Result<Self> {
        let rendezvous = rendezvous(&plan, !plan.apart).await;
        let starts = (0..plan.conductor_count()).map(|conductor| {
            let settings = settings(&plan, conductor, &rendezvous, &BTreeSet::new());
            let names = plan.agents_on(conductor).map(|it| &*plan.agents[it]);
            let names: Vec<_> = names.collect();
            async move { Node::create(settings, &names).await }
        });
        let compiling = plan.clone();
        let compiling = run(async move { all_compiled(&compiling, |_| true).await });
        let (nodes, zomes) = (try_join_all(starts).await?, compiling.await?);
        try_join_all(nodes.iter().map(|node| supply(node, &zomes))).await?;
        let state = NetworkState::at_the_start(&plan);
        let mut group = Self::of(plan, Arc::default(), state, nodes, rendezvous)?;
        group.install_all().await?;
        group.initialise_all().await?;
        Ok(group)
    }

    /// Starts conductors on copies of those in `template`.
    pub async fn restore(
        plan: Arc<Plan>,
        ids: Arc<AgentIds>,
        state: NetworkState,
        template: &Path,
        unvalidated: &BTreeSet<String>,
    ) -> Result<Self> {
        let rendezvous = rendezvous(&plan, true).await;
        let starts = (0..plan.conductor_count()).map(|conductor| {
            let settings = settings(&plan, conductor, &rendezvous, unvalidated);
            start_on_a_copy(conductor_folder(template, conductor), settings)
        });
        let nodes = try_join_all(starts).await?;
        let group = Self::of(plan, ids, state, nodes, rendezvous)?;
        group.introduce().await?;
        Ok(group)
    }

    /// Of conductors that are running.
    pub fn of(
        plan: Arc<Plan>,
        ids: Arc<AgentIds>,
        state: NetworkState,
        nodes: Vec<Arc<Node>>,
        rendezvous: Option<Arc<Rendezvous>>,
    ) -> Result<Self> {
        Ok(Self::around(
            Router::new(plan, nodes, state)?,
            ids,
            rendezvous,
        ))
    }

    fn around(
        router: Arc<Router>,
        ids: Arc<AgentIds>,
        rendezvous: Option<Arc<Rendezvous>>,
    ) -> Self {
        Self {
            baseline: Mutex::new(Baseline::of(&router)),
            plan: router.plan.clone(),
            router,
            ids,
            rendezvous,
            is_shut_down: Default::default(),
            introduced: Mutex::default(),
            added: Mutex::default(),
            delivering: Default::default(),
        }
    }

    /// The conductor on which an agent lives.
    pub fn node(&self, agent: usize) -> Arc<Node> {
        self.router.node(agent)
    }

    pub fn nodes(&self) -> Vec<Arc<Node>> {
        self.router.nodes()
    }

    /// Readies an agent's conductor for calls that do not come through the router.
    pub async fn expose(&self, agent: usize) -> Result<Arc<Node>> {
        let node = self.node(agent);
        if self.plan.topology == Topology::Scripted && !node.is_exposed() {
            self.give_holochain_the_code(agent).await?;
            // From now on this conductor's ops are stamped by another clock.
            self.baseline.lock().moment = Timestamp::MIN;
        }
        node.expose();
        Ok(node)
    }

    /// The head of every chain, clones included, by agent.
    pub async fn heads(&self) -> Result<Vec<Head>> {
        let mut heads = Vec::new();
        for agent in (0..self.plan.agents.len()).filter(|it| self.has_joined(*it)) {
            for (_, cell) in self.cells(agent).await? {
                let head = self.node(agent).head(&cell).await?;
                heads.extend(head.map(|(action, length)| Head { action, length }));
            }
        }
        Ok(heads)
    }

    /// The DHT database of each DNA on each conductor.
    pub fn databases(&self) -> Vec<Database> {
        let nodes = self.nodes().into_iter();
        let each = nodes.flat_map(|node| node.dnas().into_iter().map(move |it| node.database(&it)));
        each.collect()
    }

    pub async fn has_scheduled_functions(&self) -> Result<bool> {
        for database in self.databases() {
            if database.has_scheduled_functions().await? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Lets the functions run that were held still for the template's copy.
    pub async fn resume_schedules(&self) -> Result<()> {
        for database in self.databases() {
            database.resume_schedule().await?;
        }
        Ok(())
    }

    /// Whether none of its conductors can be reset.
    pub fn is_unresettable(&self) -> bool {
        self.nodes().iter().all(|node| node.is_unresettable())
    }

    /// Stops every conductor for good, and removes their data.
    pub async fn shut_down(&self) {
        *self.is_shut_down.lock().await = true;
        join_all(self.nodes().iter().map(|node| node.discard())).await;
        if let Some(rendezvous) = &self.rendezvous {
            rendezvous.halt().await;
        }
    }
}

pub(crate) async fn start_on_a_copy(original: PathBuf, settings: Settings) -> Result<Arc<Node>> {
    let folder = scratch::folder()?;
    tokio::task::block_in_place(|| files::copy(&original, folder.path()))?;
    Node::start(Arc::new(folder), settings).await
}

/// Each live network has its own: two copies of one agent that met would be a chain fork.
async fn rendezvous(plan: &Plan, meets: bool) -> Option<Arc<Rendezvous>> {
    match plan.topology == Topology::Live && meets {
        true => Some(Rendezvous::start().await),
        false => None,
    }
}

fn address_of(rendezvous: &Option<Arc<Rendezvous>>) -> Option<String> {
    Some(rendezvous.as_ref()?.address().to_owned())
}

/// Agents that share a conductor share its settings, so the first stands for all.
pub(crate) fn settings(
    plan: &Plan,
    conductor: usize,
    rendezvous: &Option<Arc<Rendezvous>>,
    unvalidated: &BTreeSet<String>,
) -> Settings {
    Settings {
        rendezvous: address_of(rendezvous),
        self_validation: !unvalidated.contains(&plan.agents[conductor]),
        has_arc: plan.has_arc(conductor),
    }
}
