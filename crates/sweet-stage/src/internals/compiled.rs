//! Compiled zomes, kept beside the templates: an edited set-up need not compile them again, nor
//! each conductor of a network.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use holochain::prelude::WasmHash;
use parking_lot::Mutex;
use tokio::task::block_in_place;

use super::cache::{Cache, Key, files};
use super::compiler::{Compiler, MachineCode};
use super::conductor::Node;
use super::process::scratch;
use crate::error::{At, Result};
use crate::happ::ZomeCode;
use crate::plan::{Plan, Topology};

const MODULE: &str = "module";

/// A zome's machine code, if it compiles. If not, Holochain says why.
pub(crate) struct Compiled(WasmHash, Option<MachineCode>);

/// Coordinators are rebuilt most often, and take little of a scripted network's time.
pub(crate) fn compiler_for(plan: &Plan, is_integrity: bool) -> Compiler {
    match plan.is_stock {
        true => Compiler::Stock,
        false if plan.topology == Topology::Scripted && !is_integrity => Compiler::Quick,
        false => Compiler::InPlace,
    }
}

/// From the cache, or else compiled and kept there. A cache that fails only costs the compile.
pub(crate) async fn compiled(plan: &Plan, zome: &ZomeCode) -> Result<Compiled> {
    let (hash, wasm) = (plan.happ.hash_of(zome).await, || Ok(zome.wasm.clone()));
    let compiler = compiler_for(plan, zome.is_integrity);
    let code = block_in_place(|| machine_code(plan, &compiler, &hash, &zome.name, wasm))?;
    Ok(Compiled(hash, code.ok()))
}

/// Blocks. `wasm` is asked for only if the zome must be compiled. The inner error says why it cannot be.
pub(crate) fn machine_code(
    plan: &Plan,
    compiler: &Compiler,
    hash: &WasmHash,
    name: &str,
    wasm: impl FnOnce() -> Result<Arc<[u8]>>,
) -> Result<Result<MachineCode, String>> {
    type Slot = Arc<Mutex<Option<(Key, MachineCode)>>>;
    /// The last build of each zome stays in memory, for the next conductor that loads it.
    static HELD: Mutex<BTreeMap<(PathBuf, String, &str), Slot>> = Mutex::new(BTreeMap::new());

    let (cache, key) = (&Cache(plan.cache.clone()), Key::of_compiled(hash, compiler));
    let place = (plan.cache.folder.clone(), name.to_owned(), compiler.name());
    let slot = HELD.lock().entry(place).or_default().clone();
    let mut slot = slot.lock();
    slot.take_if(|it| it.0 != key);
    if let Some((_, code)) = &*slot {
        return Ok(Ok(code.clone()));
    }
    // Whoever else wants this zome waits for one compile.
    let lock = cache.prepare().and_then(|()| cache.lock(&key));
    let kept = lock.as_ref().ok().and_then(|_| cache.read(&key, MODULE));
    let code = match kept {
        Some(bytes) => Ok(MachineCode(bytes.into())),
        None => {
            let wasm = wasm()?;
            let megabytes = wasm.len() as f64 / 1e6;
            plan.progress
                .tell(&format!("compiling the zome {name} ({megabytes:.1} MB)"));
            compiler.compile(&wasm).inspect(|code| {
                if lock.is_ok()
                    && let Err(error) = store(cache, &key, &code.0)
                {
                    tracing::info!(%error, "a compiled zome was not kept");
                }
            })
        }
    };
    *slot = code.as_ref().ok().map(|it| (key, it.clone()));
    Ok(code)
}

/// Those zomes of the hApp for which `is_wanted` holds.
pub(crate) async fn all_compiled(
    plan: &Plan,
    is_wanted: impl Fn(&ZomeCode) -> bool,
) -> Result<Vec<Compiled>> {
    let mut all = Vec::new();
    for zome in Vec::from_iter(plan.happ.all_zomes().filter(|it| is_wanted(it))) {
        all.push(compiled(plan, zome).await?);
    }
    Ok(all)
}

/// Saves Holochain's own ribosome on `node` from compiling these.
pub(crate) async fn supply(node: &Node, zomes: &[Compiled]) -> Result<()> {
    for Compiled(hash, code) in zomes {
        if let Some(code) = code
            && !node.definitions.has_compiled(hash).await?
        {
            node.definitions.put_compiled(hash, &code.0).await?;
        }
    }
    Ok(())
}

fn store(cache: &Cache, key: &Key, module: &[u8]) -> Result<()> {
    let folder = scratch::folder()?;
    std::fs::write(folder.path().join(MODULE), module).at(folder.path())?;
    files::seal(folder.path())?;
    cache.publish(key, folder.path())
}
