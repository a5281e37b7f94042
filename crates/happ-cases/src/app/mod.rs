//! The hApp under test.

mod catalog;
mod error;
mod rules;
mod sources;
mod state;
mod types;

pub use catalog::Zome;
pub(crate) use catalog::{Miss, is_callback};
pub use error::AppError;
pub use rules::Invariant;
pub(crate) use rules::{ASKER, Allowance};
pub use state::App;
pub use types::TypeId;
