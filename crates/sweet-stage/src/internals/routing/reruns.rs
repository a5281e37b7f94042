//! Runs once more, on our own ribosome, what only Holochain's has run: peers' `validate`, and
//! `genesis_self_check`. The answers count for nothing; the runs are there to be traced and probed.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use holochain::core::ribosome::Ribosome;
use holochain::core::ribosome::guest_callback::genesis_self_check::{
    GenesisSelfCheckHostAccess, GenesisSelfCheckInvocation, v1, v2,
};
use holochain::prelude::{
    Action, ActionHash, DnaDefHashed, DnaInfoV1, GenesisSelfCheckDataV1, GenesisSelfCheckDataV2,
    MembraneProof,
};
use holochain_types::op::action_to_op_types;

use super::receiver::open;
use super::router::Router;
use super::runner::CellRunner;
use crate::error::{During, Result};
use crate::internals::ribosome::{CallStack, OwnRibosome};

const ACTION: &str = "watch a genesis";

impl CellRunner {
    /// Validates the ops of these kinds, of an action that this agent holds.
    pub(super) async fn rerun_if_watched(
        &self,
        action: &ActionHash,
        kinds: impl IntoIterator<Item = i64>,
    ) -> Result<()> {
        if !self.router().is_watched() {
            return Ok(());
        }
        let runner = open(&self.scope.router, self.agent, self.cell.dna_hash()).await?;
        runner.scope.stack.is_a_rerun.store(true, Ordering::Relaxed);
        for kind in kinds {
            // The record of a private entry, or of one that the system refused, may not be whole.
            let _ = runner.validate_again(action, kind).await;
        }
        Ok(())
    }

    /// For an action that its author's own `validate` never saw.
    pub async fn rerun_if_probed(&self, hash: &ActionHash, action: &Action) -> Result<()> {
        if self.router().probed.lock().is_empty() {
            return Ok(());
        }
        let kinds = Vec::from_iter(action_to_op_types(action).into_iter().map(i64::from));
        self.rerun_if_watched(hash, kinds).await
    }
}

impl Router {
    fn is_watched(&self) -> bool {
        self.plan.start().is_some()
            && (self.recorder.is_tracing() || !self.probed.lock().is_empty())
    }

    /// The agent need not have a cell of `dna`.
    pub async fn rerun_self_check(
        self: &Arc<Self>,
        agent: usize,
        dna: DnaDefHashed,
        membrane_proof: Option<MembraneProof>,
    ) -> Result<()> {
        if !self.is_watched() {
            return Ok(());
        }
        let (node, stack) = (self.node(agent), Arc::new(CallStack::default()));
        stack.is_a_rerun.store(true, Ordering::Relaxed);
        let Some(own) = OwnRibosome::of(self.clone(), node.clone(), agent, stack, &dna).await?
        else {
            return Ok(());
        };
        let agent_key = self.keys[agent].clone();
        let first = GenesisSelfCheckDataV1 {
            dna_info: DnaInfoV1 {
                zome_names: dna.integrity_zomes.iter().map(|it| it.0.clone()).collect(),
                name: dna.name.clone(),
                hash: dna.hash.clone(),
                properties: dna.modifiers.properties.clone(),
            },
            membrane_proof: membrane_proof.clone(),
            agent_key: agent_key.clone(),
        };
        let second = GenesisSelfCheckDataV2 {
            membrane_proof,
            agent_key,
        };
        let invocation = GenesisSelfCheckInvocation {
            invocation_1: v1::GenesisSelfCheckInvocationV1 {
                payload: first.into(),
            },
            invocation_2: v2::GenesisSelfCheckInvocationV2 {
                payload: second.into(),
            },
        };
        let access = GenesisSelfCheckHostAccess::new(
            v1::GenesisSelfCheckHostAccessV1,
            v2::GenesisSelfCheckHostAccessV2,
        );
        let checking = async {
            let ribosome = Ribosome::new(dna, own).await.during(ACTION)?;
            let _ = ribosome.run_genesis_self_check(access, invocation).await;
            Ok(())
        };
        node.host(Box::pin(checking)).await?
    }
}
