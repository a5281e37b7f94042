//! The zomes that our own ribosome has loaded for one conductor. No other conductor shares them,
//! so they can be made to trap when this one stops.

use std::sync::{Arc, OnceLock};

use holochain::prelude::WasmHash;
use wasmer::Module;

use super::Node;
use super::loaded::Loaded;
use crate::compiler::MachineCode;
use crate::error::{During, Result};

impl Node {
    pub fn loaded(&self, wasm: &WasmHash) -> Option<Arc<Loaded>> {
        self.modules.lock().get(wasm).cloned()
    }

    pub fn load(&self, wasm: &WasmHash, code: &MachineCode) -> Result<Arc<Loaded>> {
        let (_work, engine) = (crate::exit::postpone()?, self.engine.clone());
        // SAFETY: this crate compiled the code, and the cache has checked it against its digest.
        let module = unsafe { Module::deserialize(&engine, code.0.clone()) };
        let loaded = Arc::new(Loaded {
            module: module.during("load a compiled zome")?,
            _engine: engine,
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
