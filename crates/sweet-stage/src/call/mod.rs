//! Zome calls, and what came of them.

mod codec;
mod json;
mod outcome;
mod request;
mod scheduled;

pub(crate) use codec::{decode, encode};
pub use outcome::Outcome;
pub(crate) use outcome::Written;
pub(crate) use request::{Answer, Request, Target};
pub(crate) use scheduled::advance_time;
