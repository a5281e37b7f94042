//! What a package declares, as a case sees it, and how two versions of it differ.

mod graph;
pub mod inspected;
mod read;
pub(crate) mod schema;
pub mod words;

pub use inspected::Inspected;
