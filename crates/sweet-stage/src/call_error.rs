//! Why a zome call failed, sorted out of Holochain's nested errors.

use holochain::conductor::CellError;
use holochain::conductor::api::error::{ConductorApiError, ConductorApiResult};
use holochain::core::ribosome::error::RibosomeError;
use holochain::core::workflow::WorkflowError;
use holochain::holochain_wasmer_host::prelude::{WasmError, WasmErrorInner};
use holochain::prelude::{AnyDhtHash, ZomeCallAuthorization, ZomeCallResponse};
use holochain_state::prelude::{IncompleteCommitReason, SourceChainError};

use crate::{Happ, StageError};

/// What Holochain puts before the reason that a `validate` callback gave.
const REJECTION_PREFIX: &str = "Validation failed while committing: ";

/// Why a zome call failed. Whichever it is, the call wrote nothing to its own cell, except for
/// `Codec` on a result, `Revoked` during a call, and `Other` for callbacks that did not end.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CallError {
    /// An integrity zome's `validate` refused something that the call wrote.
    #[error("rejected by an integrity zome: {reason}")]
    #[non_exhaustive]
    Rejected {
        /// The zome's own text, exactly.
        reason: String,
    },
    /// Holochain's own rules refused something that the call wrote, such as an oversized tag.
    #[error("refused by Holochain's system validation: {reason}")]
    #[non_exhaustive]
    InvalidCommit {
        /// Holochain's text.
        reason: String,
    },
    /// The function returned `WasmErrorInner::Guest`.
    #[error("the zome returned an error: {message}")]
    #[non_exhaustive]
    Guest {
        /// The zome's own text, exactly.
        message: String,
    },
    /// The function passed on an error from a host function.
    #[error("a host function failed: {message}")]
    #[non_exhaustive]
    Host {
        /// Holochain's text.
        message: String,
    },
    /// The zome could not decode the input as its function's argument.
    #[error("the zome could not decode the input")]
    BadInput,
    /// The WASM stopped abruptly: a panic, or a spent meter.
    #[error("the zome trapped: {message}")]
    #[non_exhaustive]
    Trap {
        /// The WASM runtime's text.
        message: String,
    },
    /// The hApp has no such zome.
    #[error("there is no zome {zome:?}{}", hint(nearest))]
    #[non_exhaustive]
    UnknownZome {
        /// The name that was called.
        zome: String,
        /// The most similar name that exists.
        nearest: Option<String>,
    },
    /// The zome exports no such function.
    #[error("zome {zome:?} has no function {function:?}{}", hint(nearest))]
    #[non_exhaustive]
    UnknownFunction {
        /// The zome.
        zome: String,
        /// The name that was called.
        function: String,
        /// The most similar name that it exports.
        nearest: Option<String>,
    },
    /// Something else wrote to the chain during the call. Calls through a [`Zome`](crate::Zome)
    /// take turns, so it was a callback, a remote call, a use of the raw conductor, or an overlap
    /// that the test asked for.
    #[error("the chain head moved during the call")]
    HeadMoved,
    /// Validation needs data that the agent cannot find.
    #[error("validation could not find {hashes:?}")]
    #[non_exhaustive]
    MissingDependency {
        /// What it asked for.
        hashes: Vec<AnyDhtHash>,
    },
    /// The input could not be encoded, or the result is not of the type asked for.
    #[error("{message}")]
    #[non_exhaustive]
    Codec {
        /// Which of the two, and why.
        message: String,
    },
    /// The handle belongs to a lease that has ended.
    #[error("the lease has ended")]
    Revoked,
    /// Anything else.
    #[error("{message}")]
    #[non_exhaustive]
    Other {
        /// The error's text.
        message: String,
    },
    /// The cell's agent does not let the caller call this function.
    #[error("the call is not authorised: {reason}")]
    #[non_exhaustive]
    Unauthorized {
        /// Whether a grant is lacking, or the caller is blocked.
        reason: String,
    },
}

