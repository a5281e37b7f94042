//! One running conductor: how it is configured, started, filled and reset.

mod calls;
mod cells;
mod clock;
mod config;
mod coordinators;
mod database;
mod entropy;
mod install;
mod interrupt;
mod journal;
mod keystore;
mod mark;
mod merge;
mod modules;
mod node;
mod ops;
mod peers;
mod schedule;
mod secrets;
mod threads;
mod unencrypted;
mod unlock;

pub(crate) use clock::system_time;
pub(crate) use config::Settings;
pub(crate) use coordinators::{add_coordinator, replace_placeholders};
pub(crate) use database::Database;
pub(crate) use install::{cells_of, genesis_error, install, membrane_proof, run_genesis};
pub(crate) use mark::{Mark, SavedState};
pub(crate) use modules::{Loaded, ZomePlace};
pub use node::stopped_conductors;
pub(crate) use node::{Node, SETTLE_LIMIT};
pub(crate) use ops::{Op, Unaccepted};
pub(crate) use peers::AgentInfo;
pub(crate) use schedule::next_due;
