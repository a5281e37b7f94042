//! A call that has not ended.

use std::sync::Arc;

use sweet_stage::{BegunCall, Cost, Incident, Outcome, Trace};

use crate::app::Zome;
use crate::value::Value;

/// A call that is ready to be made.
pub(super) struct Aimed {
    /// Whose cell it runs in.
    pub agent: String,
    pub zome: Arc<Zome>,
    pub handle: sweet_stage::Zome,
    pub input: Value,
    /// It is the call's outcome too.
    pub failed_init: Option<Outcome>,
}

/// A call whose function has run, with all that it has left so far. That belongs to the step in
/// which it ends.
pub(super) struct Begun {
    pub aimed: Aimed,
    /// None if the cell's `init` has failed.
    pub call: Option<BegunCall>,
    pub cost: Cost,
    pub trace: Trace,
    pub incidents: Vec<Incident>,
}
