//! The zomes that our own ribosome has loaded for one conductor. No other conductor shares them,
//! so they can be made to trap when this one stops.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use holochain::prelude::{DnaHash, ExternIO, WasmHash, Zome};
use parking_lot::Mutex;
use wasmer::sys::NativeEngineExt;
use wasmer::{Engine, Module};

use crate::error::{During, Result};
use crate::internals::compiler::MachineCode;
use crate::internals::process::exit;

pub(crate) struct Modules(Mutex<Builds>);

/// Two builds that are compared take turns on the same conductors.
const BUILDS_KEPT: usize = 2;

/// The modules of the last builds of a hApp.
struct Builds {
    digests: Vec<Vec<u8>>,
    /// One for all modules, as Holochain has. It frees no code until it is dropped.
    engine: Engine,
    /// By the hash of their code.
    loaded: HashMap<WasmHash, Arc<Loaded>>,
}

pub(crate) type ZomePlace = (DnaHash, Zome, Option<usize>);

pub(crate) struct Loaded {
    pub module: Module,
    /// Holds the module's code, so it is dropped after it.
    _engine: Engine,
    /// What `entry_defs` returned. It can ask the host for nothing that changes.
    pub entry_defs: OnceLock<ExternIO>,
    /// What `__num_entry_types` and `__num_link_types` returned.
    pub type_counts: [OnceLock<Option<i32>>; 2],
    /// What `zome_info` gave, as the zome reads it: by the DNA, the zome, and its place there.
    pub zome_infos: Mutex<HashMap<ZomePlace, Arc<[u8]>>>,
    /// Whether our own ribosome has all of its imports.
    pub has_known_imports: OnceLock<bool>,
}

impl Builds {
    fn none() -> Self {
        Self {
            digests: Vec::new(),
            engine: Engine::headless(),
            loaded: HashMap::new(),
        }
    }
}

impl Modules {
    pub(super) fn new() -> Self {
        Self(Mutex::new(Builds::none()))
    }

    /// Frees all modules, if the build that has this digest is one too many.
    pub fn make_room_for(&self, digest: &[u8]) {
        let mut builds = self.0.lock();
        if builds.digests.iter().all(|it| it != digest) {
            if builds.digests.len() == BUILDS_KEPT {
                *builds = Builds::none();
            }
            builds.digests.push(digest.to_vec());
        }
    }

    pub(super) fn forget_zome_infos(&self) {
        (self.0.lock().loaded.values()).for_each(|it| it.zome_infos.lock().clear());
    }

    pub(super) fn clear(&self) {
        *self.0.lock() = Builds::none();
    }

    pub fn get(&self, wasm: &WasmHash) -> Option<Arc<Loaded>> {
        self.0.lock().loaded.get(wasm).cloned()
    }

    pub fn load(&self, wasm: &WasmHash, code: &MachineCode) -> Result<Arc<Loaded>> {
        let (_work, engine) = (exit::postpone()?, self.0.lock().engine.clone());
        // SAFETY: this crate compiled the code, and the cache has checked it against its digest.
        let module = unsafe { Module::deserialize(&engine, code.0.clone()) };
        let loaded = Arc::new(Loaded {
            module: module.during("load a compiled zome")?,
            _engine: engine,
            entry_defs: OnceLock::new(),
            type_counts: Default::default(),
            zome_infos: Mutex::default(),
            has_known_imports: OnceLock::new(),
        });
        let mut builds = self.0.lock();
        Ok(builds.loaded.entry(wasm.clone()).or_insert(loaded).clone())
    }
}
