//! Zome calls, and what came of them.

mod codec;
mod json;
mod outcome;
mod request;
mod scheduled;
mod zome;

pub(crate) use codec::decode;
pub use outcome::Outcome;
pub use zome::Zome;
