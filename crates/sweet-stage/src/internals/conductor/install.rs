//! Puts the hApp into a conductor.

use std::sync::Arc;

use holochain::conductor::api::error::ConductorApiError;
use holochain::conductor::error::ConductorError;
use holochain::conductor::{Cell, CellError};
use holochain::core::workflow::WorkflowError;
use holochain::prelude::{
    AgentPubKey, AppBundleSource, AppStatus, CellId, DnaModifiersOpt, InitProperties,
    InstallAppPayload, MembraneProof, RoleSettings, SerializedBytes, UnsafeBytes, YamlProperties,
};

use super::node::Node;
use crate::error::{During, Result, StageError};
use crate::plan::Plan;

/// Installs and enables the hApp for one agent, and gives the cell of each provisioned role.
pub(crate) async fn install(
    node: &Node,
    plan: &Plan,
    agent: &str,
    key: AgentPubKey,
) -> Result<Vec<(String, CellId)>> {
    let action = &format!("install the hApp for {agent}");
    let mut settings = std::collections::HashMap::new();
    for role in plan.happ.roles() {
        settings.insert(role.to_owned(), role_settings(plan, agent, role)?);
    }
    let payload = InstallAppPayload {
        source: AppBundleSource::Bytes(plan.happ.installable(plan.has_placeholders)?),
        agent_key: Some(key),
        installed_app_id: Some(agent.to_owned()),
        network_seed: plan.network_seed.clone(),
        roles_settings: Some(settings),
        ignore_genesis_failure: false,
        restore_from_dht: false,
    };
    let conductor = || node.conductor.clone();
    let app = Box::pin(conductor().install_app_bundle(payload)).await;
    let app = app.map_err(|it| genesis_error(action, it))?;
    if app.status == AppStatus::AwaitingMemproofs {
        let genesis = conductor().provide_memproofs(app.id(), Default::default());
        genesis.await.map_err(|it| genesis_error(action, it))?;
    }
    let enabled = conductor().enable_app(agent.to_owned()).await;
    enabled.during(action)?;
    node.set_full_arcs().await?;
    cells_of(node, plan, agent).await
}

/// The cell of each provisioned role, of an agent that has the hApp.
pub(crate) async fn cells_of(
    node: &Node,
    plan: &Plan,
    agent: &str,
) -> Result<Vec<(String, CellId)>> {
    let state = node.state().await?;
    let app = state.get_app(&agent.to_owned()).during("find the app")?;
    let mut cells = Vec::new();
    for role in plan.happ.roles() {
        let is_provisioned = app.primary_role(&role.to_owned());
        if let Some(primary) = is_provisioned.ok().filter(|it| it.is_provisioned) {
            let cell = CellId::new(primary.dna_hash().clone(), app.agent_key().clone());
            cells.push((role.to_owned(), cell));
        }
    }
    Ok(cells)
}

/// Begins each chain of an agent whose cells hold nothing, as an install would.
pub(crate) async fn run_genesis(node: &Node, plan: &Plan, agent: &str) -> Result<()> {
    let (action, conductor) = (&format!("install the hApp for {agent}"), &node.conductor);
    for (role, cell) in cells_of(node, plan, agent).await? {
        let store = conductor.get_dht_store(cell.dna_hash()).during(action)?;
        let ribosome = conductor.test_get_ribosome(&cell).during(action)?;
        let proof = membrane_proof(plan, agent, &role);
        let genesis = Cell::genesis(cell.clone(), conductor.clone(), store, ribosome, proof);
        node.host(Box::pin(genesis)).await?.map_err(|error| {
            let errors = vec![(cell, error)];
            genesis_error(action, ConductorError::GenesisFailed { errors })
        })?;
    }
    Ok(())
}

/// Tells a zome's refusal from every other failure of work that runs a genesis.
pub(crate) fn genesis_error(action: &str, error: ConductorError) -> StageError {
    if let ConductorError::GenesisFailed { errors } = &error
        && let Some((_, CellError::ConductorApiError(cause))) = errors.first()
        && let ConductorApiError::WorkflowError(WorkflowError::GenesisFailure(reason)) = &**cause
    {
        let (action, reason) = (action.to_owned(), reason.clone());
        let message = ConductorApiError::from(error).to_string();
        return StageError::GenesisRefused {
            action,
            reason,
            message,
        };
    }
    StageError::conductor(action, error)
}

pub(crate) fn membrane_proof(plan: &Plan, agent: &str, role: &str) -> Option<MembraneProof> {
    let proof = plan
        .membrane_proofs
        .get(&(agent.to_owned(), role.to_owned()));
    proof.map(|it| Arc::new(untouched(it)))
}

fn untouched(bytes: &[u8]) -> SerializedBytes {
    UnsafeBytes::from(bytes.to_vec()).into()
}

fn role_settings(plan: &Plan, agent: &str, role: &str) -> Result<RoleSettings> {
    let mut modifiers = DnaModifiersOpt::none();
    if let Some(properties) = plan.properties.get(role) {
        let yaml = yaml_serde::to_value(properties).during("convert the DNA properties")?;
        modifiers.properties = Some(YamlProperties::new(yaml));
    }
    let modifiers = plan.modifiers.get(role).cloned().unwrap_or(modifiers);
    let place = (agent.to_owned(), role.to_owned());
    let for_init = plan.init_properties.get(&place).map(|it| untouched(it));
    Ok(RoleSettings::Provisioned {
        membrane_proof: membrane_proof(plan, agent, role),
        modifiers: Some(modifiers),
        init_properties: for_init.map(InitProperties),
    })
}
