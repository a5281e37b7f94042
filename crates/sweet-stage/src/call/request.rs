//! Finds the cell for a call, makes the call in its agent's turn, and reads back what it wrote.

use std::sync::Arc;

use holochain::conductor::api::error::ConductorApiResult;
use holochain::prelude::{AgentPubKey, CapSecret, CellId, ZomeCallParams, ZomeCallResponse};
use tokio::task::block_in_place;
use zome_probe::Probe;

use super::outcome::{Cause, RaisedAt, Written};
use crate::CallError;
use crate::error::{Result, StageError};
use crate::exported_functions;
use crate::sorting::wasm_error_in;
use crate::switchboard::{Port, Uncommitted, Writes};
use crate::troupe::Troupe;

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
    pub troupe: Arc<Troupe>,
    pub target: Target,
    pub function: String,
    pub cell: CellId,
    pub cause: Cause,
    /// No client made it: its time on the schedule has come.
    pub is_by_the_clock: bool,
    input: Vec<u8>,
    writes: Vec<Writes>,
}

pub(crate) type Answer = Result<Vec<u8>, CallError>;

impl Request {
    pub async fn new(troupe: Arc<Troupe>, target: Target, function: String) -> Result<Self> {
        let cell = target.locate(&troupe).await?;
        Ok(Self::in_cell(troupe, target, function, cell))
    }

    pub fn in_cell(troupe: Arc<Troupe>, target: Target, function: String, cell: CellId) -> Self {
        Self {
            troupe,
            target,
            function,
            cell,
            cause: Cause::default(),
            is_by_the_clock: false,
            input: Vec::new(),
            writes: Vec::new(),
        }
    }

    pub async fn call(&mut self, payload: Vec<u8>) -> Result<Answer> {
        let (target, function) = (self.target.clone(), self.function.clone());
        self.input.clone_from(&payload);
        let calling = |port: Arc<Port>| async move {
            port.call(target.params(&port, &function, payload)?).await
        };
        let response = self.step(calling).await?;
        Ok(self.answer(response).await)
    }

    /// The first half of [`call`](Self::call): all but the commit.
    pub async fn begin(&mut self, payload: Vec<u8>) -> Result<ConductorApiResult<Uncommitted>> {
        if self.troupe.plan.is_stock {
            let reason = "Holochain's own path has no pause between a call and its commit";
            return Err(StageError::Invalid(reason.to_owned()));
        }
        let (target, function) = (self.target.clone(), self.function.clone());
        self.input.clone_from(&payload);
        let calling = |port: Arc<Port>| async move {
            port.begin(target.params(&port, &function, payload)?).await
        };
        self.step(calling).await
    }

    pub async fn finish(&mut self, begun: ConductorApiResult<Uncommitted>) -> Result<Answer> {
        let committing = |port: Arc<Port>| async move { port.finish(begun?).await };
        let response = self.step(committing).await?;
        Ok(self.answer(response).await)
    }

    pub async fn written(&self) -> Result<Written> {
        let mut written = Written::default();
        for writes in &self.writes {
            let (agent, cell) = (writes.agent, &writes.cell);
            let records = self.troupe.node(agent).records(cell, &writes.actions).await;
            written.records.extend(records?);
            let mut role = None;
            if *cell != self.cell {
                let (name, cells) = (&self.troupe.plan.agents[agent], self.troupe.cells(agent));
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
        work: impl FnOnce(Arc<Port>) -> F,
    ) -> Result<ConductorApiResult<T>> {
        let (board, agent) = (&self.troupe.board, self.target.agent);
        let turn = board.turns[agent].lock().await;
        let (errand, follow_up) = board.errand();
        let result = match Port::open(&errand, agent, &self.cell).await {
            Ok(port) => work(port).await,
            Err(error) => Err(error),
        };
        drop(turn);
        // Running `init` is a part of the call that follows.
        let is_a_step = self.function != "init" && !self.is_by_the_clock;
        // The errand is held, so that no `post_commit` of this call begins before it is judged.
        let writes = errand.clone().into_writes();
        if is_a_step {
            board.judge_next_call(
                board.site(agent, &self.target.zome, &self.function),
                &writes,
            );
        }
        drop(errand);
        self.writes.extend(writes);
        self.troupe.see_through(follow_up).await?;
        if is_a_step {
            board.tick();
        }
        Ok(result)
    }

    async fn answer(&mut self, response: ConductorApiResult<ZomeCallResponse>) -> Answer {
        let raised = response.as_ref().err().and_then(wasm_error_in);
        self.cause.raised_at = raised.map(|it| RaisedAt {
            module: it.module_path.clone(),
            line: it.line,
        });
        let mut answer = CallError::sort(response);
        if let Err(CallError::UnknownFunction { nearest: slot, .. }) = &mut answer
            && let Some(wasm) = self.code().await
        {
            *slot = nearest(
                &self.function,
                exported_functions(&wasm).unwrap_or_default(),
            );
        }
        if answer == Err(CallError::BadInput)
            && let Some(wasm) = self.code().await
            && let Ok(refusal) =
                block_in_place(|| Probe::new(&wasm)?.refusal(&self.function, &self.input))
        {
            // The HDK has one error for an input and for an answer of the host.
            if refusal.is_none() {
                let message = "the zome could not decode something other than its input".to_owned();
                answer = Err(CallError::Other { message });
            }
            self.cause.bad_input = refusal;
        }
        answer.map_err(|error| error.explained(&self.troupe.plan.happ))
    }

    async fn code(&self) -> Option<Vec<u8>> {
        let node = self.troupe.node(self.target.agent);
        let dna = node.conductor.get_dna_def(&self.cell)?;
        let zome = dna.get_zome(&self.target.zome.clone().into()).ok()?;
        node.definitions
            .code(zome.zome_def().zome_hash())
            .await
            .ok()
    }
}

impl Target {
    #[allow(clippy::result_large_err, reason = "the error is Holochain's")]
    fn params(
        &self,
        port: &Port,
        function: &str,
        payload: Vec<u8>,
    ) -> ConductorApiResult<ZomeCallParams> {
        let mut call = port.request(&self.zome, function, payload)?;
        if let Some(caller) = self.caller.clone() {
            (call.provenance, call.cap_secret) = caller;
        }
        Ok(call)
    }

    /// The cell that has this zome now, extra coordinators included. A clone must be named.
    pub async fn locate(&self, troupe: &Troupe) -> Result<CellId> {
        troupe.check_joined(self.agent)?;
        let cells = match &self.role {
            Some(role) => {
                let cell = troupe.cell(self.agent, role).await?;
                let is_clone = troupe.roster.cell(self.agent, role).is_none();
                if is_clone && !troupe.board.is_in(self.agent, cell.dna_hash()) {
                    let reason = format!("the clone {role:?} is disabled, or failed its genesis");
                    return Err(StageError::Invalid(reason));
                }
                vec![(role.clone(), cell)]
            }
            None => troupe.roster.cells[self.agent].clone(),
        };
        let (mut names, mut found) = (Vec::new(), Vec::new());
        for (role, cell) in &cells {
            let dna = troupe.node(self.agent).conductor.get_dna_def(cell);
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
    user_text::suggest(name, known.iter().map(String::as_str)).map(str::to_owned)
}
