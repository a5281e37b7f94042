//! The steps of a zome call, in the order of Holochain's `Cell::call_zome` and its workflows.
//!
//! Each step is Holochain's own function. They are taken one by one here because the workflows
//! choose the zome's handles themselves, and leave no pause between a call and its commit.

use std::sync::Arc;
use std::time::Duration;

use holochain::conductor::CellError;
use holochain::conductor::api::error::{ConductorApiError, ConductorApiResult};
use holochain::core::ribosome::guest_callback::init::{InitHostAccess, InitInvocation, InitResult};
use holochain::core::ribosome::guest_callback::post_commit::{
    PostCommitHostAccess, PostCommitInvocation,
};
use holochain::core::ribosome::{Ribosome, ZomeCallHostAccess, ZomeCallInvocation};
use holochain::core::workflow::countersigning_workflow::countersigning_publish;
use holochain::core::workflow::{WorkflowError, call_zome_function_authorized, inline_validation};
use holochain::prelude::{
    ActionData, ChainTopOrdering, CoordinatorZome, ExternIO, InitCallbackResult,
    InitZomesCompleteData, SignedActionHashed, ZomeCallParams, ZomeCallResponse, ZomeName,
};
use holochain_keystore::MetaLairClient;
use holochain_p2p::HolochainP2pDnaT;
use holochain_state::host_fn_workspace::SourceChainWorkspace;
use holochain_state::prelude::SourceChainError;

use super::runner::CellRunner;
use super::scope::{Job, Writes};
use crate::internals::ribosome::WRITE_MICROS;
use crate::plan::Topology;

/// As in Holochain. Two `init` callbacks that call each other wait this long.
const INIT_WAIT: Duration = Duration::from_secs(30);

/// A call that has run and been validated, and whose writes are not on the chain yet.
pub(crate) struct Uncommitted {
    response: ZomeCallResponse,
    zome: ZomeName,
    workspace: SourceChainWorkspace,
}

impl CellRunner {
    pub async fn call(
        self: &Arc<Self>,
        call: ZomeCallParams,
    ) -> ConductorApiResult<ZomeCallResponse> {
        match self.router().plan.is_stock {
            true => self.call_on_stock(call).await,
            false => self.finish(self.begin(call).await?).await,
        }
    }

    pub async fn begin(self: &Arc<Self>, call: ZomeCallParams) -> ConductorApiResult<Uncommitted> {
        self.initialise().await?;
        let (zome, workspace) = (call.zome_name.clone(), self.workspace().await?);
        Ok(Uncommitted {
            response: self.execute(call, workspace.clone()).await?,
            zome,
            workspace,
        })
    }

    pub async fn finish(
        self: &Arc<Self>,
        call: Uncommitted,
    ) -> ConductorApiResult<ZomeCallResponse> {
        let chain = call.workspace.source_chain();
        let session = chain.countersigning_op();
        let ordering = chain.scratch().apply(|it| it.chain_top_ordering());
        let actions = self.flush(&call.workspace).await?;
        if actions.is_empty() {
            return Ok(call.response);
        }
        self.scope.note(Writes {
            agent: self.agent,
            cell: self.cell.clone(),
            actions: actions.iter().map(|it| it.as_hash().clone()).collect(),
            is_strict: ordering.is_ok_and(|it| it == ChainTopOrdering::Strict),
        });
        if let Some(op) = session.map_err(failed)?
            && let Err(refusal) = countersigning_publish(self.clone(), op).await
        {
            return Ok(refusal);
        }
        let ribosome = self.stock_ribosome()?;
        let dna = ribosome.dna_def();
        let integrity = |_| dna.get_integrity_zome(&call.zome).map(Into::into);
        let zome = dna.get_coordinator_zome(&call.zome).or_else(integrity);
        self.after_commit(zome.ok(), &actions, &call.workspace);
        Ok(call.response)
    }

