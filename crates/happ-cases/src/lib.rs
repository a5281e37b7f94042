//! Cases on a hApp: zome calls by several agents, on real conductors.
//!
//! A case file or Rust code gives [`steps`]. The [`runner`] leases a network from the [`run_context`],
//! each step does its work through the player in [`play`], and the [`judge`] asks the [`checks`] about it.

pub mod app;
mod builds;
pub mod call;
mod case_file;
pub mod checks;
pub mod comparison;
pub mod coverage;
pub mod describe;
pub mod diff;
pub mod editor_schema;
pub mod encode;
mod foreseen;
pub mod forgery;
mod instant;
pub mod judge;
mod objection;
mod pattern;
pub mod play;
mod playing_case;
mod preflight;
pub mod project;
mod queue;
pub mod run_context;
pub mod runner;
pub mod rust;
pub mod script;
mod settings;
pub mod starter;
pub mod steps;
pub mod suite;
pub mod term;
pub mod test_run;
#[cfg(test)]
mod testing;
mod timeout_causes;
mod trace;
mod transcript;
mod trap_trace;
pub mod value;
mod verdict;
mod write_kind;

pub use app::{App, AppError};
pub use rust::{
    Agent, Called, Case, Forgery, NewCell, Request, Scene, any_order, at_least, at_most, contains,
    exactly, length, not,
};
pub use suite::Suite;
pub use trace::ServedCall;
