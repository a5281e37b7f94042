//! Gives an agent the coordinators of another build, and leaves its data.

use holochain::prelude::{CellId, CloneId, DnaWasm, DnaWasmHashed};

use super::ConductorGroup;
use crate::error::{During, Result};
use crate::happ::{Happ, ZomeCode};
use crate::internals::compiled::{compiled, supply};
use crate::internals::ribosome::has_known_imports;
use crate::plan::Topology;

impl ConductorGroup {
    /// In each of its cells, clones too. `happ` has the DNA hashes of the plan's.
    pub async fn upgrade(&self, agent: usize, happ: &Happ) -> Result<()> {
        self.check_joined(agent)?;
        let _turn = self.router.turns[agent].lock().await;
        for (name, cell) in self.cells(agent).await? {
            let role = match self.ids.cell(agent, &name) {
                Some(_) => name,
                None => CloneId::try_from(name)
                    .during("name a clone's role")?
                    .as_base_role_name(),
            };
            let upgraded = self.upgrade_cell(agent, &cell, happ, &role).await;
            upgraded.inspect_err(|_| self.node(agent).mark_unresettable())?;
        }
        Ok(())
    }

    async fn upgrade_cell(
        &self,
        agent: usize,
        cell: &CellId,
        happ: &Happ,
        role: &str,
    ) -> Result<()> {
        let (node, dna) = (self.node(agent), happ.dna(role)?);
        let (mut zomes, mut wasms) = (Vec::new(), Vec::new());
        let coordinators = happ.zomes(role)?.iter().filter(|it| !it.is_integrity);
        for (zome, code) in Vec::from_iter(dna.coordinator_zomes.iter().zip(coordinators)) {
            if self.is_replaced(role, code) {
                continue;
            }
            if self.plan.topology != Topology::Scripted || node.is_exposed() {
                supply(&node, &[compiled(&self.plan, code).await?]).await?;
            } else if self.plan.has_placeholders && !has_known_imports(&code.wasm) {
                self.give_holochain_the_code(agent).await?;
            }
            let wasm = DnaWasm::from(code.wasm.to_vec());
            wasms.push(DnaWasmHashed::with_pre_hashed(
                wasm,
                happ.hash_of(code).await,
            ));
            zomes.push(zome.clone());
        }
        node.update_coordinators(cell, zomes.clone(), wasms).await?;
        for (name, _) in zomes
            .iter()
            .filter(|_| self.router.is_in(agent, cell.dna_hash()))
        {
            self.compile(agent, cell, &name.0).await?;
        }
        Ok(())
    }

    /// Whether a coordinator of the test's own has taken this one's place.
    fn is_replaced(&self, role: &str, code: &ZomeCode) -> bool {
        let added = self.added.lock();
        let mut own = self.plan.coordinators.iter().chain(&*added);
        own.any(|it| it.role.as_deref() == Some(role) && it.code.name == code.name)
    }
}
