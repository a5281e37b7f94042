//! A zome call as a case has it, and what the case expects of it.

use crate::term::Term;

/// The kinds of action that a call can write.
pub(crate) const WRITES: [&str; 7] = [
    "create",
    "update",
    "delete",
    "create_link",
    "delete_link",
    "open_chain",
    "close_chain",
];

/// What `costs` is a pattern over.
pub(crate) const MEASURES: [&str; 4] = ["instructions", "host_calls", "reads", "writes"];

/// A zome call, before its names have values.
#[derive(Clone, Debug, Default)]
pub struct Call {
    /// The function's name.
    pub function: String,
    /// The zome's name, if the function's does not settle it.
    pub zome: Option<String>,
    /// A role's name, a clone's id, or a result that is a clone.
    pub role: Option<Term>,
    /// The agent that calls.
    pub by: String,
    /// The agent whose cell is called, if not the caller.
    pub on: Option<String>,
    /// The capability secret, for a call to another agent's cell.
    pub secret: Option<Term>,
    /// None for a function that takes nothing.
    pub input: Option<Term>,
    /// It is run from the agent's schedule, which gives it its input.
    pub is_scheduled: bool,
    /// The name for the list of what it writes.
    pub writes_name: Option<String>,
    /// It began in an `at_once`, and only its commit is left.
    pub has_begun: bool,
}

/// One thing that must hold of a call.
#[derive(Clone, Debug)]
pub enum Expect {
    /// Where a call may otherwise fail, as in a case that names a check.
    Success,
    /// It fails in this way.
    Ending(Ending),
    /// Its result matches this pattern.
    Returns(Term),
    /// What it used, with all that it set off, matches this pattern.
    Costs(Term),
    /// The kinds of action that it wrote match this pattern.
    Writes(Term),
    /// What it signalled to its own agent matches this pattern.
    Signals(Term),
    /// Every other agent makes the call too, and gets the same.
    SameForAll,
}

/// How a call is to fail, perhaps with a part of its reason.
#[derive(Clone, Debug)]
pub enum Ending {
    /// Validation refuses it.
    Rejected(Option<String>),
    /// Validation refuses it, or the function returns an error.
    Fails(Option<String>),
    /// No capability grant lets the caller in.
    Unauthorized,
}
