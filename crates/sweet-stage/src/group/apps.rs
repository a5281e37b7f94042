//! Each agent's app: its install, its cells and its extra coordinators.

use std::collections::BTreeMap;
use std::sync::Arc;

use futures::future::try_join_all;
use holochain::prelude::CellId;

use super::{AgentIds, ConductorGroup};
use crate::data::CallError;
use crate::error::{Result, StageError};
use crate::happ::Coordinator;
use crate::internals::compiled::{compiled, supply};
use crate::internals::conductor::{add_coordinator, install};
use crate::internals::ribosome::has_known_imports;
use crate::internals::routing::CellRunner;
use crate::plan::{Plan, Topology};

impl ConductorGroup {
    /// The agents that are not late.
    pub(super) fn founders(&self) -> Vec<usize> {
        let agents = 0..self.plan.agents.len();
        agents
            .filter(|it| !self.plan.late.contains(&self.plan.agents[*it]))
            .collect()
    }

    pub(super) async fn install_all(&mut self) -> Result<()> {
        let (plan, founders) = (self.plan.clone(), self.founders());
        plan.progress.tell(&format!(
            "installing the hApp for {}",
            plan.agents.join(", ")
        ));
        // Conductors work side by side, and each for one agent after another.
        let on_one = async |conductor| {
            let mut roles = Vec::new();
            for agent in plan.agents_on(conductor).filter(|it| founders.contains(it)) {
                roles = self.install(agent, &plan).await?;
            }
            Ok::<_, StageError>(roles)
        };
        let installed = try_join_all((0..plan.conductor_count()).map(on_one)).await?;
        let roles = installed.into_iter().find(|it| !it.is_empty());
        self.identify(&roles.unwrap_or_default());
        for agent in &founders {
            for coordinator in &plan.coordinators {
                self.install_coordinator(*agent, coordinator).await?;
            }
        }
        Ok(())
    }

    /// Learns every agent's cells from those of one.
    pub(super) fn identify(&mut self, roles: &[(String, CellId)]) {
        let cell = |agent, (role, cell): &(String, CellId)| {
            (role.clone(), self.router.cell(agent, cell.dna_hash()))
        };
        let cells = |agent| roles.iter().map(|role| cell(agent, role)).collect();
        self.ids = Arc::new(AgentIds {
            keys: self.router.keys.clone(),
            cells: (0..self.plan.agents.len()).map(cells).collect(),
        });
    }

    pub(super) async fn initialise_all(&self) -> Result<()> {
        for agent in (0..self.plan.agents.len()).filter(|_| self.plan.apart) {
            self.router.reach.lock().set_online(agent, false);
        }
        self.introduce().await?;
        for agent in self
            .founders()
            .into_iter()
            .filter(|_| !self.plan.defers_init)
        {
            // An `init` often looks for what the agents before it have written.
            if self.plan.topology == Topology::Scripted {
                self.deliver_all().await?;
            }
            self.initialise(agent).await?;
        }
        Ok(())
    }

    /// Installs and initialises the hApp for an agent who is late. `proofs` are by role.
    pub async fn join(&self, agent: usize, proofs: &BTreeMap<String, Vec<u8>>) -> Result<()> {
        let turn = self.router.turns[agent].lock().await;
        if self.has_joined(agent) {
            let name = &self.plan.agents[agent];
            return Err(StageError::Invalid(format!(
                "{name} has joined already; only an agent named in Stage::joins_late joins, once"
            )));
        }
        let mut plan = Plan::clone(&self.plan);
        for (role, proof) in proofs.clone() {
            plan.happ.zomes(&role)?;
            plan.membrane_proofs
                .insert((self.plan.agents[agent].clone(), role), proof);
        }
        self.node(agent).mark_unresettable();
        self.rerun_self_checks(agent, &plan).await?;
        self.install(agent, &plan).await?;
        if plan.has_placeholders && self.node(agent).is_exposed() {
            self.give_holochain_the_code(agent).await?;
        }
        drop(turn);
        let added = self.added.lock().clone();
        for coordinator in self.plan.coordinators.iter().chain(&added) {
            self.install_coordinator(agent, coordinator).await?;
        }
        self.introduce().await?;
        match self.plan.defers_init {
            true => Ok(()),
            false => self.initialise(agent).await,
        }
    }

    pub fn has_joined(&self, agent: usize) -> bool {
        let is_late = self.plan.late.contains(&self.plan.agents[agent]);
        !is_late || self.node(agent).runs_a_cell_of(&self.router.keys[agent])
    }

