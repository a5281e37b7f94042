//! Changes the coordinators of a cell that is installed.

use holochain::prelude::{CellId, CoordinatorZomes, DnaDefHashed, DnaWasmHashed};

use super::node::Node;
use crate::error::{During, Result};
use crate::happ::{Coordinator, Happ};

impl Node {
    /// As the admin request `UpdateCoordinators`, which is all that a user's upgrade is.
    pub async fn update_coordinators(
        &self,
        cell: &CellId,
        zomes: CoordinatorZomes,
        wasms: Vec<DnaWasmHashed>,
    ) -> Result<()> {
        if let Some(dna) = self.conductor.get_dna_def(cell) {
            self.loaded_dnas.lock().entry(cell.clone()).or_insert(dna);
        }
        self.modules.forget_zome_infos();
        let updated = self
            .conductor
            .update_coordinators(cell.clone(), zomes, wasms);
        updated.await.during("update the coordinators")
    }

    /// The cell's DNA when its ribosome was made, if its coordinators have been updated since.
    /// Holochain goes on taking from this which types each zome may use.
    pub fn loaded_dna(&self, cell: &CellId) -> Option<DnaDefHashed> {
        self.loaded_dnas.lock().get(cell).cloned()
    }

    /// Makes the ribosomes of an app again, as a restart would.
    pub(super) async fn reload(&self, app: &String) -> Result<()> {
        let state = self.state().await?;
        for cell in state.get_app(app).during("find the app")?.all_cells() {
            self.loaded_dnas.lock().remove(&cell);
        }
        self.modules.forget_zome_infos();
        let reloaded = self
            .conductor
            .load_wasms_into_ribosome_for_installed_app(app);
        reloaded.await.during("load the zomes")
    }
}

pub(crate) async fn add_coordinator(
    node: &Node,
    agent: &str,
    cell: &CellId,
    zome: &Coordinator,
) -> Result<()> {
    let (definition, wasm) = zome.definition().await;
    let zomes = vec![(zome.code.name.clone().into(), definition)];
    node.update_coordinators(cell, zomes, vec![wasm]).await?;
    // The update alone leaves the new zome without the types of its integrity zomes.
    node.reload(&agent.to_owned()).await
}

/// Gives each cell the real coordinators of `happ`, for Holochain's own ribosome to run.
pub(crate) async fn replace_placeholders(node: &Node, happ: &Happ) -> Result<()> {
    const ACTION: &str = "install the coordinators";
    node.mark_unresettable();
    for (app, installed) in Vec::from_iter(node.state().await?.installed_apps()) {
        for cell in Vec::from_iter(installed.all_cells()) {
            let Some(dna) = node.conductor.get_dna_def(&cell) else {
                continue;
            };
            let (mut zomes, mut wasms) = (Vec::new(), Vec::new());
            for (name, definition) in &dna.coordinator_zomes {
                let hash = dna.get_wasm_zome_hash(name).during(ACTION)?;
                let code = match happ.code_of(&hash).await {
                    Some((_, code)) => code.wasm.to_vec(),
                    None => node.definitions.code(hash.into()).await?,
                };
                let needs = definition.as_any_zome_def().dependencies();
                let zome = Coordinator::new(name.to_string(), code);
                let zome = needs
                    .iter()
                    .fold(zome, |zome, it| zome.depends_on(it.to_string()));
                let (definition, wasm) = zome.definition().await;
                zomes.push((name.clone(), definition));
                wasms.push(wasm);
            }
            node.update_coordinators(&cell, zomes, wasms).await?;
        }
        node.reload(app).await?;
    }
    Ok(())
}
