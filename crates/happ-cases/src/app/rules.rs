//! What a hApp's author adds to the checks of an exploration, and what they take from them.

use dance_source::Origin;

use crate::check_kind::CheckKind;
use crate::step::{Call, Expect};

/// In an invariant, the name of the agent that is asked.
pub(crate) const ASKER: &str = "me";

/// Lets one function, or all that touch one entry type, break one check.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Allowance {
    pub check: CheckKind,
    pub name: String,
    pub(crate) is_of_a_type: bool,
    pub origin: Origin,
}

/// A call that every agent makes after agreement.
#[derive(Clone, Debug)]
pub struct Invariant {
    pub name: String,
    pub(crate) call: Call,
    /// Of the cell that it calls.
    pub(crate) role: String,
    pub expected: Vec<Expect>,
    pub(crate) origin: Origin,
}
