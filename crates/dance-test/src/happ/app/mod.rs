//! The hApp under test.

mod catalog;
mod error;
mod settings;
mod sources;
mod state;

pub(crate) use catalog::{Miss, Zome, is_callback};
pub use error::AppError;
pub(crate) use settings::{happ_at, names_a_happ};
pub(crate) use sources::link_type_names;
pub use state::App;
