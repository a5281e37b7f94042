//! What every subject shares: places, case files, the player, suites, shrinking and reports.
//!
//! It imports no subject. A subject implements [`Vocabulary`](case_file::Vocabulary),
//! [`Playable`](player::Playable) and [`Explorable`](explore::Explorable).

pub(crate) mod case_file;
pub(crate) mod explore;
mod lane;
mod origin;
pub(crate) mod player;
pub(crate) mod report;
pub(crate) mod suite;
pub(crate) mod yaml;

pub use lane::Lane;
pub use origin::Origin;
