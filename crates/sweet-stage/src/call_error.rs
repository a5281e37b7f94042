//! Why a zome call failed.

use std::cell::RefCell;
use std::fmt;

use holochain::prelude::AnyDhtHash;

thread_local! {
    /// `BadInput` has no field for its cause, and programs match on it as it is.
    static LAST_BAD_INPUT: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Why a zome call failed. Whichever it is, the call wrote nothing to its own cell, except for
/// `Codec` on a result, `Revoked` during a call, and `Other` for callbacks that did not end.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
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
    ///
    /// Until its thread's next call, it prints with the call's name and serde's reason.
    /// [`Outcome::bad_input`](crate::Outcome::bad_input) keeps the reason for good.
    #[error("the zome could not decode the input{}", last_bad_input())]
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

/// Notes how this thread's latest call ended.
pub(crate) fn note_bad_input(call: &str, reason: Option<&str>) {
    LAST_BAD_INPUT.set(reason.map(|reason| format!(" ({call}: {reason})")));
}

fn last_bad_input() -> String {
    LAST_BAD_INPUT.with_borrow(|it| it.clone().unwrap_or_default())
}

/// As if derived, but `BadInput` has its cause, since this is what `?` and `unwrap` print.
impl fmt::Debug for CallError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        macro_rules! each {
            ($($kind:ident { $($field:ident),* })*) => {
                match self {
                    Self::BadInput => write!(f, "BadInput{}", last_bad_input()),
                    $(Self::$kind { $($field),* } => {
                        f.debug_struct(stringify!($kind))$(.field(stringify!($field), $field))*.finish()
                    })*
                }
            };
        }
        each! {
            Rejected { reason } InvalidCommit { reason } Unauthorized { reason }
            Guest { message } Host { message } Trap { message } Codec { message } Other { message }
            UnknownZome { zome, nearest } UnknownFunction { zome, function, nearest }
            MissingDependency { hashes } HeadMoved {} Revoked {}
        }
    }
}

fn hint(nearest: &Option<String>) -> String {
    let hint = nearest.as_ref().map(|it| format!("; did you mean {it:?}?"));
    hint.unwrap_or_default()
}
