//! Holds the scripted network against the live one, on which nothing is ours.
//!
//! A case is played on both, with agreement after each write, and each line of what happened must
//! be the same, up to hashes and times.

mod comparison;
mod neutral;
mod transcript;

pub use comparison::{Conformance, conform};
