//! Calls that take Holochain's own path. What they wrote is read from the chains afterwards.

use std::sync::atomic::Ordering;

use holochain::conductor::api::error::{ConductorApiError, ConductorApiResult};
use holochain::prelude::{CellId, Timestamp, ZomeCallParams, ZomeCallResponse};

use super::runner::CellRunner;
use super::scope::Writes;
use super::zome_call::failed;
use crate::error::Result;

impl CellRunner {
    pub(super) async fn call_on_stock(
        &self,
        call: ZomeCallParams,
    ) -> ConductorApiResult<ZomeCallResponse> {
        self.router().is_quiet.store(false, Ordering::SeqCst);
        let before = self.chain_lengths().await;
        let before = before.map_err(ConductorApiError::other)?;
        let calling = async {
            let response = self.node.conductor.call_zome(call).await;
            // What is stamped later is a callback's.
            Ok((response, Timestamp::now()))
        };
        let (response, end) = self.host(calling).await?;
        for (cell, length) in before {
            let database = self.node.database(cell.dna_hash());
            let actions = database.actions_between(cell.agent_pubkey(), length, end);
            let actions = actions.await.map_err(ConductorApiError::other)?;
            if !actions.is_empty() {
                self.scope.note(Writes {
                    agent: self.agent,
                    cell,
                    actions,
                    is_strict: false,
                });
            }
        }
        response?.map_err(failed)
    }

    /// Of each cell on this conductor. The called one is last, since it commits last.
    async fn chain_lengths(&self) -> Result<Vec<(CellId, u32)>> {
        let mut lengths = Vec::new();
        for cell in self.node.conductor.running_cell_ids() {
            let head = self.node.head(&cell).await?;
            lengths.push((cell, head.map_or(0, |it| it.1)));
        }
        lengths.sort_by_key(|(cell, _)| (*cell == self.cell, cell.clone()));
        Ok(lengths)
    }
}
