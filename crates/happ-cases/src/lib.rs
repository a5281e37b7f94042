//! Cases on your own hApp: zome calls by several agents, on real conductors.

pub mod app;
mod case_file;
mod check;
pub mod check_kind;
mod coverage;
pub mod encode;
pub mod inspect;
mod instant;
mod pattern;
pub mod play;
mod queue;
pub mod runner;
pub mod rust;
pub mod step;
pub mod suite;
pub mod term;
mod term_parts;
pub mod term_yaml;
#[cfg(test)]
mod testing;
#[doc(hidden)]
pub mod tools;
mod trace;
mod trials;
mod unfinished;
pub mod value;
pub mod venue;

pub use app::{App, AppError};
pub use rust::{
    Agent, Called, Case, Scene, any_order, at_least, at_most, contains, exactly, length, not,
};
pub use suite::Suite;
