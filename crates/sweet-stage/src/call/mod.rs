//! Zome calls, and what came of them.

mod codec;
mod json;
mod outcome;
mod request;
mod scheduled;

pub(crate) use codec::{decode, encode};
pub(crate) use outcome::{Cause, Written};
pub use outcome::{Outcome, RaisedAt};
pub(crate) use request::{Answer, Request, Target};
pub(crate) use scheduled::advance_time;
