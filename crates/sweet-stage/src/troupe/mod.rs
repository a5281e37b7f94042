//! The running conductors behind one lease, and the agents on them.

mod agreement;
mod network;
mod reset;
mod roster;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use futures::future::{join_all, try_join_all};
use holochain::prelude::{CellId, Timestamp};
use holochain::sweettest::{DynSweetRendezvous, SweetLocalRendezvous};
use parking_lot::Mutex;
use tempfile::TempDir;

pub use agreement::{Disagreement, Missing};
pub(crate) use reset::Reset;
pub(crate) use roster::{Head, Roster};

use crate::call::{compile, initialise};
use crate::conductor::{Database, Node, Settings, add_coordinator, agent_key, install};
use crate::error::{Result, StageError};
use crate::plan::Plan;
use crate::scratch;
use crate::template::with_compiled;

pub(crate) struct Troupe {
    pub plan: Arc<Plan>,
    pub roster: Arc<Roster>,
    /// One for each agent, held through a call so that no other moves its chain heads.
    pub turns: Vec<tokio::sync::Mutex<()>>,
    nodes: Mutex<Vec<Arc<Node>>>,
    rendezvous: Option<DynSweetRendezvous>,
    /// Held while conductors stop and start; true once they have stopped for good.
    retired: tokio::sync::Mutex<bool>,
    /// Everything older came from the template, which all agents hold.
    began: Timestamp,
    spoiled: AtomicBool,
    folder: TempDir,
}

/// The data folder of one conductor, in a troupe's folder or a template's.
pub(crate) fn conductor_folder(parent: &Path, conductor: usize) -> PathBuf {
    parent.join(conductor.to_string())
}

impl Troupe {
    /// Starts empty conductors, then installs and initialises the hApp for every agent.
    pub async fn create(plan: Arc<Plan>) -> Result<Self> {
        let meets = plan.networked && !plan.apart;
        let mut troupe = Self::empty(plan.clone(), Arc::default(), scratch::folder()?, meets).await;
        let starts = (0..plan.conductor_count()).map(|conductor| {
            let (root, settings) = troupe.place(conductor, true);
            async move { Node::create(&root, settings).await }
        });
        troupe.nodes = Mutex::new(try_join_all(starts).await?);

        let mut zomes = Vec::new();
        for role in plan.happ.roles() {
            zomes.extend(plan.happ.zomes(role)?);
        }
        let mut roster = Roster::default();
        for (agent, name) in plan.agents.iter().enumerate() {
            let (node, key) = (troupe.node(agent), agent_key(name).await?);
            let installing = async {
                let cells = node
                    .host(install(&node, &plan, name, key.clone()))
                    .await??;
                for (role, cell) in &cells {
                    for zome in plan.happ.zomes(role)? {
                        compile(&node, cell, &zome.name).await?;
                    }
                }
                Ok(cells)
            };
            let cells = with_compiled(&plan.cache, &node, &zomes, installing).await?;
            roster.keys.push(key);
            roster.cells.push(cells);
        }
        troupe.roster = Arc::new(roster);
        for coordinator in &plan.coordinators {
            troupe.add_coordinator(coordinator).await?;
        }
        troupe.introduce().await?;
        for (agent, cell) in troupe.roster.all_cells() {
            let initialised = initialise(&troupe.node(agent), cell).await;
            let action = || format!("initialise the hApp for {}", plan.agents[agent]);
            let explained = initialised.map_err(|error| error.explained(&plan.happ));
            explained.map_err(|error| StageError::conductor(action(), error))?;
        }
        Ok(troupe)
    }

    /// Starts conductors on `folder`, a copy of a template.
    pub async fn restore(
        plan: Arc<Plan>,
        roster: Arc<Roster>,
        folder: TempDir,
        unvalidated: &BTreeSet<String>,
    ) -> Result<Self> {
        for name in &plan.agents {
            agent_key(name).await?;
        }
        let mut troupe = Self::empty(plan.clone(), roster, folder, plan.networked).await;
        let starts = (0..plan.conductor_count()).map(|conductor| {
            let validates = !unvalidated.contains(&plan.agents[conductor]);
            let (root, settings) = troupe.place(conductor, validates);
            async move { Node::start(&root, settings).await }
        });
        troupe.nodes = Mutex::new(try_join_all(starts).await?);
        troupe.introduce().await?;
        Ok(troupe)
    }

    async fn empty(plan: Arc<Plan>, roster: Arc<Roster>, folder: TempDir, meets: bool) -> Self {
        // Each network has its own: two copies of one agent that met would be a chain fork.
        let rendezvous = match meets {
            true => Some(SweetLocalRendezvous::new().await),
            false => None,
        };
        Self {
            turns: plan.agents.iter().map(|_| Default::default()).collect(),
            plan,
            roster,
            nodes: Mutex::default(),
            rendezvous,
            retired: Default::default(),
            began: Timestamp::now(),
            spoiled: AtomicBool::new(false),
            folder,
        }
    }

    fn place(&self, conductor: usize, self_validation: bool) -> (PathBuf, Settings) {
        let settings = Settings {
            rendezvous: self.rendezvous_address(),
            self_validation,
        };
        (conductor_folder(self.folder.path(), conductor), settings)
    }

    fn rendezvous_address(&self) -> Option<String> {
        Some(self.rendezvous.as_ref()?.bootstrap_addr().to_owned())
    }

    /// The conductor on which an agent lives.
    pub fn node(&self, agent: usize) -> Arc<Node> {
        self.nodes.lock()[self.plan.conductor_of(agent)].clone()
    }

    pub fn nodes(&self) -> Vec<Arc<Node>> {
        self.nodes.lock().clone()
    }

    pub fn cell(&self, agent: usize, role: &str) -> Result<&CellId> {
        self.roster.cell(agent, role)
    }

    /// The head of every chain, in the order of [`Roster::all_cells`].
    pub async fn heads(&self) -> Result<Vec<Head>> {
        let mut heads = Vec::new();
        for (agent, cell) in self.roster.all_cells() {
            let (action, length) = self.node(agent).head(cell).await?;
            heads.push(Head { action, length });
        }
        Ok(heads)
    }

    /// `coordinator` has been through [`Happ::place`](crate::Happ::place).
    pub async fn add_coordinator(&self, coordinator: &crate::Coordinator) -> Result<()> {
        let role = coordinator.role.as_deref().unwrap_or_default();
        for agent in 0..self.plan.agents.len() {
            let _turn = self.turns[agent].lock().await;
            let (node, cell) = (self.node(agent), self.cell(agent, role)?);
            let adding = async {
                add_coordinator(&node, &self.plan.agents[agent], cell, coordinator).await?;
                Ok(compile(&node, cell, &coordinator.code.name).await?)
            };
            let added = with_compiled(&self.plan.cache, &node, &[&coordinator.code], adding).await;
            added.inspect_err(|_| self.spoil())?;
        }
        Ok(())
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

    /// Notes a change that no reset undoes.
    pub fn spoil(&self) {
        self.spoiled.store(true, Ordering::Relaxed);
    }

    pub fn is_spoiled(&self) -> bool {
        self.spoiled.load(Ordering::Relaxed)
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Stops every conductor for good, and removes their data.
    pub async fn retire(&self) {
        *self.retired.lock().await = true;
        join_all(self.nodes().iter().map(|node| node.stop())).await;
        scratch::remove(self.folder());
    }
}
