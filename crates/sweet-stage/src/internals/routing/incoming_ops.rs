//! Puts delivered ops through Holochain's workflows of validation, and waits for each.
//!
//! A conductor would queue the same workflows, sleep up to three seconds whenever an op has to wait,
//! and never say when it is done.

use std::sync::Arc;
use std::time::Duration;

use holochain::core::queue_consumer::TriggerSender;
use holochain::core::workflow::WorkflowResult;
use holochain::core::workflow::app_validation_workflow::{
    AppValidationWorkspace, app_validation_workflow,
};
use holochain::core::workflow::incoming_dht_ops_workflow::incoming_dht_ops_workflow;
use holochain::core::workflow::integrate_dht_ops_workflow::integrate_dht_ops_workflow;
use holochain::core::workflow::sys_validation_workflow::{
    SysValidationWorkspace, sys_validation_workflow,
};
use holochain_state::DhtStore;
use holochain_types::op::DhtOp;

use super::runner::CellRunner;
use crate::error::{During, Result};

const ACTION: &str = "validate a delivery";
/// A transaction that reads and then writes is refused at once if it meets another, such as the
/// scheduler's ten times a second. Holochain's queues run the workflow again, too.
const ATTEMPTS: u64 = 40;

impl CellRunner {
    /// Takes in `ops`, each with whether its author wants a receipt, and validates all that can be.
    pub async fn validate_incoming(self: &Arc<Self>, ops: Vec<(DhtOp, bool)>) -> Result<()> {
        let (dna, (nobody, _listener)) = (self.cell.dna_hash(), TriggerSender::new());
        let space = self.node.conductor.get_spaces().get_or_create_space(dna);
        let space = space.during(ACTION)?;
        let (store, database) = (space.dht_store.clone(), self.node.database(dna));
        let arriving = incoming_dht_ops_workflow(space, nobody.clone(), ops);
        self.node.host(Box::pin(arriving)).await?.during(ACTION)?;

        let (mut before, mut left) = (None, database.steps_left().await?);
        while left > 0 && before != Some(left) {
            let validating = until_unlocked(|| self.validate_once(&store, &nobody));
            self.node.host(Box::pin(validating)).await?.during(ACTION)?;
            (before, left) = (Some(left), database.steps_left().await?);
        }
        Ok(())
    }

    async fn validate_once(
        self: &Arc<Self>,
        store: &DhtStore,
        nobody: &TriggerSender,
    ) -> WorkflowResult<()> {
        let (dna, agent) = (self.cell.dna_hash(), self.cell.agent_pubkey());
        let workspace = SysValidationWorkspace::new(store.clone(), dna.clone(), Duration::ZERO);
        sys_validation_workflow(
            Arc::new(workspace),
            Default::default(),
            nobody.clone(),
            nobody.clone(),
            nobody.clone(),
            nobody.clone(),
            self.clone(),
            self.keystore(),
            agent.clone(),
        )
        .await?;
        app_validation_workflow(
            Arc::new(dna.clone()),
            Arc::new(AppValidationWorkspace::new(store.clone(), self.keystore())),
            nobody.clone(),
            nobody.clone(),
            self.node.conductor.clone(),
            self.clone(),
            agent.clone(),
        )
        .await?;
        integrate_dht_ops_workflow(store.clone(), nobody.clone(), self.clone()).await?;
        Ok(())
    }
}

async fn until_unlocked<F: Future<Output = WorkflowResult<()>>>(
    workflow: impl Fn() -> F,
) -> WorkflowResult<()> {
    for attempt in 1..ATTEMPTS {
        match workflow().await {
            Err(error) if error.to_string().contains("database is locked") => {}
            result => return result,
        }
        tokio::time::sleep(Duration::from_millis(attempt * attempt)).await;
    }
    workflow().await
}
