//! Finds the code that runs for a zome, and loads it for a conductor.

use std::sync::Arc;

use holochain::prelude::{DnaDefHashed, ZomeName};

use super::coverage::ProbedZome;
use super::hooks::NetworkHooks;
use super::imports::has_known_imports;
use crate::error::{During, Result, StageError};
use crate::internals::compiled::{compiler_for, machine_code};
use crate::internals::compiler::Compiler;
use crate::internals::conductor::{Loaded, Node};
use crate::plan::{Plan, Topology};

#[derive(Clone)]
pub(crate) struct LoadedZome {
    pub loaded: Arc<Loaded>,
    pub(super) probed: Option<ProbedZome>,
}

/// Whether our own ribosome can run every coordinator, so that the conductors need none.
pub(crate) fn wants_placeholders(plan: &Plan) -> bool {
    let extra = plan.coordinators.iter().map(|it| &it.code);
    let mut zomes = plan.happ.all_zomes().chain(extra);
    plan.topology == Topology::Scripted
        && plan.happ.can_have_placeholders()
        && zomes.all(|it| has_known_imports(&it.wasm))
}

/// None if the zome does not compile, and Holochain's own ribosome has the code to say why.
pub(crate) async fn load(
    network: &dyn NetworkHooks,
    node: &Arc<Node>,
    agent: usize,
    dna: &DnaDefHashed,
    zome: &ZomeName,
) -> Result<Option<LoadedZome>> {
    let (plan, Ok(installed)) = (network.plan().clone(), dna.get_wasm_zome_hash(zome)) else {
        return Ok(None);
    };
    let (hash, wasm) = match plan.happ_of(agent).code_of(&installed).await {
        Some((hash, code)) => (hash.clone(), Some(code.wasm.clone())),
        None => (installed, None),
    };
    let probed = network
        .probed()
        .into_iter()
        .find(|it| it.0.original == hash);
    let (hash, wasm, compiler) = match probed.as_ref().map(|it| &it.0) {
        Some(it) => (
            it.hash.clone(),
            Some(it.wasm.clone()),
            Compiler::Probing(it.places.clone()),
        ),
        None => (hash, wasm, compiler_for(&plan, dna.is_integrity_zome(zome))),
    };
    if let Some(loaded) = node.modules.get(&hash) {
        return Ok(Some(LoadedZome { loaded, probed }));
    }
    let (owner, name) = (node.clone(), zome.to_string());
    let loading = node.spawn_blocking(move || {
        let stored = owner.definitions.code(hash.clone().into());
        let stored = || Ok(tokio::runtime::Handle::current().block_on(stored)?.into());
        match machine_code(&plan, &compiler, &hash, &name, || {
            wasm.map_or_else(stored, Ok)
        })? {
            Ok(code) => owner.modules.load(&hash, &code).map(Some),
            Err(why) if plan.has_placeholders => Err(StageError::Invalid(format!(
                "zome {name:?} does not compile: {why}"
            ))),
            Err(_) => Ok(None),
        }
    });
    let loaded = loading.await.during("load a zome")??;
    Ok(loaded.map(|loaded| LoadedZome { loaded, probed }))
}
