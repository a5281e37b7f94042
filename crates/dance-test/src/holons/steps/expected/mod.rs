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
pub use descriptor::ExpectedDescriptor;
pub(crate) use descriptor::{Bounds, DescriptorClaim};
pub(crate) use graph::Claim;
pub use graph::{EdgePresence, ExpectedPersistedGraph, PersistedSubject};
pub use load::{ExpectedLoad, ExpectedLoadError, ExpectedLoadStatus};
