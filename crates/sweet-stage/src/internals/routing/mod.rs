//! Runs zome calls, and carries what they ask of other cells and agents.
//!
//! Holochain gives each run of a zome two handles: one to its network and one to its conductor.
//! Here both are a [`CellRunner`]. So the router knows all that a call wrote and set off, and agents
//! whose conductors meet nobody can still call, signal and ask each other.
#![allow(
    clippy::result_large_err,
    reason = "zomes must see Holochain's own errors"
)]

mod client;
mod commits;
mod conductor_handle;
mod countersigning;
mod follow_up;
mod forging;
mod inbox;
mod incoming_ops;
mod misdirected;
mod p2p;
mod races;
mod reach;
mod receipts;
pub(crate) mod receiver;
mod remote;
mod reruns;
mod router;
mod runner;
mod scheduled;
mod scope;
mod state;
mod stock;
mod time;
mod validation_result;
mod zome_call;
mod zomes;

pub(crate) use commits::Commits;
pub(crate) use inbox::Unread;
pub(crate) use reach::Reach;
pub(crate) use router::Router;
pub(crate) use runner::CellRunner;
pub(crate) use scope::Writes;
pub(crate) use state::NetworkState;
pub(crate) use zome_call::Uncommitted;
