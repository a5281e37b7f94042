//! The zomes that our own ribosome has loaded for one conductor. No other conductor shares them,
//! so they can be made to trap when this one stops.

use std::sync::{Arc, OnceLock};

use holochain::prelude::{ExternIO, WasmHash};
use wasmer::sys::NativeEngineExt;
use wasmer::{Engine, Module};

use super::Node;
use crate::compiler::MachineCode;
use crate::error::{During, Result};

pub(crate) struct Loaded {
    pub module: Module,
    /// Holds the module's code, so it is dropped after it.
    pub engine: Engine,
    /// What `entry_defs` returned. It can ask the host for nothing that changes.
    pub entry_defs: OnceLock<ExternIO>,
    /// What `__num_entry_types` and `__num_link_types` returned.
    pub type_counts: [OnceLock<Option<i32>>; 2],
}

impl Node {
    pub fn loaded(&self, wasm: &WasmHash) -> Option<Arc<Loaded>> {
        self.modules.lock().get(wasm).cloned()
    }

    pub fn load(&self, wasm: &WasmHash, code: &MachineCode) -> Result<Arc<Loaded>> {
        let (_work, engine) = (crate::exit::postpone()?, Engine::headless());
        // SAFETY: this crate compiled the code, and the cache has checked it against its digest.
        let module = unsafe { Module::deserialize(&engine, code.0.clone()) };
        let loaded = Arc::new(Loaded {
            module: module.during("load a compiled zome")?,
            engine,
            entry_defs: OnceLock::new(),
            type_counts: Default::default(),
        });
        Ok(self
            .modules
            .lock()
            .entry(wasm.clone())
            .or_insert(loaded)
            .clone())
    }
}
