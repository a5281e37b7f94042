//! Turns Holochain's nested errors into the kinds of [`CallError`].

use holochain::conductor::CellError;
use holochain::conductor::api::error::{ConductorApiError, ConductorApiResult};
use holochain::core::ribosome::error::RibosomeError;
use holochain::core::workflow::WorkflowError;
use holochain::holochain_wasmer_host::prelude::{WasmError, WasmErrorInner};
use holochain::prelude::{ZomeCallAuthorization, ZomeCallResponse};
use holochain_state::prelude::{IncompleteCommitReason, SourceChainError};

use crate::data::{CallError, RaisedAt};
use crate::error::StageError;
use crate::happ::Happ;

/// What Holochain puts before the reason that a `validate` callback gave.
const REJECTION_PREFIX: &str = "Validation failed while committing: ";

/// For the error of a call that was made on the raw conductor.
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

/// The error that a zome returned, if this is one.
pub(super) fn wasm_error_in(error: &ConductorApiError) -> Option<&WasmError> {
    let ConductorApiError::CellError(CellError::WorkflowError(error)) = error else {
        return None;
    };
    match &**error {
        WorkflowError::RibosomeError(RibosomeError::WasmRuntimeError(error)) => {
            error.downcast_ref()
        }
        _ => None,
    }
}

pub(crate) fn raised_at(error: &ConductorApiError) -> Option<RaisedAt> {
    wasm_error_in(error).map(|it| RaisedAt {
        module: it.module_path.clone(),
        line: it.line,
    })
}

/// Wasmer names it as in `"env"."__hc__sleep_1": unknown import`.
fn lacking_host_function(message: &str) -> Option<&str> {
    let (_, name) = message
        .split_once(": unknown import")?
        .0
        .rsplit_once("__hc__")?;
    Some(name.rsplit_once('_')?.0)
}

impl CallError {
    /// A call's result as MessagePack, or why there is none.
    pub(crate) fn from_response(
        response: ConductorApiResult<ZomeCallResponse>,
    ) -> Result<Vec<u8>, Self> {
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

    /// Adds the cause, where it is known and Holochain's text hides it.
    pub(crate) fn explained(mut self, happ: &Happ) -> Self {
        if let Self::Host { message } | Self::Other { message } = &mut self {
            let mut mismatches = happ.mismatches().iter();
            if let Some(mismatch) = mismatches.find(|it| it.explains(message)) {
                *message = format!("a capability grant has the wrong shape: {mismatch}");
            } else if let Some(function) = lacking_host_function(message) {
                *message = format!(
                    "a zome needs the host function `{function}`, which this Holochain lacks; build \
                     it with the hdk of Holochain {}",
                    holochain::HOLOCHAIN_VERSION
                );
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
                    WasmErrorInner::Deserialize(_) => Self::BadInput {
                        call: String::new(),
                        reason: None,
                    },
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_function_that_is_lacking_is_named() {
        let message = r#"ModuleBuild("a: Error while importing \"env\".\"__hc__sleep_1\": unknown import. Expected"#;
        assert_eq!(lacking_host_function(message), Some("sleep"));
        assert_eq!(lacking_host_function("__hc__sleep_1 failed"), None);
    }
}
