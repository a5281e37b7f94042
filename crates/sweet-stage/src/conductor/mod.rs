//! One running conductor: how it is configured, started, filled and reset.

mod calls;
mod cells;
mod clock;
mod config;
mod database;
mod entropy;
mod install;
mod interrupt;
mod journal;
mod keystore;
mod loaded;
mod merge;
mod modules;
mod node;
mod ops;
mod schedule;
mod secrets;
mod threads;

pub(crate) use config::Settings;
pub(crate) use database::{Database, dht_files};
pub(crate) use install::{add_coordinator, install};
pub(crate) use journal::Journal;
pub(crate) use loaded::Loaded;
pub(crate) use node::{Node, SETTLE_LIMIT};
pub(crate) use ops::{Op, Unaccepted};
pub(crate) use schedule::{Pending, pending};
