//! The hApp under test.

mod catalog;
mod definition;
mod error;
mod guide;
mod path_names;
mod probes;
mod rules;
pub(crate) mod sources;
mod types;
mod zome;

pub use catalog::Catalog;
pub(crate) use catalog::Miss;
pub use definition::App;
pub use error::AppError;
pub use guide::Guided;
pub(crate) use guide::OwnNames;
pub(crate) use path_names::{path_hash, path_in_tag, root_hash};
pub use probes::Probes;
pub(crate) use probes::WithLines;
pub use rules::Invariant;
pub(crate) use rules::{ASKER, Allowance, Pin};
pub use sources::Stale;
pub use types::TypeId;
pub use zome::Zome;
pub(crate) use zome::is_callback;
