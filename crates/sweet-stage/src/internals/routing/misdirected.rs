//! Notes a zome's call that never reached a function. Its caller gets only a text.

use holochain::conductor::CellError;
use holochain::conductor::api::error::{ConductorApiError, ConductorApiResult};
use holochain::conductor::error::ConductorResult;
use holochain::core::ribosome::error::RibosomeError;
use holochain::core::workflow::WorkflowError;
use holochain::holochain_wasmer_host::prelude::WasmErrorInner;
use holochain::prelude::{CellId, CloneId, RoleName, ZomeCallParams, ZomeCallResponse};

use super::runner::CellRunner;
use crate::data::IncidentKind;
use crate::internals::call_errors::wasm_error_in;
use crate::internals::ribosome::NetworkHooks;

impl CellRunner {
    /// Finds the cell of a role that a zome wants to call. A clone may well be missing.
    pub(super) async fn cell_for_a_zome(
        &self,
        own: &CellId,
        role: &RoleName,
    ) -> ConductorResult<Option<CellId>> {
        let (conductor, router) = (&self.node.conductor, self.router());
        let finding = conductor.find_cell_with_role_alongside_cell(own, role);
        let found = finding.await?;
        if found.is_none() && CloneId::try_from(role.clone()).is_err() {
            router.note(router.site(self.agent, "", role), IncidentKind::NotFound);
        }
        Ok(found)
    }

    /// Makes a call for a zome.
    pub(super) async fn for_a_zome<F: Future<Output = ConductorApiResult<ZomeCallResponse>>>(
        &self,
        call: ZomeCallParams,
        calling: impl FnOnce(ZomeCallParams) -> F,
    ) -> ConductorApiResult<ZomeCallResponse> {
        let router = self.router();
        let site = router.site(self.agent, &call.zome_name, &call.fn_name);
        let input = call.payload.0.clone();
        calling(call).await.inspect_err(|error| {
            if let Some(kind) = incident_in(error, &input) {
                router.note(site, kind);
            }
        })
    }
}

fn incident_in(error: &ConductorApiError, input: &[u8]) -> Option<IncidentKind> {
    if let Some(WasmErrorInner::Deserialize(bytes)) = wasm_error_in(error).map(|it| &it.error) {
        return (bytes == input).then_some(IncidentKind::BadInput);
    }
    let is_unknown = match error {
        // The zome's name is looked up before any workflow begins.
        ConductorApiError::CellError(CellError::RibosomeError(
            RibosomeError::ConductorApiError(_),
        )) => true,
        ConductorApiError::CellError(CellError::WorkflowError(error)) => {
            matches!(
                **error,
                WorkflowError::RibosomeError(RibosomeError::ZomeFnNotExists(..))
            )
        }
        _ => false,
    };
    is_unknown.then_some(IncidentKind::NotFound)
}
