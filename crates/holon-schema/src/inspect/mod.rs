//! What a package declares, as a case sees it, and how two versions of it differ.

mod graph;
mod read;
pub(crate) mod schema;
pub mod side;
pub mod words;

pub use side::Inspected;
