//! What users type: how it is shown, what a slip meant, and which lists of agents are sound.
//!
//! `sweet-stage` and the holon crates share these rules, and neither depends on the other. Nothing
//! here is an interface for other programs.

mod escape;
mod roster;
mod suggest;

#[doc(hidden)]
pub use escape::{plain, plain_lines, with_symbols};
#[doc(hidden)]
pub use roster::{RosterFault, roster_faults};
#[doc(hidden)]
pub use suggest::suggest;
