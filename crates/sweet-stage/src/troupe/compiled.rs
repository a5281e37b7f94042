//! Compiled zomes, kept beside the templates: an edited set-up need not compile them again, nor
//! each conductor of a network.

use holochain::prelude::{DnaWasm, DnaWasmHashed};
use tokio::task::block_in_place;

use crate::cache::{Cache, Key, files};
use crate::conductor::Node;
use crate::error::{At, Result};
use crate::{ZomeCode, scratch};

const MODULE: &str = "module";

/// Runs `install`, which makes `node` compile `zomes`, with what is already compiled supplied
/// beforehand and the rest kept afterwards. A cache that fails only costs the compile.
pub(super) async fn with_compiled<T>(
    cache: &Cache,
    node: &Node,
    zomes: &[&ZomeCode],
    install: impl Future<Output = Result<T>>,
) -> Result<T> {
    if cache.prepare().is_err() {
        return install.await;
    }
    let mut lacking = Vec::new();
    for zome in zomes {
        let wasm = DnaWasmHashed::from_content(DnaWasm::from(zome.wasm.to_vec())).await;
        if node.definitions.has_compiled(&wasm.hash).await? {
            continue;
        }
        let key = Key::of_compiled(&wasm.hash);
        match block_in_place(|| load(cache, &key))? {
            Some(module) => node.definitions.put_compiled(&wasm.hash, module).await?,
            None => lacking.push((key, wasm.hash)),
        }
    }
    let installed = install.await?;
    for (key, hash) in lacking {
        if let Some(module) = node.definitions.compiled(&hash).await?
            && let Err(error) = block_in_place(|| store(cache, &key, &module))
        {
            tracing::info!(%error, "a compiled zome was not kept");
        }
    }
    Ok(installed)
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
    let _lock = cache.lock(key)?;
    cache.publish(key, folder.path())
}
