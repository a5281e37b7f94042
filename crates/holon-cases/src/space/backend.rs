//! The one thing that the lanes differ in: who answers a zome call.

use std::sync::Arc;
use std::time::Duration;

use holons_client::DanceTransport;
use holons_guest::read_dance_reply;
use holons_happ::COORDINATOR_ZOME;
use holons_model::{DanceRequestEnvelope, DanceResponseEnvelope, HolonError, encode};

use super::MissingAction;

/// One case's own space.
pub(crate) trait Space: Send + Sync {
    /// Calls a zome function, with MessagePack in and out.
    fn call(&self, zome: &str, function: &str, input: Vec<u8>) -> Result<Vec<u8>, CallFailure>;

    /// How many zome calls have been made since the space was restored.
    fn calls(&self) -> u64;

    /// How many actions are on the agent's chain that were not there when the space was restored.
    fn actions_written(&self) -> Result<u64, HolonError>;

    /// Gives the space up while a call may still be running in it.
    fn discard(&self) {}

    /// Its agents, unless this is the memory lane.
    fn network(&self) -> Option<&dyn Network> {
        None
    }

    #[cfg(feature = "conductor")]
    fn cast(&self) -> Option<&sweet_stage::Cast> {
        None
    }
}

/// What can be done to the agents of a space.
pub(crate) trait Network {
    /// The same space, through this agent's conductor.
    fn space_of(&self, agent: &str) -> Result<Arc<dyn Space>, HolonError>;

    fn set_online(&self, agent: &str, is_online: bool) -> Result<(), HolonError>;

    fn restart(&self, agent: &str) -> Result<(), HolonError>;

    /// Gives nothing once the online agents agree, or what they still lack after `limit`.
    fn await_agreement(&self, limit: Duration) -> Result<Vec<MissingAction>, HolonError>;

    /// How many actions of others the agent has refused.
    fn refusals(&self, agent: &str) -> Result<usize, HolonError>;
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum CallFailure {
    /// The function ran, and it or validation said no.
    #[error("{0}")]
    Refused(String),
    /// The call never reached the function, or broke in it.
    #[error("{0}")]
    Undelivered(String),
}

impl From<CallFailure> for HolonError {
    fn from(failure: CallFailure) -> Self {
        Self::ConductorError(failure.to_string())
    }
}

/// Sends each dance as one call to `dance_adapter`.
pub(super) struct SpaceTransport(pub(super) Arc<dyn Space>);

impl DanceTransport for SpaceTransport {
    fn send(&self, envelope: DanceRequestEnvelope) -> Result<DanceResponseEnvelope, HolonError> {
        read_dance_reply(
            &self
                .0
                .call(COORDINATOR_ZOME, "dance_adapter", encode(&envelope)?)?,
        )
    }
}
