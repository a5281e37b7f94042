//! Puts the hApp, and extra coordinators, into a conductor.

use std::sync::Arc;

use holochain::prelude::{
    AgentPubKey, AppBundle, AppBundleSource, AppManifest, AppStatus, CellId, DnaModifiersOpt,
    InitProperties, InstallAppPayload, RoleSettings, SerializedBytes, UnsafeBytes, YamlProperties,
};

use super::node::Node;
use crate::error::{During, Result};
use crate::happ::{Coordinator, Happ};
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
        source: AppBundleSource::Bytes(without_servers(&plan.happ)?.into()),
        agent_key: Some(key),
        installed_app_id: Some(agent.to_owned()),
        network_seed: None,
        roles_settings: Some(settings),
        ignore_genesis_failure: false,
        restore_from_dht: false,
    };
    let conductor = || node.conductor.clone();
    let app = Box::pin(conductor().install_app_bundle(payload)).await;
    let app = app.during(action)?;
    if app.status == AppStatus::AwaitingMemproofs {
        let genesis = conductor().provide_memproofs(app.id(), Default::default());
        genesis.await.during(action)?;
    }
    let enabled = conductor().enable_app(agent.to_owned()).await;
    enabled.during(action)?;
    node.set_full_arcs().await?;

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

pub(crate) async fn add_coordinator(
    node: &Node,
    agent: &str,
    cell: &CellId,
    zome: &Coordinator,
) -> Result<()> {
    let action = format!("add the coordinator {:?}", zome.code.name);
    let (definition, wasm) = zome.definition().await;
    let zomes = vec![(zome.code.name.clone().into(), definition)];
    let (conductor, app) = (&node.conductor, agent.to_owned());
    let updated = conductor.update_coordinators(cell.clone(), zomes, vec![wasm]);
    updated.await.during(&action)?;
    // The update alone leaves the new zome without the types of its integrity zomes.
    let reloaded = conductor.load_wasms_into_ribosome_for_installed_app(&app);
    reloaded.await.during(&action)
}

fn role_settings(plan: &Plan, agent: &str, role: &str) -> Result<RoleSettings> {
    let mut modifiers = DnaModifiersOpt::none();
    if let Some(properties) = plan.properties.get(role) {
        let yaml = yaml_serde::to_value(properties).during("convert the DNA properties")?;
        modifiers.properties = Some(YamlProperties::new(yaml));
    }
    let place = (agent.to_owned(), role.to_owned());
    let untouched = |bytes: &Vec<u8>| SerializedBytes::from(UnsafeBytes::from(bytes.clone()));
    let proof = plan.membrane_proofs.get(&place).map(untouched);
    let for_init = plan.init_properties.get(&place).map(untouched);
    Ok(RoleSettings::Provisioned {
        membrane_proof: proof.map(Arc::new),
        modifiers: Some(modifiers),
        init_properties: for_init.map(InitProperties),
    })
}

/// A manifest may name its own bootstrap and relay servers, which would override loopback.
fn without_servers(happ: &Happ) -> Result<Vec<u8>> {
    const ACTION: &str = "repack the hApp";
    let packed = happ.to_bytes();
    if !happ.names_servers() {
        return Ok(packed.to_vec());
    }
    let bundle = AppBundle::unpack(packed).during(ACTION)?.into_inner();
    let AppManifest::V0(mut manifest) = bundle.manifest().clone();
    (manifest.bootstrap_url, manifest.relay_url) = (None, None);
    let bundle = bundle.update_manifest(manifest.into()).during(ACTION)?;
    Ok(bundle.pack().during(ACTION)?.to_vec())
}
