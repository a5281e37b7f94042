//! Why a request was not done, and how a client is told.

use happ_cases::{AppError, ServedCall};
use holochain_conductor_api::ExternalApiWireError;
use serde::Serialize;
use sweet_stage::StageError;
use sweet_stage::holochain::conductor::api::error::ConductorApiError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("dance does not have {0}")]
    Lacking(String),
    #[error("{0}")]
    Invalid(String),
    #[error("cannot open a port: {0}")]
    Port(#[from] std::io::Error),
    #[error(transparent)]
    Stage(#[from] StageError),
    #[error(transparent)]
    App(#[from] AppError),
    /// What Holochain answers, with what the zome did if it ran.
    #[error("{0:?}")]
    Holochain(ExternalApiWireError, Option<ServedCall>),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// As Holochain's answer of this kind. Its client does not look at the last field.
#[derive(Serialize)]
#[serde(tag = "type", rename = "error")]
pub struct ErrorAnswer {
    value: ExternalApiWireError,
    zome: Option<ServedCall>,
}

impl Error {
    /// For a request that Holochain has, by the name under which it was sent.
    pub fn lacking_request(interface: &str, request: &[u8]) -> Self {
        #[derive(serde::Deserialize)]
        struct Named {
            r#type: String,
        }
        let name = rmp_serde::from_slice(request).map_or(String::new(), |it: Named| it.r#type);
        Self::Lacking(format!("the {interface} request `{name}`"))
    }
}

impl From<ConductorApiError> for Error {
    fn from(error: ConductorApiError) -> Self {
        Self::Holochain(error.into(), None)
    }
}

impl From<Error> for ErrorAnswer {
    fn from(error: Error) -> Self {
        let (value, zome) = match error {
            Error::Holochain(error, zome) => (error, zome),
            Error::Stage(StageError::GenesisRefused { message, .. }) => {
                (ExternalApiWireError::internal(message), None)
            }
            Error::Lacking(_)
            | Error::Invalid(_)
            | Error::Port(_)
            | Error::Stage(_)
            | Error::App(_) => (ExternalApiWireError::internal(error), None),
        };
        Self { value, zome }
    }
}
