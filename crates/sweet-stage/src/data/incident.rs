//! What zomes do that Holochain tells no client of.

use super::call_error::CallError;

/// Something that went wrong in a zome, whether or not the test's call showed it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Incident {
    /// Where it happened.
    pub site: Site,
    /// What happened.
    pub kind: IncidentKind,
}

/// A function or a callback of one agent.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Site {
    /// The name of the agent in whose cell it runs.
    pub agent: String,
    /// Its zome.
    pub zome: String,
    /// Its name.
    pub function: String,
}

/// The kinds of [`Incident`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum IncidentKind {
    /// It panicked, with this text of the WASM runtime.
    Panicked(String),
    /// It spent Holochain's meter, with this text of the WASM runtime.
    OutOfInstructions(String),
    /// It asked for more memory than [`Limits`](crate::Limits) allows, with this text of the WASM runtime.
    OutOfMemory(String),
    /// It was called deeper than [`Limits`](crate::Limits) allows. These functions kept waiting.
    TooDeep(Vec<String>),
    /// A zome called it, and it does not exist. If its role does not, that stands in its name's place.
    NotFound,
    /// A zome called it with an input that it cannot decode.
    BadInput,
    /// It is a `post_commit`, a `recv_remote_signal` or a scheduled function, and it failed.
    CallbackFailed(CallError),
    /// It wrote to a chain in strict order, and so did this other, which Holochain runs beside it.
    RacesWith(Site),
    /// It logged this with `error!`.
    LoggedError(String),
}

/// A `post_commit`, `recv_remote_signal` or scheduled function that failed. Holochain tells nobody.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{agent}'s {zome}::{function} failed: {error}")]
#[non_exhaustive]
pub struct CallbackFailure {
    /// The name of the agent in whose cell it ran.
    pub agent: String,
    /// Its zome.
    pub zome: String,
    /// Its name.
    pub function: String,
    /// Why it failed.
    pub error: CallError,
}

impl std::fmt::Display for Site {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}'s {}", self.agent, self.function)
    }
}