    pub fn check_joined(&self, agent: usize) -> Result<()> {
        match self.has_joined(agent) {
            true => Ok(()),
            false => Err(StageError::Invalid(format!(
                "{} has not joined yet; see Agent::join",
                self.plan.agents[agent]
            ))),
        }
    }

    /// The agent's cells by role, and then its clones by id.
    pub async fn cells(&self, agent: usize) -> Result<Vec<(String, CellId)>> {
        let clones = self.node(agent).clones(&self.plan.agents[agent]).await?;
        Ok([self.ids.cells[agent].clone(), clones].concat())
    }

    /// The cell of a role, or of a clone by its id.
    pub async fn cell(&self, agent: usize, role: &str) -> Result<CellId> {
        if let Some(cell) = self.ids.cell(agent, role) {
            return Ok(cell.clone());
        }
        let cells = self.cells(agent).await?;
        match cells.iter().find(|(name, _)| name == role) {
            Some((_, cell)) => Ok(cell.clone()),
            None => {
                let known = cells.iter().map(|(name, _)| name.as_str());
                Err(StageError::unknown("provisioned role", role, known))
            }
        }
    }

    /// `coordinator` has been through [`Happ::resolve_coordinator`](crate::Happ::resolve_coordinator).
    pub async fn add_coordinator(&self, coordinator: Coordinator) -> Result<()> {
        for agent in (0..self.plan.agents.len()).filter(|it| self.has_joined(*it)) {
            self.install_coordinator(agent, &coordinator).await?;
        }
        self.added.lock().push(coordinator);
        Ok(())
    }

    async fn install_coordinator(&self, agent: usize, coordinator: &Coordinator) -> Result<()> {
        let _turn = self.router.turns[agent].lock().await;
        let role = coordinator.role.as_deref().unwrap_or_default();
        let (node, cell) = (self.node(agent), self.cell(agent, role).await?);
        let adding = async {
            let code = compiled(&self.plan, &coordinator.code).await?;
            if self.plan.topology != Topology::Scripted || node.is_exposed() {
                supply(&node, &[code]).await?;
            }
            if self.plan.has_placeholders && !has_known_imports(&coordinator.code.wasm) {
                self.give_holochain_the_code(agent).await?;
            }
            add_coordinator(&node, &self.plan.agents[agent], &cell, coordinator).await?;
            self.compile(agent, &cell, &coordinator.code.name).await
        };
        adding.await.inspect_err(|_| node.mark_unresettable())
    }

    /// `plan` is the group's, perhaps with other membrane proofs.
    async fn install(&self, agent: usize, plan: &Plan) -> Result<Vec<(String, CellId)>> {
        let (node, key) = (self.node(agent), self.router.keys[agent].clone());
        let cells = node
            .host_start(install(&node, plan, &plan.agents[agent], key))
            .await??;
        for (_, cell) in cells.iter().filter(|_| plan.defers_init && !plan.is_stock) {
            node.database(cell.dna_hash()).guard_schedule().await?;
        }
        self.compile_all(agent, &cells).await?;
        Ok(cells)
    }

    pub(super) async fn compile_all(&self, agent: usize, cells: &[(String, CellId)]) -> Result<()> {
        for (role, cell) in cells {
            for zome in self.plan.happ.zomes(role)? {
                self.compile(agent, cell, &zome.name).await?;
            }
        }
        Ok(())
    }

    pub(super) async fn compile(&self, agent: usize, cell: &CellId, zome: &str) -> Result<()> {
        let (scope, _) = self.router.new_scope();
        let compiling = async {
            CellRunner::open(&scope, agent, cell)
                .await?
                .compile(zome)
                .await
        };
        match CallError::from_response(compiling.await) {
            Ok(_) | Err(CallError::UnknownFunction { .. }) => Ok(()),
            Err(error) => Err(StageError::Call(CallError::Other {
                message: format!("zome {zome:?} does not compile: {error}"),
            })),
        }
    }

    async fn initialise(&self, agent: usize) -> Result<()> {
        let action = format!("initialise the hApp for {}", self.plan.agents[agent]);
        for (_, cell) in &self.ids.cells[agent] {
            let (scope, follow_up) = self.router.new_scope();
            let init = async move {
                CellRunner::open(&scope, agent, cell)
                    .await?
                    .initialise()
                    .await
            };
            init.await.map_err(|error| {
                let error = CallError::from(error).explained(&self.plan.happ);
                StageError::conductor(&action, error)
            })?;
            self.wait_for_follow_up(follow_up).await?;
            self.router.tick();
        }
        Ok(())
    }
}
