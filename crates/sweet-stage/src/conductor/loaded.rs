//! A zome that our own ribosome has loaded for one conductor.

use std::sync::OnceLock;

use holochain::prelude::ExternIO;
use wasmer::{Engine, Module};

pub(crate) struct Loaded {
    pub module: Module,
    /// Holds the module's code, so it is dropped after it.
    pub(super) _engine: Engine,
    /// What `entry_defs` returned. It can ask the host for nothing that changes.
    pub entry_defs: OnceLock<ExternIO>,
    /// What `__num_entry_types` and `__num_link_types` returned.
    pub type_counts: [OnceLock<Option<i32>>; 2],
}