    /// Runs a function and validates what `workspace` then holds.
    pub(super) async fn execute(
        self: &Arc<Self>,
        call: ZomeCallParams,
        workspace: SourceChainWorkspace,
    ) -> ConductorApiResult<ZomeCallResponse> {
        if call.fn_name.as_ref() == "init" {
            let passed = ExternIO::encode(InitCallbackResult::Pass);
            return Ok(ZomeCallResponse::Ok(passed.map_err(CellError::from)?));
        }
        let invocation =
            ZomeCallInvocation::try_from_params(Arc::new(self.conductor.clone()), call);
        let invocation = invocation.await.map_err(CellError::from)?;
        let access = ZomeCallHostAccess {
            workspace: workspace.clone().into(),
            keystore: self.keystore(),
            network: self.clone(),
            signal_tx: self.signals(),
            call_zome_handle: self.handle(),
        };
        self.host(async {
            let running = call_zome_function_authorized(self.ribosome().await?, access, invocation);
            let (ribosome, response) = running.await.map_err(failed)?;
            let response = response.map_err(failed)?;
            if self.node.settings.self_validation {
                let validated = self.validate(workspace.clone(), ribosome).await;
                if let Err(error) = &validated {
                    self.abandon_session(&workspace, error).await?;
                }
                validated?;
            }
            Ok(response)
        })
        .await
    }

    /// Makes Holochain compile a zome, which it otherwise leaves until the first call.
    pub async fn compile(self: &Arc<Self>, zome: &str) -> ConductorApiResult<ZomeCallResponse> {
        let call = self.request(zome, "no function has this name", Vec::new())?;
        self.execute(call, self.workspace().await?).await
    }

    /// Runs the `init` callbacks of the cell, unless they have run.
    pub async fn initialise(self: &Arc<Self>) -> ConductorApiResult<()> {
        let state = (self.router().inits.lock().entry(self.cell.clone()))
            .or_default()
            .clone();
        let has_run = tokio::time::timeout(INIT_WAIT, state.lock()).await;
        let mut has_run = has_run.map_err(|_| CellError::InitTimeout)?;
        if *has_run {
            return Ok(());
        }
        let database = self.node.database(self.cell.dna_hash());
        let is_recorded = database.has_initialised(self.cell.agent_pubkey()).await;
        if !is_recorded.map_err(ConductorApiError::other)? {
            let guarded = database.guard_schedule().await;
            guarded.map_err(ConductorApiError::other)?;
            self.host(self.run_init()).await?;
        }
        *has_run = true;
        Ok(())
    }

    async fn run_init(self: &Arc<Self>) -> ConductorApiResult<()> {
        let conductor = &self.node.conductor;
        if self.is_live() {
            // A peer's call may start `init` too, and only Holochain can keep the two apart.
            let call = conductor.call_zome(self.request("", "init", Vec::new())?);
            return call.await?.map(drop).map_err(failed);
        }
        let (ribosome, workspace) = (self.ribosome().await?, self.workspace().await?);
        let access = InitHostAccess {
            workspace: workspace.clone().into(),
            keystore: self.keystore(),
            network: self.clone(),
            signal_tx: self.signals(),
            call_zome_handle: self.handle(),
        };
        let invocation = InitInvocation::new(ribosome.dna_def().content.clone());
        let result = ribosome.run_init(access, invocation).await;
        let result = result.map_err(failed)?;
        if result != InitResult::Pass {
            return Err(CellError::InitFailed(Box::new(result)).into());
        }
        let complete = ActionData::InitZomesComplete(InitZomesCompleteData {});
        let chain = workspace.source_chain();
        let completed = chain.put(complete, None, ChainTopOrdering::Strict).await;
        completed.map_err(failed)?;
        self.router().move_clock(WRITE_MICROS);
        self.validate(workspace.clone(), ribosome.clone()).await?;
        let actions = self.flush(&workspace).await?;
        let writes = Writes {
            agent: self.agent,
            cell: self.cell.clone(),
            actions: actions.iter().map(|it| it.as_hash().clone()).collect(),
            is_strict: true,
        };
        let site = self.router().site(self.agent, "", "init");
        self.router().note_callback_writes(&site, &[writes]);
        conductor
            .delete_init_properties_for_cell(&self.cell)
            .await?;
        let zomes = ribosome.dna_def().get_all_coordinators();
        self.after_commit(zomes, &actions, &workspace);
        Ok(())
    }

