//! Zome calls, and what came of them.

mod codec;
mod error;
mod json;
mod outcome;
mod request;
mod scheduled;
mod zome;

pub(crate) use codec::decode;
pub use error::CallError;
pub use outcome::Outcome;
pub use zome::Zome;
