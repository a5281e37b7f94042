//! The zomes that our own ribosome has loaded for one conductor. No other conductor shares them,
//! so they can be made to trap when this one stops.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use holochain::prelude::{ExternIO, WasmHash};
use parking_lot::Mutex;
use wasmer::sys::NativeEngineExt;
use wasmer::{Engine, Module};

use crate::error::{During, Result};
use crate::internals::compiler::MachineCode;
use crate::internals::process::exit;

pub(crate) struct Modules {
    /// One for all modules, as Holochain has.
    engine: Engine,
    loaded: Mutex<HashMap<WasmHash, Arc<Loaded>>>,
}

pub(crate) struct Loaded {
    pub module: Module,
    /// Holds the module's code, so it is dropped after it.
    _engine: Engine,
    /// What `entry_defs` returned. It can ask the host for nothing that changes.
    pub entry_defs: OnceLock<ExternIO>,
    /// What `__num_entry_types` and `__num_link_types` returned.
    pub type_counts: [OnceLock<Option<i32>>; 2],
}

impl Modules {
    pub(super) fn new() -> Self {
        Self {
            engine: Engine::headless(),
            loaded: Mutex::default(),
        }
    }

    pub(super) fn clear(&self) {
        self.loaded.lock().clear();
    }

    pub fn get(&self, wasm: &WasmHash) -> Option<Arc<Loaded>> {
        self.loaded.lock().get(wasm).cloned()
    }

    pub fn load(&self, wasm: &WasmHash, code: &MachineCode) -> Result<Arc<Loaded>> {
        let (_work, engine) = (exit::postpone()?, self.engine.clone());
        // SAFETY: this crate compiled the code, and the cache has checked it against its digest.
        let module = unsafe { Module::deserialize(&engine, code.0.clone()) };
        let loaded = Arc::new(Loaded {
            module: module.during("load a compiled zome")?,
            _engine: engine,
            entry_defs: OnceLock::new(),
            type_counts: Default::default(),
        });
        let mut all = self.loaded.lock();
        Ok(all.entry(wasm.clone()).or_insert(loaded).clone())
    }
}
