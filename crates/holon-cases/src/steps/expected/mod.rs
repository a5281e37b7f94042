//! What authors state about the results of steps.

mod call;
mod commit;
mod descriptor;
mod graph;
mod load;

pub use call::{ExpectedResult, Payload, SavedId};
pub use commit::{
    ExpectedCommitCandidate, ExpectedCommitStatus, ExpectedDisposition, ExpectedFinding,
    ExpectedFindingSubject, ExpectedRejectedHolon, ExpectedRetryParticipant,
};
pub(crate) use descriptor::Bounds;
pub use descriptor::{DescriptorClaim, ExpectedDescriptor};
pub use graph::{Claim, EdgePresence, ExpectedPersistedGraph, PersistedSubject};
pub use load::{ExpectedLoad, ExpectedLoadError, ExpectedLoadStatus};
