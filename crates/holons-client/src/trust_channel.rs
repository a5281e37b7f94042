//! The client's end of the wire.

use std::fmt;
use std::sync::Arc;

use holons_core::{DanceInitiator, SessionScope, TransactionContext};
use holons_model::{
    DanceRequest, DanceRequestEnvelope, DanceResponse, DanceResponseEnvelope, HolonError,
    SessionStateWire, TxId,
};
use tracing::debug;

/// Delivers an envelope to a guest's `dance_adapter`, and blocks until it answers.
pub trait DanceTransport: Send + Sync {
    /// Sends one request. An error means that no reply came.
    fn send(&self, envelope: DanceRequestEnvelope) -> Result<DanceResponseEnvelope, HolonError>;
}

/// Sends each dance with the session state that it needs, and checks the reply before any of it
/// enters the transaction. It neither authenticates nor encrypts.
pub struct TrustChannel {
    transport: Arc<dyn DanceTransport>,
}

impl TrustChannel {
    /// A channel over `transport`.
    pub fn new(transport: Arc<dyn DanceTransport>) -> Self {
        Self { transport }
    }
}

impl DanceInitiator for TrustChannel {
    fn initiate_dance(
        &self,
        context: &Arc<TransactionContext>,
        request: DanceRequest,
    ) -> DanceResponse {
        let (dance, tx_id) = (request.dance_name.clone(), context.tx_id());
        let exchanged = context.exchange_session(SessionScope::of(&request), |session| {
            debug!(
                dance,
                tx = tx_id.0,
                staged = session.staged_holons.holons.len(),
                transient = session.transient_holons.holons.len(),
                "sending a dance"
            );
            let session = Some(session);
            let reply = self
                .transport
                .send(DanceRequestEnvelope { request, session })?;
            open_reply(reply, tx_id)
        });
        let response = exchanged.unwrap_or_else(|error| Err(error).into());
        debug!(
            dance,
            status = %response.status_code,
            description = response.description,
            "the dance ended"
        );
        response
    }
}

impl fmt::Debug for TrustChannel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TrustChannel").finish_non_exhaustive()
    }
}

fn open_reply(
    reply: DanceResponseEnvelope,
    tx_id: TxId,
) -> Result<(DanceResponse, SessionStateWire), HolonError> {
    let Some(session) = reply.session else {
        // A guest that refuses a session need not send it back, and its reason matters more.
        reply.response.into_result()?;
        let fault = "the reply has no session state".to_owned();
        return Err(HolonError::InvalidWireFormat(fault));
    };
    match session.tx_id {
        Some(id) if id == tx_id => Ok((reply.response, session)),
        Some(id) => Err(HolonError::CrossTransactionReference(format!(
            "the reply is for transaction {id}, not for transaction {tx_id}"
        ))),
        None => Err(HolonError::InvalidParameter(
            "the reply's session state has no transaction id".to_owned(),
        )),
    }
}
