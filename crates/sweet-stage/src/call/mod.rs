//! Zome calls, and what came of them.

mod dispatch;
mod error;
mod outcome;
mod zome;

pub(crate) use dispatch::{compile, initialise};
pub use error::CallError;
pub use outcome::Outcome;
pub use zome::Zome;
