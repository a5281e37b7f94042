//! Calls that take Holochain's own path. What they wrote is read from the chains afterwards.

use std::sync::atomic::Ordering;

use holochain::conductor::api::error::{ConductorApiError, ConductorApiResult};
use holochain::prelude::{CellId, ZomeCallParams, ZomeCallResponse};

use super::errand::Writes;
use super::port::Port;
use super::run::failed;
use crate::error::Result;

impl Port {
    pub(super) async fn call_on_stock(
        &self,
        call: ZomeCallParams,
    ) -> ConductorApiResult<ZomeCallResponse> {
        self.board().is_quiet.store(false, Ordering::SeqCst);
        let before = self
            .chain_lengths()
            .await
            .map_err(ConductorApiError::other)?;
        let response = self.host(self.node.conductor.call_zome(call)).await;
        let response = response.and_then(|it| it.map_err(failed));
        for (cell, length) in before {
            let database = self.node.database(cell.dna_hash());
            let commits = database.commits_from(cell.agent_pubkey(), length).await;
            let mut commits = commits.map_err(ConductorApiError::other)?;
            if cell == self.cell {
                // A later commit is that of a callback.
                commits.truncate(response.is_ok().into());
            }
            for actions in commits {
                let (agent, cell) = (self.agent, cell.clone());
                self.errand.note(Writes {
                    agent,
                    cell,
                    actions,
                    is_strict: false,
                });
            }
        }
        response
    }

    /// Of each cell on this conductor. The port's own is last, since it commits last.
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
