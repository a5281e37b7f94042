//! The hApp under test.

mod catalog;
mod error;
mod rule_settings;
mod rules;
mod settings;
mod sources;
mod state;
mod types;

pub(crate) use catalog::{Miss, Zome, is_callback};
pub use error::AppError;
pub(crate) use rules::{ASKER, Allowance, Invariant};
pub(crate) use settings::{happ_at, names_a_happ};
pub use state::App;
pub(crate) use types::TypeId;
