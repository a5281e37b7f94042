//! Plain values that tests are given, or give.

mod call_error;
mod delivery;
mod disagreement;
mod forgery;
mod incident;
mod limits;
mod trace;

pub use call_error::{CallError, RaisedAt};
pub use delivery::{Arrival, Delivery, PeerValidation};
pub use disagreement::{Disagreement, Missing};
pub use forgery::Forgery;
pub use incident::{CallbackFailure, Incident, IncidentKind, Site};
pub use limits::Limits;
pub use trace::{CallbackWrite, Cost, Payload, Trace, TraceEvent};
