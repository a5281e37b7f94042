//! The hApp under test.

mod catalog;
mod definition;
mod error;
mod rules;
mod sources;
mod types;

pub use catalog::Zome;
pub(crate) use catalog::{Miss, is_callback};
pub use definition::App;
pub use error::AppError;
pub use rules::Invariant;
pub(crate) use rules::{ASKER, Allowance};
pub use types::TypeId;
