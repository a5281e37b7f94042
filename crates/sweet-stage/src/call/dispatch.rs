//! Hands a call to Holochain's zome-call workflow.

use std::sync::Arc;

use holochain::conductor::CellError;
use holochain::conductor::api::error::ConductorApiError;
use holochain::core::ribosome::ZomeCallInvocation;
use holochain::core::workflow::{CallZomeWorkflowArgs, call_zome_workflow};
use holochain::prelude::{CellId, ExternIO, Timestamp, ZomeCallParams, ZomeCallResponse};
use holochain_p2p::HolochainP2pDna;
use holochain_state::host_fn_workspace::SourceChainWorkspace;

use super::CallError;
use crate::conductor::Node;
use crate::exported_functions;
use crate::suggest::nearest;

/// Runs the `init` callbacks of a cell, unless they have run.
pub(crate) async fn initialise(node: &Node, cell: &CellId) -> Result<(), CallError> {
    let (nonce, expires_at) = holochain_nonce::fresh_nonce(Timestamp::now()).map_err(other)?;
    let call = node.conductor.call_zome(ZomeCallParams {
        provenance: cell.agent_pubkey().clone(),
        cell_id: cell.clone(),
        // For this function Holochain initialises every zome, and never looks at the name.
        zome_name: "".into(),
        fn_name: "init".into(),
        cap_secret: None,
        payload: ExternIO(Vec::new()),
        nonce,
        expires_at,
    });
    let result = node.host(Box::pin(call)).await;
    let result = result.map_err(CallError::from_stage)??;
    result.map(drop).map_err(CallError::from_ribosome)
}

/// Makes Holochain compile a zome, which it otherwise leaves until the first call.
pub(crate) async fn compile(node: &Node, cell: &CellId, zome: &str) -> Result<(), CallError> {
    match dispatch(node, cell, zome, "no function has this name", Vec::new()).await {
        Ok(_) | Err(CallError::UnknownFunction { .. }) => Ok(()),
        Err(error) => Err(other(format!("zome {zome:?} does not compile: {error}"))),
    }
}

/// Does what Holochain's `Cell::call_zome` does, but for its first step. That step reads the whole
/// source chain to learn whether `init` has run, and in a template it always has.
pub(super) async fn dispatch(
    node: &Node,
    cell: &CellId,
    zome: &str,
    function: &str,
    payload: Vec<u8>,
) -> Result<Vec<u8>, CallError> {
    if function == "init" {
        initialise(node, cell).await?;
        let passed = ExternIO::encode(holochain::prelude::InitCallbackResult::Pass);
        return passed.map(|bytes| bytes.0).map_err(other);
    }
    let conductor = &node.conductor;
    let (dna, agent) = (cell.dna_hash(), cell.agent_pubkey());
    let triggers = conductor.get_cell_triggers(cell).await?;
    let ribosome = conductor.test_get_ribosome(cell).map_err(other)?;
    let zome = ribosome.dna_def().get_zome(&zome.into()).map_err(other)?;
    let (nonce, expires_at) = holochain_nonce::fresh_nonce(Timestamp::now()).map_err(other)?;
    let keystore = conductor.keystore().clone();
    let store = conductor.get_dht_store(dna)?;
    let workspace = SourceChainWorkspace::new(store, keystore.clone(), agent.clone());
    let network = HolochainP2pDna::new(conductor.holochain_p2p().clone(), dna.clone());
    let arguments = CallZomeWorkflowArgs {
        ribosome: ribosome.clone(),
        invocation: ZomeCallInvocation {
            cell_id: cell.clone(),
            zome: zome.clone(),
            cap_secret: None,
            fn_name: function.into(),
            payload: Arc::new(Some(ExternIO(payload)).into()),
            provenance: agent.clone(),
            nonce,
            expires_at,
        },
        signal_tx: conductor.get_signal_tx(cell).await.map_err(other)?,
        conductor_handle: conductor.clone(),
        is_root_zome_call: true,
        cell_id: cell.clone(),
    };
    let workflow = call_zome_workflow(
        workspace.await.map_err(other)?,
        Arc::new(network),
        keystore,
        arguments,
        triggers.sys_validation,
        triggers.integrate_dht_ops,
        triggers.publish_dht_ops,
        triggers.countersigning,
    );
    let result = node.host(Box::pin(workflow)).await;
    let mut error = match result.map_err(CallError::from_stage)? {
        Ok(Ok(ZomeCallResponse::Ok(output))) => return Ok(output.0),
        Ok(Ok(refusal)) => other(refusal),
        Ok(Err(error)) => CallError::from_ribosome(error),
        Err(error) => ConductorApiError::from(CellError::from(Box::new(error))).into(),
    };
    if let CallError::UnknownFunction { nearest: slot, .. } = &mut error
        && let Ok(wasm) = node.definitions.code(zome.zome_def().zome_hash()).await
    {
        *slot = nearest(function, exported_functions(&wasm).unwrap_or_default());
    }
    Err(error)
}

fn other(error: impl ToString) -> CallError {
    CallError::Other {
        message: error.to_string(),
    }
}
