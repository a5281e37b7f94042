//! Why a zome call failed.

use holochain::prelude::AnyDhtHash;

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
    #[error("the zome could not decode the input{}", cause(call, reason))]
    #[non_exhaustive]
    BadInput {
        /// As in `alice called notes::add_note`. Empty unless a [`Zome`](crate::Zome) made the call.
        call: String,
        /// Serde's text, if it could be found.
        reason: Option<String>,
    },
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

/// Where a zome's source made an error, as `wasm_error!` records it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RaisedAt {
    /// As in `forum::posts`.
    pub module: String,
    /// The line of that module's file.
    pub line: u32,
}

fn cause(call: &str, reason: &Option<String>) -> String {
    match reason {
        Some(reason) if !call.is_empty() => format!(" ({call}: {reason})"),
        Some(_) | None => String::new(),
    }
}

fn hint(nearest: &Option<String>) -> String {
    let hint = nearest.as_ref().map(|it| format!("; did you mean {it:?}?"));
    hint.unwrap_or_default()
}
