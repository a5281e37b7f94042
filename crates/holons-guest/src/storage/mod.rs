//! Where holons are kept: the trait that a zome implements, and holon-level operations over it.

mod functions;
mod id_map;
mod keys;
mod lineages;
mod links;
mod log;
#[cfg(feature = "memory")]
mod memory;
mod primitives;
mod store;

pub use functions::{ZOME_FUNCTIONS, call_zome_function};
pub use keys::KeyHolder;
pub use log::read_dance_reply;
#[cfg(feature = "memory")]
pub use memory::MemoryStorage;
pub use primitives::{Storage, StoredLink};
pub use store::HolonStore;
