//! The hApp under test.

mod catalog;
mod error;
mod rule_settings;
mod rules;
mod settings;
mod sources;
mod state;
mod types;

pub use catalog::Zome;
pub(crate) use catalog::{Miss, is_callback};
pub use error::AppError;
pub use rules::Invariant;
pub(crate) use rules::{ASKER, Allowance};
pub(crate) use settings::{happ_at, names_a_happ};
pub use state::App;
pub use types::TypeId;
