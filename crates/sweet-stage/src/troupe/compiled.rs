//! Compiled zomes, kept beside the templates: an edited set-up need not compile them again, nor
//! each conductor of a network.

use holochain::prelude::{DnaWasm, DnaWasmHashed, WasmHash};
use tokio::task::block_in_place;

use crate::cache::{Cache, Key, files};
use crate::conductor::Node;
use crate::error::{At, Result};
use crate::plan::Plan;
use crate::{ZomeCode, compiler, scratch};

const MODULE: &str = "module";

/// A zome's machine code, if it compiles.
pub(super) struct Compiled(WasmHash, Option<Vec<u8>>);

/// From the cache, or else compiled and kept there. A cache that fails only costs the compile.
pub(super) async fn compiled(plan: &Plan, zome: &ZomeCode) -> Result<Compiled> {
    let hash = DnaWasmHashed::from_content(DnaWasm::from(zome.wasm.to_vec()))
        .await
        .hash;
    let (cache, key) = (&plan.cache, Key::of_compiled(&hash));
    let module = block_in_place(|| {
        // Whoever else wants this zome waits for one compile.
        let lock = cache.prepare().and_then(|()| cache.lock(&key));
        if let Some(kept) = lock
            .is_ok()
            .then(|| load(cache, &key))
            .transpose()?
            .flatten()
        {
            return Ok(Some(kept));
        }
        let megabytes = zome.wasm.len() as f64 / 1e6;
        plan.progress.tell(&format!(
            "compiling the zome {} ({megabytes:.1} MB)",
            zome.name
        ));
        let module = compiler::compile(&zome.wasm);
        if let (Some(module), Ok(_)) = (&module, &lock)
            && let Err(error) = store(cache, &key, module)
        {
            tracing::info!(%error, "a compiled zome was not kept");
        }
        Result::<_>::Ok(module)
    })?;
    Ok(Compiled(hash, module))
}

/// Every zome of the hApp.
pub(super) async fn all_compiled(plan: &Plan) -> Result<Vec<Compiled>> {
    let mut all = Vec::new();
    for role in plan.happ.roles() {
        for zome in plan.happ.zomes(role)? {
            all.push(compiled(plan, zome).await?);
        }
    }
    Ok(all)
}

/// Saves `node` from compiling these itself.
pub(super) async fn supply(node: &Node, zomes: &[Compiled]) -> Result<()> {
    for Compiled(hash, module) in zomes {
        if let Some(module) = module
            && !node.definitions.has_compiled(hash).await?
        {
            node.definitions.put_compiled(hash, module.clone()).await?;
        }
    }
    Ok(())
}

fn load(cache: &Cache, key: &Key) -> Result<Option<Vec<u8>>> {
    let Some(copy) = cache.load(key)? else {
        return Ok(None);
    };
    let path = copy.path().join(MODULE);
    std::fs::read(&path).map(Some).at(&path)
}

fn store(cache: &Cache, key: &Key, module: &[u8]) -> Result<()> {
    let folder = scratch::folder()?;
    std::fs::write(folder.path().join(MODULE), module).at(folder.path())?;
    files::seal(folder.path())?;
    cache.publish(key, folder.path())
}
