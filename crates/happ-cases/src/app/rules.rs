//! What a hApp's author adds to the checks of an exploration, and what they take from them.

use dance_source::{Diagnostic, Origin};

use crate::call::{Call, Expect};

/// In an invariant, the name of the agent that is asked.
pub(crate) const ASKER: &str = "me";

/// Lets one function, or all that touch one entry type, break one check.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Allowance {
    pub check: &'static str,
    pub name: String,
    pub(crate) is_of_a_type: bool,
    pub origin: Origin,
}

/// A call that every agent makes after agreement.
#[derive(Clone, Debug)]
pub struct Invariant {
    /// By which reports and `allow` know it.
    pub name: String,
    pub(crate) call: Call,
    /// Of the cell that it calls.
    pub(crate) role: String,
    /// What must hold of the call.
    pub expected: Vec<Expect>,
    pub(crate) origin: Origin,
}

/// The DNA hash that a role must keep.
#[derive(Clone, Debug)]
pub(crate) struct Pin {
    pub role: String,
    pub hash: String,
    /// An error at its line, with no words yet.
    pub place: Diagnostic,
}
