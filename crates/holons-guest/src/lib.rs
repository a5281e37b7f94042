//! The dances, commit and loader of MAP holons, over one storage trait.
//!
//! [`dance_adapter`] is the way in. The zome runs it over Holochain; with the feature `memory`,
//! `MemoryStorage` runs the same code in the caller's process.

mod adapter;
mod commit;
mod context;
mod delete;
mod functions;
mod graph;
mod ingress;
mod loader;
mod log;
mod reads;
mod storage;

pub use adapter::dance_adapter;
pub use functions::{ZOME_FUNCTIONS, call_zome_function};
pub use ingress::{MAX_HOLONS_PER_DANCE, MAX_REFERENCES_PER_DANCE};
pub use log::read_dance_reply;
#[cfg(feature = "memory")]
pub use storage::MemoryStorage;
pub use storage::{HolonStore, KeyHolder, Storage, StoredLink};
