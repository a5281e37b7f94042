//! Finds the hApp that a path stands for, and what its zomes were built with.
//!
//! It needs no Holochain, so `dance` can ask before it chooses one.

mod locate;
mod sources;
mod zomes;

pub use locate::{TESTS_FOLDER, happ_around, happ_of_cases, manifest_for, names_a_happ};
pub use zomes::zomes_at;
