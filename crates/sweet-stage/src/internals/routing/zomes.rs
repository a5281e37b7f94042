//! The ribosome that runs a cell's zomes, and what they put on a scripted network's schedule.

use holochain::conductor::api::error::{ConductorApiError, ConductorApiResult};
use holochain::core::ribosome::Ribosome;
use holochain::prelude::ScheduledFn;

use super::runner::CellRunner;
use super::zome_call::failed;
use crate::data::CallError;
use crate::internals::ribosome::{OwnRibosome, load};
use crate::plan::Topology;

impl CellRunner {
    /// Holochain would try a function that does not exist, and drop it, within a tenth of a second.
    pub(super) async fn schedule(&self, function: &ScheduledFn) -> ConductorApiResult<()> {
        let (router, zome, name) = (self.router(), function.zome_name(), function.fn_name());
        let stock = self.stock_ribosome()?;
        let code = load(router, &self.node, self.agent, stock.dna_def(), zome).await;
        let code = code.map_err(ConductorApiError::other)?;
        if code.is_some_and(|it| !it.loaded.module.info().exports.contains_key(name.as_ref())) {
            let (zome, function) = (zome.to_string(), name.to_string());
            let site = router.site(self.agent, &zome, &function);
            let error = CallError::UnknownFunction {
                zome,
                function,
                nearest: None,
            };
            router.note_failed_callback(site, error);
            return Ok(());
        }
        let (now, state) = (router.now(), &mut *router.state.lock());
        let due = state.next_round.unwrap_or(now);
        state.scheduled.put(&self.cell, function, None, due);
        Ok(())
    }

    /// Our own on a scripted network, and otherwise Holochain's.
    pub async fn ribosome(&self) -> ConductorApiResult<Ribosome> {
        let (stock, scope) = (self.stock_ribosome()?, &self.scope);
        if self.router().plan.topology != Topology::Scripted {
            return Ok(stock);
        }
        let (router, node, dna) = (scope.router.clone(), self.node.clone(), stock.dna_def());
        let own = OwnRibosome::of(router, node, self.agent, scope.stack.clone(), dna).await;
        let Some(own) = own.map_err(ConductorApiError::other)? else {
            return Ok(stock);
        };
        let Some(loaded) = self.node.loaded_dna(&self.cell) else {
            return Ribosome::new(dna.clone(), own).await.map_err(failed);
        };
        let mut ribosome = Ribosome::new(loaded, own).await.map_err(failed)?;
        ribosome
            .update_dna_def(|_| Ok(dna.clone()))
            .map_err(failed)?;
        Ok(ribosome)
    }

    pub(super) fn stock_ribosome(&self) -> ConductorApiResult<Ribosome> {
        Ok(self.node.conductor.test_get_ribosome(&self.cell)?)
    }
}
