//! An agent's clone cells.

use holochain::prelude::{
    CloneCellId, CreateCloneCellPayload, DnaDefHashed, DnaModifiersOpt, EnableCloneCellPayload,
    SerializedBytes, UnsafeBytes, YamlProperties,
};

use super::agent::Agent;
use crate::error::{During, Result};
use crate::internals::conductor::genesis_error;
use crate::release::clone_request;

/// Describes a clone for [`Agent::create_clone`]. Agents that give the same seed and properties
/// share a DHT.
#[derive(Clone, Debug)]
#[must_use]
pub struct NewClone {
    role: String,
    network_seed: String,
    properties: Option<serde_json::Value>,
    membrane_proof: Option<Vec<u8>>,
}

impl NewClone {
    /// A clone of the DNA of `role`, with this network seed.
    pub fn of(role: impl Into<String>, network_seed: impl Into<String>) -> Self {
        Self {
            role: role.into(),
            network_seed: network_seed.into(),
            properties: None,
            membrane_proof: None,
        }
    }

    /// Replaces its DNA properties.
    pub fn properties(mut self, properties: serde_json::Value) -> Self {
        self.properties = Some(properties);
        self
    }

    /// Passes exactly these bytes to its genesis.
    pub fn membrane_proof(mut self, proof: impl Into<Vec<u8>>) -> Self {
        self.membrane_proof = Some(proof.into());
        self
    }

    fn into_payload(self) -> Result<CreateCloneCellPayload> {
        let properties = self.properties.map(yaml_serde::to_value).transpose();
        let properties = properties.during("convert the DNA properties")?;
        let modifiers = DnaModifiersOpt {
            network_seed: Some(self.network_seed),
            properties: properties.map(YamlProperties::new),
        };
        let proof = self
            .membrane_proof
            .map(|it| SerializedBytes::from(UnsafeBytes::from(it)));
        clone_request(self.role, modifiers, proof)
    }
}

impl Agent {
    /// Makes a clone cell, and gives its id, such as `notes.0`. That serves as a role in
    /// [`zome_in`](Self::zome_in). Its `init` runs at its first call.
    pub fn create_clone(&self, clone: NewClone) -> Result<String> {
        const ACTION: &str = "make a clone";
        self.cast.0.plan.happ.zomes(&clone.role)?;
        let (agent, app, payload) = (self.index, self.name().to_owned(), clone.into_payload()?);
        self.cast.block_on(move |group| async move {
            group.check_joined(agent)?;
            let node = group.node(agent);
            let original = group.ids.cell(agent, &payload.role_name);
            if let Some(dna) = original.and_then(|it| node.conductor.get_dna_def(it)) {
                let modifiers = payload.modifiers.clone().serialized().during(ACTION)?;
                let dna = DnaDefHashed::from_content_sync(dna.update_modifiers(modifiers));
                (group
                    .router
                    .rerun_self_check(agent, dna, payload.membrane_proof.clone()))
                .await?;
            }
            let creating = node.conductor.clone().create_clone_cell(&app, payload);
            let clone = node.start_clone(creating).await;
            let clone = clone.map_err(|it| genesis_error(ACTION, it))?;
            group.introduce().await?;
            Ok(clone.clone_id.to_string())
        })
    }

    /// The ids of the agent's clones, whether the test or a zome made them. Disabled ones count.
    pub fn clones(&self) -> Result<Vec<String>> {
        let (agent, app) = (self.index, self.name().to_owned());
        self.cast.block_on(move |group| async move {
            let clones = group.node(agent).clones(&app).await?;
            Ok(clones.into_iter().map(|(id, _)| id).collect())
        })
    }

    /// Whether the agent has a cell for this role or clone, and has not disabled it.
    pub fn runs(&self, role: &str) -> bool {
        let Ok(group) = self.cast.group() else {
            return false;
        };
        let running = group.node(self.index).conductor.running_cell_ids();
        self.cell_id(role).is_ok_and(|cell| running.contains(&cell))
    }

    /// Stops a clone. It keeps its data, but takes no call and no delivery.
    pub fn disable_clone(&self, id: &str) -> Result<()> {
        let (agent, app, cell) = (self.index, self.name().to_owned(), self.cell_id(id)?);
        self.cast.block_on(move |group| async move {
            let _turn = group.router.turns[agent].lock().await;
            group.node(agent).disable_clone(&app, cell).await
        })
    }

    /// Starts a disabled clone again.
    pub fn enable_clone(&self, id: &str) -> Result<()> {
        let (agent, app, cell) = (self.index, self.name().to_owned(), self.cell_id(id)?);
        let clone_cell_id = CloneCellId::DnaHash(cell.dna_hash().clone());
        self.cast.block_on(move |group| async move {
            let (node, payload) = (group.node(agent), EnableCloneCellPayload { clone_cell_id });
            let enabling = node.conductor.clone().enable_clone_cell(&app, &payload);
            node.start_clone(enabling).await.during("enable a clone")?;
            group.introduce().await
        })
    }
}
