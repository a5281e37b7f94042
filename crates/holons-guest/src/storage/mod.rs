//! Where holons are kept: the trait that a zome implements, and holon-level operations over it.

mod call_cache;
mod id_map;
mod keys;
mod lineages;
mod links;
#[cfg(feature = "memory")]
mod memory;
mod occurrences;
mod primitives;
mod store;

pub use keys::KeyHolder;
#[cfg(feature = "memory")]
pub use memory::MemoryStorage;
pub(crate) use occurrences::{as_repeat, is_repeat, on_behalf_of, version_behind};
pub use primitives::{Storage, StoredLink};
pub use store::HolonStore;
pub(crate) use store::not_found;
