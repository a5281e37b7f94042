//! Runs zome calls, and carries what they ask of other cells and agents.
//!
//! Holochain gives each run of a zome two handles: one to its network and one to its conductor.
//! Here both are a [`Port`]. So the switchboard knows all that a call wrote and set off, and agents
//! whose conductors meet nobody can still call, signal and ask each other.
#![allow(
    clippy::result_large_err,
    reason = "zomes must see Holochain's own errors"
)]

mod board;
mod bridge;
mod errand;
mod follow_up;
mod inbox;
mod intake;
mod misdirected;
mod peers;
mod port;
mod races;
mod reach;
mod receipts;
mod routes;
mod run;
mod session;
mod state;
mod stock;
mod time;
mod timetable;
mod verdicts;
mod zomes;

pub use board::CallbackFailure;
pub(crate) use board::Switchboard;
pub(crate) use errand::Writes;
pub(crate) use inbox::Unread;
pub(crate) use port::Port;
pub(crate) use reach::Reach;
pub(crate) use run::Uncommitted;
pub(crate) use state::NetworkState;
