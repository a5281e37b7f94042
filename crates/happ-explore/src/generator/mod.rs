//! Plays one generated case. Each step is chosen when the one before it has been played.

mod choosing;
mod entry_lifecycle;
mod learning;
mod odd_values;
mod prerequisites;
mod several_agents;
mod state;
mod tactics;

pub(super) use state::{Generator, Played};
