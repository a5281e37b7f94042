//! What cases on a hApp and cases on holons share: case files, the player, suites and shrinking.
//!
//! It knows neither subject. Each implements [`Vocabulary`](case_file::Vocabulary) to read its
//! cases, [`Playable`](player::Playable) to play them and [`Explorable`](explore::Explorable) to
//! shrink them.

pub mod case_file;
pub mod explore;
mod ids;
pub mod interrupt;
pub mod log;
pub mod paths;
pub mod player;
mod rerun;
pub mod suite;

pub use ids::replace_ids;
pub use rerun::rerun_command;
