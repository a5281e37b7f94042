//! One running conductor: how it is configured, started, filled and reset.

mod config;
mod database;
mod install;
mod journal;
mod keys;
mod merge;
mod node;

pub(crate) use config::Settings;
pub(crate) use database::{Database, Op, is_template_file};
pub(crate) use install::{add_coordinator, install};
pub(crate) use journal::Journal;
pub(crate) use keys::agent_key;
pub(crate) use node::Node;