fn hint(nearest: &Option<String>) -> String {
    let hint = nearest.as_ref().map(|it| format!("; did you mean {it:?}?"));
    hint.unwrap_or_default()
}

/// Sorts the error of a call that was made on the raw conductor.
impl From<ConductorApiError> for CallError {
    fn from(error: ConductorApiError) -> Self {
        let message = error.to_string();
        let error = match error {
            ConductorApiError::CellError(CellError::WorkflowError(error)) => error,
            ConductorApiError::Other(error) => {
                let ours = error.downcast().map(|error| Self::from_stage(*error));
                return ours.unwrap_or(Self::Other { message });
            }
            _ => return Self::Other { message },
        };
        match *error {
            WorkflowError::SourceChainError(error) => Self::from_chain(error),
            WorkflowError::RibosomeError(error) => Self::from_ribosome(error),
            _ => Self::Other { message },
        }
    }
}

impl CallError {
    /// A call's result as MessagePack, or why there is none.
    pub(crate) fn sort(response: ConductorApiResult<ZomeCallResponse>) -> Result<Vec<u8>, Self> {
        let reason = match response? {
            ZomeCallResponse::Ok(output) => return Ok(output.0),
            ZomeCallResponse::Unauthorized(ZomeCallAuthorization::BadCapGrant, ..) => {
                "no capability grant covers this caller, secret and function"
            }
            ZomeCallResponse::Unauthorized(ZomeCallAuthorization::BlockedProvenance, ..) => {
                "the caller is blocked"
            }
            other => {
                let message = other.to_string();
                return Err(Self::Other { message });
            }
        };
        let reason = reason.to_owned();
        Err(Self::Unauthorized { reason })
    }

    pub(crate) fn from_stage(error: StageError) -> Self {
        match error {
            StageError::Call(error) => error,
            StageError::Revoked => Self::Revoked,
            other => Self::Other {
                message: other.to_string(),
            },
        }
    }

    /// Adds the cause, where it is known and Holochain's text hides it.
    pub(crate) fn explained(mut self, happ: &Happ) -> Self {
        if let Self::Host { message } | Self::Other { message } = &mut self {
            let mut mismatches = happ.mismatches().iter();
            if let Some(mismatch) = mismatches.find(|it| it.explains(message)) {
                *message = format!("a capability grant has the wrong shape: {mismatch}");
            } else if let Some(full) = StageError::of_a_full_disk(message) {
                *message = full.to_string();
            }
        }
        self
    }

    fn from_chain(error: SourceChainError) -> Self {
        match error {
            SourceChainError::InvalidCommit(reason) => {
                match reason.strip_prefix(REJECTION_PREFIX) {
                    Some(reason) => Self::Rejected {
                        reason: reason.to_owned(),
                    },
                    None => Self::InvalidCommit { reason },
                }
            }
            SourceChainError::IncompleteCommit(IncompleteCommitReason::DepMissingFromDht(
                hashes,
            )) => Self::MissingDependency { hashes },
            SourceChainError::HeadMoved(..) => Self::HeadMoved,
            other => Self::Other {
                message: other.to_string(),
            },
        }
    }

    fn from_ribosome(error: RibosomeError) -> Self {
        let message = error.to_string();
        match error {
            RibosomeError::ZomeFnNotExists(zome, function) => Self::UnknownFunction {
                zome: zome.to_string(),
                function: function.to_string(),
                nearest: None,
            },
            RibosomeError::WasmRuntimeError(error) => match error.downcast::<WasmError>() {
                Ok(WasmError { error, .. }) => match error {
                    WasmErrorInner::Guest(message) => Self::Guest { message },
                    WasmErrorInner::Host(message) => Self::Host { message },
                    WasmErrorInner::Deserialize(_) => Self::BadInput,
                    WasmErrorInner::CallError(message) => Self::Trap { message },
                    _ => Self::Other { message },
                },
                Err(trap) => Self::Trap {
                    message: trap.message(),
                },
            },
            _ => Self::Other { message },
        }
    }
}
