//! Plays one generated case. Each step is chosen when the one before it has been played.

mod choosing;
mod edges;
mod learning;
mod life;
mod state;
mod supply;
mod tactics;
mod together;

pub(super) use state::{Director, Played};
