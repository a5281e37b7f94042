//! The cells that a conductor has, and their chains.

use holochain::conductor::api::{CellConductorApi, CellConductorReadHandleT};
use holochain::conductor::error::{ConductorError, ConductorResult};
use holochain::prelude::{
    Action, ActionHash, AgentPubKey, CellId, CloneCellId, ClonedCell, DisableCloneCellPayload,
    DnaHash, Record,
};
use holochain_conductor_api::state::ConductorState;
use holochain_state::DhtStoreRead;

use super::node::Node;
use crate::error::{During, Result};

impl Node {
    pub fn runs_a_cell_of(&self, agent: &AgentPubKey) -> bool {
        let cells = self.conductor.running_cell_ids();
        cells.iter().any(|cell| cell.agent_pubkey() == agent)
    }

    pub(super) async fn state(&self) -> Result<ConductorState> {
        let state = self.conductor.get_state_from_handle().await;
        state.during("read the conductor's state")
    }

    /// The id and cell of each clone in an app, disabled ones too, oldest first in each role.
    pub async fn clones(&self, app: &str) -> Result<Vec<(String, CellId)>> {
        let state = self.state().await?;
        let apps = state.installed_apps().get(app).into_iter();
        let clones = apps.flat_map(|app| app.clone_cells().chain(app.disabled_clone_cells()));
        let mut clones: Vec<_> = clones.collect();
        clones.sort_by_key(|(id, _)| (id.as_base_role_name(), id.as_clone_index()));
        let clones = clones.into_iter();
        Ok(clones.map(|(id, cell)| (id.to_string(), cell)).collect())
    }

    /// Creates or enables a clone, and has it hold its DHT as every other cell does.
    pub async fn start_clone(
        &self,
        starting: impl Future<Output = ConductorResult<ClonedCell>>,
    ) -> ConductorResult<ClonedCell> {
        self.mark_unresettable();
        let clone = self.host_start(Box::pin(starting)).await;
        let clone = clone.map_err(ConductorError::other)??;
        let held = self.set_full_arcs().await;
        held.map(|()| clone).map_err(ConductorError::other)
    }

    pub async fn disable_clone(&self, app: &String, cell: CellId) -> Result<()> {
        self.mark_unresettable();
        let clone_cell_id = CloneCellId::DnaHash(cell.dna_hash().clone());
        let conductor = CellConductorApi::new(self.conductor.clone(), cell);
        let payload = DisableCloneCellPayload { clone_cell_id };
        let disabled = conductor.disable_clone_cell(app, payload).await;
        disabled.during("disable a clone")
    }

    pub(in crate::internals) fn store(&self, dna: &DnaHash) -> Result<DhtStoreRead> {
        let store = self.conductor.get_dht_store(dna);
        Ok(store.during("open the DHT store")?.as_read())
    }

    /// An action of any author, if this conductor holds it. `doing` names the work in an error.
    pub async fn action(
        &self,
        dna: &DnaHash,
        hash: &ActionHash,
        doing: &str,
    ) -> Result<Option<Action>> {
        let signed = self.store(dna)?.retrieve_action(hash).await;
        Ok(signed.during(doing)?.map(|it| it.hashed.content))
    }

    /// The hash of a cell's last action, and how many actions its chain holds. None before genesis.
    pub async fn head(&self, cell: &CellId) -> Result<Option<(ActionHash, u32)>> {
        let store = self.store(cell.dna_hash())?;
        let head = store.chain_head_for_author(cell.agent_pubkey()).await;
        let head = head.during("read the chain head")?;
        Ok(head.map(|head| (head.action, head.seq + 1)))
    }

    /// These records of a cell's chain, with their private entries.
    pub async fn records(&self, cell: &CellId, hashes: &[ActionHash]) -> Result<Vec<Record>> {
        let store = self.store(cell.dna_hash())?;
        let mut records = Vec::new();
        for hash in hashes {
            let record = store.retrieve_record(hash, Some(cell.agent_pubkey())).await;
            let record = record.during("read a record")?.ok_or("it is incomplete");
            records.push(record.during("read a record")?);
        }
        Ok(records)
    }

    pub async fn chain(&self, cell: &CellId) -> Result<Vec<Record>> {
        let database = self.database(cell.dna_hash());
        let hashes = database.chain(cell.agent_pubkey()).await?;
        self.records(cell, &hashes).await
    }
}
