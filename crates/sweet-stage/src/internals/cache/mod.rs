//! Templates and compiled zomes on disk.

pub(crate) mod files;
mod key;
mod store;

pub(crate) use key::{Key, environment};
pub(crate) use store::Cache;
