//! Plays one generated case. Each step is chosen when the one before it has been played.

mod around_the_coordinator;
mod building_on;
mod choosing;
mod entry_lifecycle;
mod feedback;
mod forged_terms;
mod growing_lists;
mod learning;
mod odd_values;
mod other_cells;
mod paging;
mod permissions;
mod prerequisites;
mod rare_cases;
mod round_trips;
mod several_agents;
mod state;
mod tactics;
mod timing;
mod trials;
mod two_builds;
mod versions;

pub(super) use state::{Generator, Played};
