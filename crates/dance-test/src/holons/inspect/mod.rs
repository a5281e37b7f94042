//! What a package declares, as a case sees it, and how two versions of it differ.

mod describe;
mod diff;
mod graph;
mod read;
pub(crate) mod schema;
mod side;
mod words;

pub use describe::{Description, NoSuchType};
pub use diff::Diff;
pub use side::Inspected;
