//! Compiled zomes, kept beside the templates: an edited set-up need not compile them again, nor
//! each conductor of a network.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use holochain::prelude::{DnaWasm, DnaWasmHashed, WasmHash};
use parking_lot::Mutex;
use tokio::task::block_in_place;

use super::cache::{Cache, Key, files};
use super::compiler::{Compiler, MachineCode};
use super::conductor::Node;
use super::process::scratch;
use crate::error::{At, Result};
use crate::happ::ZomeCode;
use crate::plan::Plan;

const MODULE: &str = "module";
/// How much machine code stays in memory, for the next conductor that loads it.
const BYTES_HELD: usize = 256 << 20;

/// A zome's machine code, if it compiles.
pub(crate) struct Compiled(WasmHash, Option<MachineCode>);

/// From the cache, or else compiled and kept there. A cache that fails only costs the compile.
pub(crate) async fn compiled(plan: &Plan, zome: &ZomeCode) -> Result<Compiled> {
    let wasm = DnaWasmHashed::from_content(DnaWasm::from(zome.wasm.to_vec()));
    let hash = wasm.await.hash;
    let code = block_in_place(|| machine_code(plan, &hash, &zome.name, || Ok(zome.wasm.clone())))?;
    Ok(Compiled(hash, code))
}

/// Blocks. `wasm` is asked for only if the zome must be compiled.
pub(crate) fn machine_code(
    plan: &Plan,
    hash: &WasmHash,
    name: &str,
    wasm: impl FnOnce() -> Result<Arc<[u8]>>,
) -> Result<Option<MachineCode>> {
    type Slot = Arc<Mutex<Option<MachineCode>>>;
    static HELD: Mutex<BTreeMap<(PathBuf, Key), Slot>> = Mutex::new(BTreeMap::new());

    let compiler = match plan.is_stock {
        true => Compiler::Stock,
        false => Compiler::InPlace,
    };
    let (cache, key) = (&Cache(plan.cache.clone()), Key::of_compiled(hash, compiler));
    let slot = {
        let mut held = HELD.lock();
        let size = |slot: &Slot| Some(slot.try_lock()?.as_ref()?.0.len());
        if held.values().filter_map(size).sum::<usize>() > BYTES_HELD {
            held.clear();
        }
        let place = (plan.cache.folder.clone(), key.clone());
        held.entry(place).or_default().clone()
    };
    let mut slot = slot.lock();
    if slot.is_some() {
        return Ok(slot.clone());
    }
    // Whoever else wants this zome waits for one compile.
    let lock = cache.prepare().and_then(|()| cache.lock(&key));
    if lock.is_ok() {
        *slot = load(cache, &key)?;
    }
    if slot.is_none() {
        let wasm = wasm()?;
        let megabytes = wasm.len() as f64 / 1e6;
        plan.progress
            .tell(&format!("compiling the zome {name} ({megabytes:.1} MB)"));
        *slot = compiler.compile(&wasm);
        if let (Some(code), Ok(_)) = (&*slot, &lock)
            && let Err(error) = store(cache, &key, &code.0)
        {
            tracing::info!(%error, "a compiled zome was not kept");
        }
    }
    Ok(slot.clone())
}

/// Compiles every zome of the hApp, and gives those for which `is_wanted` holds.
pub(crate) async fn all_compiled(
    plan: &Plan,
    is_wanted: impl Fn(&ZomeCode) -> bool,
) -> Result<Vec<Compiled>> {
    let mut all = Vec::new();
    for role in plan.happ.roles() {
        for zome in plan.happ.zomes(role)? {
            all.extend(Some(compiled(plan, zome).await?).filter(|_| is_wanted(zome)));
        }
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

fn load(cache: &Cache, key: &Key) -> Result<Option<MachineCode>> {
    let Some(copy) = cache.load(key)? else {
        return Ok(None);
    };
    let path = copy.path().join(MODULE);
    Ok(Some(MachineCode(std::fs::read(&path).at(&path)?.into())))
}

fn store(cache: &Cache, key: &Key, module: &[u8]) -> Result<()> {
    let folder = scratch::folder()?;
    std::fs::write(folder.path().join(MODULE), module).at(folder.path())?;
    files::seal(folder.path())?;
    cache.publish(key, folder.path())
}
