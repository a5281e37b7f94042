//! The ribosome that runs a cell's zomes, and what they put on a scripted network's schedule.
#![allow(clippy::result_large_err, reason = "the error is Holochain's")]

use holochain::conductor::api::error::{ConductorApiError, ConductorApiResult};
use holochain::core::ribosome::Ribosome;
use holochain::prelude::ScheduledFn;

use super::port::Port;
use super::run::failed;
use crate::CallError;
use crate::plan::Wiring;
use crate::ribosome::OwnRibosome;

impl Port {
    /// Holochain would try a function that does not exist, and drop it, within a tenth of a second.
    pub(super) fn schedule(&self, function: &ScheduledFn) -> ConductorApiResult<()> {
        let (board, zome, name) = (self.board(), function.zome_name(), function.fn_name());
        let hash = self.stock_ribosome()?.dna_def().get_wasm_zome_hash(zome)?;
        let loaded = self.node.loaded(&hash);
        if loaded.is_some_and(|it| !it.module.info().exports.contains_key(name.as_ref())) {
            let (zome, function) = (zome.to_string(), name.to_string());
            let site = board.site(self.agent, &zome, &function);
            let nearest = None;
            board.note_failed_callback(
                site,
                CallError::UnknownFunction {
                    zome,
                    function,
                    nearest,
                },
            );
            return Ok(());
        }
        let (now, state) = (board.now(), &mut *board.state.lock());
        let due = state.next_round.unwrap_or(now);
        state.timetable.put(&self.cell, function, None, due);
        Ok(())
    }

    /// Our own on a scripted network, and otherwise Holochain's.
    pub async fn ribosome(&self) -> ConductorApiResult<Ribosome> {
        let (stock, errand) = (self.stock_ribosome()?, &self.errand);
        if self.board().plan.wiring != Wiring::Scripted {
            return Ok(stock);
        }
        let (board, node, dna) = (errand.board.clone(), self.node.clone(), stock.dna_def());
        let own = OwnRibosome::of(board, node, self.agent, errand.stack.clone(), dna).await;
        match own.map_err(ConductorApiError::other)? {
            Some(own) => Ribosome::new(dna.clone(), own).await.map_err(failed),
            None => Ok(stock),
        }
    }

    pub(super) fn stock_ribosome(&self) -> ConductorApiResult<Ribosome> {
        Ok(self.node.conductor.test_get_ribosome(&self.cell)?)
    }
}