    pub(super) async fn post_commit(
        self: &Arc<Self>,
        zome: CoordinatorZome,
        actions: Vec<SignedActionHashed>,
        workspace: SourceChainWorkspace,
    ) -> ConductorApiResult<()> {
        // Holochain lets no callback of `init` call another function.
        let ends_init =
            |it: &SignedActionHashed| matches!(it.action().data, ActionData::InitZomesComplete(_));
        let access = PostCommitHostAccess {
            workspace: workspace.into(),
            keystore: self.keystore(),
            network: self.clone(),
            signal_tx: self.signals(),
            call_zome_handle: (!actions.iter().any(ends_init)).then(|| self.handle()),
        };
        let ribosome = self.ribosome().await?;
        let running = async {
            let invocation = PostCommitInvocation::new(zome, actions);
            let ended = ribosome.run_post_commit(access, invocation).await;
            ended.map_err(failed)
        };
        self.host(running).await
    }

    pub(super) async fn validate(
        self: &Arc<Self>,
        workspace: SourceChainWorkspace,
        ribosome: Ribosome,
    ) -> ConductorApiResult<()> {
        let conductor = self.node.conductor.clone();
        let validated = inline_validation(workspace, self.clone(), conductor, ribosome).await;
        validated.map_err(failed)
    }

    pub(super) async fn flush(
        &self,
        workspace: &SourceChainWorkspace,
    ) -> ConductorApiResult<Vec<SignedActionHashed>> {
        let chain = workspace.source_chain();
        let mut scheduled = Vec::new();
        if self.router().plan.topology == Topology::Scripted {
            let taken = chain
                .scratch()
                .apply(|it| it.drain_scheduled_fns().collect());
            scheduled = taken.map_err(SourceChainError::from).map_err(failed)?;
        }
        let arcs = self.target_arcs().await.map_err(failed)?;
        let flushing = async { chain.flush(arcs).await.map_err(failed) };
        let (actions, warrants) = self.host(flushing).await?;
        if !actions.is_empty() {
            self.router().commits.note();
        }
        for function in scheduled {
            self.schedule(&function).await?;
        }
        if self.is_live() && warrants > 0 {
            self.triggers.sys_validation.trigger(&"a call met warrants");
        } else if warrants > 0 {
            let warned = &mut self.router().state.lock().warned;
            warned.extend((!warned.contains(&self.cell)).then(|| self.cell.clone()));
        }
        if self.is_live() && !actions.is_empty() {
            self.triggers.integrate_dht_ops.trigger(&"a call wrote");
            self.triggers.publish_dht_ops.trigger(&"a call wrote");
        }
        Ok(actions)
    }

    fn after_commit(
        &self,
        zomes: impl IntoIterator<Item = CoordinatorZome>,
        actions: &[SignedActionHashed],
        workspace: &SourceChainWorkspace,
    ) {
        for zome in zomes {
            self.scope.leave_for_later(Job::PostCommit {
                agent: self.agent,
                zome,
                actions: actions.to_vec(),
                workspace: workspace.clone(),
            });
        }
    }

    pub(super) async fn workspace(&self) -> ConductorApiResult<SourceChainWorkspace> {
        let store = self.node.conductor.get_dht_store(self.cell.dna_hash())?;
        let agent = self.cell.agent_pubkey().clone();
        let workspace = SourceChainWorkspace::new(store, self.keystore(), agent).await;
        workspace.map_err(failed)
    }

    pub(super) fn keystore(&self) -> MetaLairClient {
        self.node.keystore.client.clone()
    }
}

/// Wraps an error as Holochain's workflows do.
pub(super) fn failed(error: impl Into<WorkflowError>) -> ConductorApiError {
    CellError::from(Box::new(error.into())).into()
}
