//! A conductor's app interfaces.

use std::sync::Arc;

use futures::{Stream, stream};
use happ_cases::ServedCall;
use holochain_conductor_api::{
    AppAuthenticationRequest, AppInterfaceInfo, AppRequest, AppResponse, ExternalApiWireError,
    ZomeCallParamsSigned,
};
use holochain_keystore::AgentPubKeyExt;
use sha2::{Digest, Sha512};
use sweet_stage::Effect;
use sweet_stage::holochain::prelude::{Signal, Timestamp, ZomeCallParams, ZomeCallResponse};
use tokio::sync::broadcast::Receiver;
use tokio::sync::broadcast::error::RecvError;

use crate::conductor::Conductor;
use crate::error::{Error, Result};
use crate::wire::{Access, Port, Socket, request_in};

/// Gives the port's number.
pub async fn open(conductor: &Arc<Conductor>, interface: AppInterfaceInfo) -> Result<u16> {
    let (owner, only_app) = (conductor.clone(), interface.installed_app_id.clone());
    let serving = move |socket| {
        let serving = serve(socket, owner.clone(), only_app.clone());
        async { serving.await.unwrap_or_default() }
    };
    let access = Access::Origins(interface.allowed_origins.clone());
    let opened = Port::open(interface.port, access, serving).await?;
    let port = opened.number;
    conductor.ports.lock().push(opened);
    (conductor.interfaces.lock()).push(AppInterfaceInfo { port, ..interface });
    Ok(port)
}

/// None if the client was refused.
async fn serve(
    mut socket: Socket,
    conductor: Arc<Conductor>,
    only_app: Option<String>,
) -> Option<()> {
    let AppAuthenticationRequest { token } = socket.authentication().await?;
    let id = conductor.tokens.lock().redeem(&token, Timestamp::now())?;
    let app = conductor
        .app(&id)
        .ok()
        .filter(|_| only_app.is_none_or(|it| it == id))?;
    let signals = stream::select_all(
        app.member
            .signals()
            .await
            .ok()?
            .map(|it| Box::pin(all_of(it))),
    );
    socket
        .serve(signals, |request| answer(&conductor, &id, request))
        .await;
    Some(())
}

/// As on Holochain, a client that falls too far behind loses signals.
fn all_of(receiver: Receiver<Signal>) -> impl Stream<Item = Signal> {
    stream::unfold(receiver, |mut receiver| async {
        loop {
            match receiver.recv().await {
                Ok(signal) => return Some((signal, receiver)),
                Err(RecvError::Lagged(_)) => {}
                Err(RecvError::Closed) => return None,
            }
        }
    })
}

async fn answer(conductor: &Conductor, id: &str, bytes: Vec<u8>) -> Result<AppResponse> {
    let (request, app) = (request_in(&bytes)?, conductor.app(id));
    let effect = match &request {
        AppRequest::AppInfo => {
            let Ok(app) = app else {
                return Ok(AppResponse::AppInfo(None));
            };
            return Ok(AppResponse::AppInfo(app.info().await?));
        }
        AppRequest::CallZome(signed) => match checked(signed).await {
            Some(params) => return call(conductor, params).await,
            // Holochain says what is wrong with it.
            None => Effect::Reads,
        },
        AppRequest::DumpNetworkMetrics { .. }
        | AppRequest::ListWasmHostFunctions
        | AppRequest::GetCountersigningSessionState(_) => Effect::Reads,
        AppRequest::CreateCloneCell(_)
        | AppRequest::DisableCloneCell(_)
        | AppRequest::EnableCloneCell(_) => Effect::Changes,
        _ => return Err(Error::lacking_request("app", &bytes)),
    };
    Ok(app?.member.ask_app(request, effect).await?)
}

/// The call, if it can be read and has its caller's signature.
async fn checked(signed: &ZomeCallParamsSigned) -> Option<ZomeCallParams> {
    let call: ZomeCallParams = signed.bytes.decode().ok()?;
    let digest = Sha512::digest(signed.bytes.as_bytes())[..].into();
    let checking = call
        .provenance
        .verify_signature_raw(&signed.signature, digest);
    checking.await.ok()?.then_some(call)
}

async fn call(conductor: &Conductor, params: ZomeCallParams) -> Result<AppResponse> {
    let app = conductor.app_with(&params.cell_id)?;
    let (response, trace) = app.member.call(params).await?;
    conductor.network.keep_log_of(&trace);
    let error = match response {
        Ok(ZomeCallResponse::Ok(output)) => return Ok(AppResponse::ZomeCalled(output.into())),
        Ok(refusal) => in_holochains_words(refusal),
        Err(error) => error.into(),
    };
    let members = conductor.network.members();
    let inside =
        || tokio::task::block_in_place(|| ServedCall::of(&trace, &app.served.app, &members));
    Err(Error::Holochain(
        error,
        (!trace.events.is_empty()).then(inside),
    ))
}

/// Tests match on these texts.
fn in_holochains_words(refusal: ZomeCallResponse) -> ExternalApiWireError {
    match refusal {
        ZomeCallResponse::Unauthorized(reason, secret, zome, function) => {
            ExternalApiWireError::ZomeCallUnauthorized(format!(
                "Call was not authorized with reason {reason:?}, cap secret {secret:?} to call the \
                 function {function} in zome {zome}"
            ))
        }
        ZomeCallResponse::CountersigningSession(why) => {
            ExternalApiWireError::CountersigningSessionError(format!(
                "A countersigning session has failed to start on this zome call because: {why}"
            ))
        }
        other => ExternalApiWireError::internal(format!("{other:?}")),
    }
}
