//! A zome's handle to its conductor. Its calls to other functions come back through a cell runner.
//!
//! The handle is Holochain's own programmable one, since the methods of its trait vary with
//! Holochain's features, which another crate may turn on without our knowing.

use std::sync::Arc;

use futures::FutureExt;
use holochain::conductor::api::error::ConductorApiResult;
use holochain::conductor::api::{
    CellConductorReadHandle, CellConductorReadHandleT, MockCellConductorReadHandleT as Handle,
};
use holochain::core::workflow::ZomeCallResult;
use holochain::prelude::ZomeCallParams;
use holochain_state::host_fn_workspace::SourceChainWorkspace;

use super::runner::CellRunner;

/// Answers a method of the handle with an async block, which owns the runner and the arguments.
macro_rules! answer {
    ($method:expr, $runner:ident, |$($argument:ident),*| $body:expr) => {{
        let $runner = $runner.clone();
        $method.returning(move |$($argument),*| {
            let ($runner, $($argument),*) = ($runner.clone(), $($argument.clone()),*);
            async move { $body }.boxed()
        });
    }};
}

impl CellRunner {
    pub(super) fn handle(self: &Arc<Self>) -> CellConductorReadHandle {
        let mut handle = Handle::new();
        self.answer_calls(&mut handle);
        self.answer_for_clones(&mut handle);
        self.pass_on_the_rest(&mut handle);
        Arc::new(handle)
    }

    fn answer_calls(self: &Arc<Self>, handle: &mut Handle) {
        let runner = self.clone();
        handle
            .expect_call_zome()
            .returning(move |call| runner.clone().bridge(call, None).boxed());
        let runner = self.clone();
        handle
            .expect_call_zome_with_workspace()
            .returning(move |call, workspace| runner.clone().bridge(call, Some(workspace)).boxed());
    }

    /// Within the cell, a call shares its caller's workspace. Any other commits by itself.
    async fn bridge(
        self: Arc<Self>,
        call: ZomeCallParams,
        workspace: Option<SourceChainWorkspace>,
    ) -> ConductorApiResult<ZomeCallResult> {
        if let Some(workspace) = workspace.filter(|_| call.cell_id == self.cell) {
            let called = self.for_a_zome(call, |call| self.execute(call, workspace));
            return called.await.map(Ok);
        }
        let (router, cell) = (self.router(), call.cell_id.clone());
        let here = router.plan.conductor_of(self.agent);
        let owner = router.agent_with(cell.agent_pubkey());
        match owner.filter(|agent| router.plan.conductor_of(*agent) == here) {
            Some(agent) => {
                let runner = Self::open(&self.scope, agent, &cell).await?;
                runner
                    .for_a_zome(call, |call| runner.call(call))
                    .await
                    .map(Ok)
            }
            // Only Holochain can know a cell of no agent on this conductor.
            None => self.conductor.call_zome(call).await,
        }
    }

    fn answer_for_clones(self: &Arc<Self>, handle: &mut Handle) {
        let runner = self;
        answer!(handle.expect_create_clone_cell(), runner, |app, clone| {
            let creating = runner.conductor.create_clone_cell(&app, clone);
            runner.node.start_clone(creating).await
        });
        answer!(handle.expect_enable_clone_cell(), runner, |app, clone| {
            let enabling = runner.conductor.enable_clone_cell(&app, clone);
            runner.node.start_clone(enabling).await
        });
        answer!(handle.expect_disable_clone_cell(), runner, |app, clone| {
            runner.node.mark_unresettable();
            runner.conductor.disable_clone_cell(&app, clone).await
        });
        answer!(handle.expect_delete_clone_cell(), runner, |clone| {
            runner.node.mark_unresettable();
            runner.conductor.delete_clone_cell(clone).await
        });
    }

    fn pass_on_the_rest(self: &Arc<Self>, handle: &mut Handle) {
        handle.expect_cell_id().return_const(self.cell.clone());
        let real = self.conductor.clone();
        (handle.expect_get_zome()).returning(move |cell, name| real.get_zome(cell, name));
        let real = self.conductor.clone();
        (handle.expect_get_entry_def()).returning(move |key| real.get_entry_def(key));
        let real = self.conductor.clone();
        handle.expect_get_init_properties().returning(move || {
            let real = real.clone();
            async move { real.get_init_properties().await }.boxed()
        });
        let real = &self.conductor;
        let method = handle.expect_witness_nonce_from_calling_agent();
        answer!(method, real, |agent, nonce, expiry| {
            (real.witness_nonce_from_calling_agent(agent, nonce, expiry)).await
        });
        let method = handle.expect_find_cell_with_role_alongside_cell();
        let runner = self;
        answer!(method, runner, |cell, role| runner
            .cell_for_a_zome(&cell, &role)
            .await);
        answer!(handle.expect_find_app_containing_cell(), real, |cell| {
            real.find_app_containing_cell(&cell).await
        });
        answer!(handle.expect_block(), real, |block| real.block(block).await);
        answer!(handle.expect_is_blocked(), real, |target, time| {
            real.is_blocked(target, time).await
        });
        let method = handle.expect_accept_countersigning_session();
        answer!(method, runner, |cell, request| {
            // A session lives in the conductor's memory.
            runner.node.mark_unresettable();
            (runner
                .conductor
                .accept_countersigning_session(cell, request))
            .await
        });
    }
}
