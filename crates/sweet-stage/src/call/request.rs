//! Finds the cell for a call, makes the call in its agent's turn, and reads back what it wrote.

use std::sync::Arc;

use holochain::conductor::api::error::ConductorApiResult;
use holochain::prelude::{AgentPubKey, CapSecret, CellId, ZomeCallParams, ZomeCallResponse};
use tokio::task::block_in_place;
use zome_probe::Probe;

use super::outcome::Written;
use crate::data::{CallError, RaisedAt};
use crate::error::{Result, StageError};
use crate::group::ConductorGroup;
use crate::happ::exported_functions;
use crate::internals::call_errors::raised_at;
use crate::internals::routing::{CellRunner, Uncommitted, Writes};

/// A zome of one agent, and who calls it.
#[derive(Clone, Debug)]
pub(crate) struct Target {
    pub agent: usize,
    pub role: Option<String>,
    pub zome: String,
    /// If not the agent itself.
    pub caller: Option<(AgentPubKey, Option<CapSecret>)>,
}

pub(crate) struct Request {
    pub group: Arc<ConductorGroup>,
    pub target: Target,
    pub function: String,
    pub cell: CellId,
    pub raised_at: Option<RaisedAt>,
    /// No client made it: its time on the schedule has come.
    pub is_by_the_clock: bool,
    input: Vec<u8>,
    writes: Vec<Writes>,
}

pub(crate) type Answer = Result<Vec<u8>, CallError>;

impl Request {
    pub async fn new(group: Arc<ConductorGroup>, target: Target, function: String) -> Result<Self> {
        let cell = target.locate(&group).await?;
        Ok(Self::in_cell(group, target, function, cell))
    }

    pub fn in_cell(
        group: Arc<ConductorGroup>,
        target: Target,
        function: String,
        cell: CellId,
    ) -> Self {
        Self {
            group,
            target,
            function,
            cell,
            raised_at: None,
            is_by_the_clock: false,
            input: Vec::new(),
            writes: Vec::new(),
        }
    }

    pub async fn call(&mut self, payload: Vec<u8>) -> Result<Answer> {
        let (target, function) = (self.target.clone(), self.function.clone());
        self.input.clone_from(&payload);
        let calling = |runner: Arc<CellRunner>| async move {
            runner
                .call(target.params(&runner, &function, payload)?)
                .await
        };
        let response = self.step(calling).await?;
        Ok(self.answer(response).await)
    }

    /// The first half of [`call`](Self::call): all but the commit.
    pub async fn begin(&mut self, payload: Vec<u8>) -> Result<ConductorApiResult<Uncommitted>> {
        if self.group.plan.is_stock {
            let reason = "Holochain's own path has no pause between a call and its commit";
            return Err(StageError::Invalid(reason.to_owned()));
        }
        let (target, function) = (self.target.clone(), self.function.clone());
        self.input.clone_from(&payload);
        let calling = |runner: Arc<CellRunner>| async move {
            runner
                .begin(target.params(&runner, &function, payload)?)
                .await
        };
        self.step(calling).await
    }

    pub async fn finish(&mut self, begun: ConductorApiResult<Uncommitted>) -> Result<Answer> {
        let committing = |runner: Arc<CellRunner>| async move { runner.finish(begun?).await };
        let response = self.step(committing).await?;
        Ok(self.answer(response).await)
    }

    pub async fn written(&self) -> Result<Written> {
        let mut written = Written::default();
        for writes in &self.writes {
            let (agent, cell) = (writes.agent, &writes.cell);
            let records = self.group.node(agent).records(cell, &writes.actions).await;
            written.records.extend(records?);
            let mut role = None;
            if *cell != self.cell {
                let (name, cells) = (&self.group.plan.agents[agent], self.group.cells(agent));
                for (its_role, _) in cells.await?.into_iter().filter(|(_, it)| it == cell) {
                    written.elsewhere.push(format!("{name}'s {its_role:?}"));
                    role = Some(its_role);
                }
            }
            written.roles.resize(written.records.len(), role);
        }
        written.elsewhere.dedup();
        Ok(written)
    }

