//! What a step has set off that its result does not show.

use dance_source::Origin;
use serde::{Deserialize, Serialize};
use sweet_stage::holochain::prelude::ActionHash;
use sweet_stage::{Arrival, IncidentKind};

/// The warnings that a case may get, by the words with which it allows them.
pub(crate) const LOGS_ERROR: &str = "logs_error";
pub(crate) const SIGNAL_BURST: &str = "signal_burst";

#[derive(Default)]
pub(crate) struct StepEffects {
    pub(crate) incidents: Vec<SeenIncident>,
    /// The arrivals that were refused.
    pub(crate) refusals: Vec<Arrival>,
    /// The refused actions that an `expect_refusals` has counted.
    pub(crate) counted: Vec<ActionHash>,
    /// The step was an agreement of all agents.
    pub(crate) has_agreed: bool,
}

/// An incident in one agent's function or callback.
pub struct SeenIncident {
    pub(crate) agent: String,
    pub(crate) zome: String,
    pub(crate) function: String,
    pub(crate) kind: IncidentKind,
    /// The function whose call set it off, if a call did.
    pub(crate) call: Option<String>,
    /// It is of that function itself, and ended the call.
    pub(crate) is_direct: bool,
}

/// A warning, should the case pass.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct CaseWarning {
    /// By which a case allows it.
    pub(crate) word: String,
    pub(crate) message: String,
    pub(crate) step: usize,
    pub(crate) origin: Origin,
    /// The same for those that differ in nothing that matters.
    pub(super) subject: String,
}

impl SeenIncident {
    /// Where it happened, as in "alice's post_commit".
    pub(crate) fn site(&self) -> String {
        format!("{}'s {}", self.agent, self.function)
    }

    pub(super) fn is_a_fault(&self) -> bool {
        match self.kind {
            IncidentKind::Panicked(_)
            | IncidentKind::OutOfInstructions(_)
            | IncidentKind::OutOfMemory(_)
            | IncidentKind::TooDeep(_)
            | IncidentKind::NotFound
            | IncidentKind::BadInput => true,
            IncidentKind::CallbackFailed(_)
            | IncidentKind::RacesWith(_)
            | IncidentKind::LoggedError(_) => false,
        }
    }
}
