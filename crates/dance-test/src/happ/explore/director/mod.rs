//! Plays one generated case. Each step is chosen when the one before it has been played.

mod learning;
mod state;
mod supply;
mod tactics;

pub(super) use state::{Director, Played};