    async fn step<T, F: Future<Output = ConductorApiResult<T>>>(
        &mut self,
        work: impl FnOnce(Arc<CellRunner>) -> F,
    ) -> Result<ConductorApiResult<T>> {
        let (router, agent) = (&self.group.router, self.target.agent);
        let turn = router.turns[agent].lock().await;
        let (scope, follow_up) = router.new_scope();
        let result = match CellRunner::open(&scope, agent, &self.cell).await {
            Ok(runner) => work(runner).await,
            Err(error) => Err(error),
        };
        drop(turn);
        // Running `init` is a part of the call that follows.
        let is_a_step = self.function != "init" && !self.is_by_the_clock;
        // The scope is held, so that no `post_commit` of this call begins before the check for races.
        let writes = scope.clone().into_writes();
        let site = router.site(agent, &self.target.zome, &self.function);
        if is_a_step {
            router.check_next_call(site, &writes);
        } else if self.is_by_the_clock {
            router.note_callback_writes(&site, &writes);
        }
        drop(scope);
        self.writes.extend(writes);
        self.group.wait_for_follow_up(follow_up).await?;
        if is_a_step {
            router.tick();
        }
        Ok(result)
    }

    async fn answer(&mut self, response: ConductorApiResult<ZomeCallResponse>) -> Answer {
        self.raised_at = response.as_ref().err().and_then(raised_at);
        let mut answer = CallError::from_response(response);
        if let Err(CallError::UnknownFunction { nearest: slot, .. }) = &mut answer
            && let Some(wasm) = self.code().await
        {
            let known = exported_functions(&wasm).unwrap_or_default();
            *slot = nearest(&self.function, known);
        }
        if let Err(CallError::BadInput { reason, .. }) = &mut answer
            && let Some(wasm) = self.code().await
            && let Ok(refusal) =
                block_in_place(|| Probe::new(&wasm)?.refusal(&self.function, &self.input))
        {
            *reason = refusal;
            // The HDK has one error for an input and for an answer of the host.
            if reason.is_none() {
                let message = "the zome could not decode something other than its input".to_owned();
                answer = Err(CallError::Other { message });
            }
        }
        answer.map_err(|error| error.explained(&self.group.plan.happ))
    }

    async fn code(&self) -> Option<Vec<u8>> {
        let node = self.group.node(self.target.agent);
        let dna = node.conductor.get_dna_def(&self.cell)?;
        let hash = dna
            .get_wasm_zome_hash(&self.target.zome.clone().into())
            .ok()?;
        match self.group.plan.happ.code_of(&hash).await {
            Some((_, code)) => Some(code.wasm.to_vec()),
            None => node.definitions.code(hash.into()).await.ok(),
        }
    }
}

impl Target {
    #[allow(clippy::result_large_err, reason = "the error is Holochain's")]
    fn params(
        &self,
        runner: &CellRunner,
        function: &str,
        payload: Vec<u8>,
    ) -> ConductorApiResult<ZomeCallParams> {
        let mut call = runner.request(&self.zome, function, payload)?;
        if let Some(caller) = self.caller.clone() {
            (call.provenance, call.cap_secret) = caller;
        }
        Ok(call)
    }

    /// The cell that has this zome now, extra coordinators included. A clone must be named.
    pub async fn locate(&self, group: &ConductorGroup) -> Result<CellId> {
        group.check_joined(self.agent)?;
        let cells = match &self.role {
            Some(role) => {
                let cell = group.cell(self.agent, role).await?;
                let is_clone = group.ids.cell(self.agent, role).is_none();
                if is_clone && !group.router.is_in(self.agent, cell.dna_hash()) {
                    let reason = format!("the clone {role:?} is disabled, or failed its genesis");
                    return Err(StageError::Invalid(reason));
                }
                vec![(role.clone(), cell)]
            }
            None => group.ids.cells[self.agent].clone(),
        };
        let (mut names, mut found) = (Vec::new(), Vec::new());
        for (role, cell) in &cells {
            let dna = group.node(self.agent).conductor.get_dna_def(cell);
            for (name, _) in dna.iter().flat_map(|it| it.all_zomes()) {
                if *name.0 == self.zome {
                    found.push((role, cell));
                }
                names.push(name.to_string());
            }
        }
        match found[..] {
            [(_, cell)] => Ok(cell.clone()),
            [] => Err(StageError::Call(CallError::UnknownZome {
                zome: self.zome.clone(),
                nearest: nearest(&self.zome, names),
            })),
            _ => Err(StageError::Invalid(format!(
                "the roles {:?} each have a zome {:?}; choose one with Agent::zome_in",
                found.iter().map(|(role, _)| role).collect::<Vec<_>>(),
                self.zome
            ))),
        }
    }
}

fn nearest(name: &str, known: impl IntoIterator<Item = String>) -> Option<String> {
    let known = Vec::from_iter(known);
    dance_source::suggest(name, known.iter().map(String::as_str)).map(str::to_owned)
}
