//! Runs the zomes of a scripted network.
//!
//! It makes the instances itself, and passes each import on to Holochain's own host function. So it
//! sees every trap, can bound a runaway, and can pin what Holochain leaves to chance. Peers validate
//! on Holochain's own ribosome, which is an independent check.

mod hooks;
mod imports;
mod memory;
mod repeatable;
mod run;
mod stack;

use std::sync::Arc;

use futures::FutureExt;
use futures::future::BoxFuture;
use holochain::core::ribosome::error::{RibosomeError, RibosomeResult};
use holochain::core::ribosome::guest_callback::entry_defs::EntryDefsHostAccess;
use holochain::core::ribosome::{
    CallContext, HostContext, Invocation, InvocationAuth, Ribosome, RibosomeImplT,
};
use holochain::prelude::{DnaDefHashed, ExternIO, FunctionName, Zome, ZomeName};
pub(crate) use hooks::NetworkHooks;
pub(crate) use repeatable::WRITE_MICROS;
use run::Run;
pub(crate) use stack::CallStack;
use wasmer::Type;

use crate::data::Site;
use crate::error::{During, Result};
use crate::internals::compiled::machine_code;
use crate::internals::conductor::{Loaded, Node};
use crate::plan::Plan;

/// One agent's ribosome, for one call and those that it makes.
#[derive(Clone)]
pub(crate) struct OwnRibosome {
    network: Arc<dyn NetworkHooks>,
    node: Arc<Node>,
    agent: usize,
    stack: Arc<CallStack>,
    zomes: Arc<[(ZomeName, Arc<Loaded>)]>,
}

impl OwnRibosome {
    /// None if a zome does not compile, or imports an unstable host function. Holochain's own
    /// ribosome then runs it, or says why it cannot.
    pub async fn of(
        network: Arc<dyn NetworkHooks>,
        node: Arc<Node>,
        agent: usize,
        stack: Arc<CallStack>,
        dna: &DnaDefHashed,
    ) -> Result<Option<Self>> {
        let mut zomes = Vec::new();
        for (name, _) in dna.all_zomes() {
            match load(network.plan(), &node, dna, name).await? {
                Some(loaded) if imports::are_known(&loaded.module) => {
                    zomes.push((name.clone(), loaded))
                }
                _ => return Ok(None),
            }
        }
        let zomes = zomes.into();
        Ok(Some(Self {
            network,
            node,
            agent,
            stack,
            zomes,
        }))
    }

    #[allow(clippy::result_large_err, reason = "the error is Holochain's")]
    fn zome(&self, name: &ZomeName) -> RibosomeResult<&Arc<Loaded>> {
        let found = self.zomes.iter().find(|it| it.0 == *name).map(|it| &it.1);
        found.ok_or_else(|| RibosomeError::ZomeNotExists(name.clone()))
    }

    fn run(&self, ribosome: Arc<Ribosome>, context: CallContext, loaded: &Arc<Loaded>) -> Run {
        let site = Site {
            agent: self.network.plan().agents[self.agent].clone(),
            zome: context.zome().zome_name().to_string(),
            function: context.function_name().to_string(),
        };
        Run {
            network: self.network.clone(),
            node: self.node.clone(),
            stack: self.stack.clone(),
            loaded: loaded.clone(),
            context: Arc::new(context),
            ribosome,
            site,
        }
    }
}

async fn load(
    plan: &Arc<Plan>,
    node: &Arc<Node>,
    dna: &DnaDefHashed,
    zome: &ZomeName,
) -> Result<Option<Arc<Loaded>>> {
    let Ok(hash) = dna.get_wasm_zome_hash(zome) else {
        return Ok(None);
    };
    if let Some(loaded) = node.modules.get(&hash) {
        return Ok(Some(loaded));
    }
    let (plan, owner, name) = (plan.clone(), node.clone(), zome.to_string());
    let loading = node.spawn_blocking(move || {
        let stored = owner.definitions.code(hash.clone().into());
        let wasm = || Ok(tokio::runtime::Handle::current().block_on(stored)?.into());
        let code = machine_code(&plan, &hash, &name, wasm)?;
        code.map(|code| owner.modules.load(&hash, &code))
            .transpose()
    });
    loading.await.during("load a zome")?
}

impl RibosomeImplT for OwnRibosome {
    fn maybe_call(
        &self,
        ribosome: Arc<Ribosome>,
        context: CallContext,
        invocation: Arc<dyn Invocation + 'static>,
        zome: Zome,
        function: FunctionName,
        _: Vec<opentelemetry::KeyValue>,
    ) -> BoxFuture<'static, RibosomeResult<Option<ExternIO>>> {
        let this = self.clone();
        async move {
            let loaded = this.zome(zome.zome_name())?;
            if !loaded.module.info().exports.contains_key(function.as_ref()) {
                return Ok(None);
            }
            let is_constant = matches!(context.host_context(), HostContext::EntryDefs(_));
            if let Some(known) = loaded.entry_defs.get().filter(|_| is_constant) {
                return Ok(Some(known.clone()));
            }
            let input = invocation.take_host_input()?;
            let input = input.ok_or(RibosomeError::HostInputMissing)?;
            let run = this.run(ribosome, context, loaded);
            let output = this.node.spawn_blocking(move || run.call(input)).await??;
            if is_constant {
                loaded.entry_defs.get_or_init(|| output.clone());
            }
            Ok(Some(output))
        }
        .boxed()
    }

    fn call_const_fn(
        &self,
        ribosome: Arc<Ribosome>,
        zome: Zome,
        name: String,
    ) -> BoxFuture<'_, RibosomeResult<Option<i32>>> {
        async move {
            let loaded = self.zome(zome.zome_name())?;
            let slot = &loaded.type_counts[usize::from(name == "__num_link_types")];
            if let Some(known) = slot.get() {
                return Ok(*known);
            }
            let is_there = loaded.module.exports().functions().any(|it| {
                it.name() == name && it.ty().params().is_empty() && it.ty().results() == [Type::I32]
            });
            if !is_there {
                return Ok(*slot.get_or_init(|| None));
            }
            let access = HostContext::EntryDefs(EntryDefsHostAccess);
            let context =
                CallContext::new(zome, name.into(), access, InvocationAuth::LocalCallback);
            let run = self.run(ribosome, context, loaded);
            let count = self.node.spawn_blocking(move || run.constant()).await??;
            Ok(*slot.get_or_init(|| Some(count)))
        }
        .boxed()
    }

    fn list_zome_fns(&self, zome: &ZomeName) -> RibosomeResult<Vec<FunctionName>> {
        let exports = self.zome(zome)?.module.info().exports.keys();
        let listed =
            exports.filter(|it| !["__num_entry_types", "__num_link_types"].contains(&it.as_str()));
        let mut functions = Vec::from_iter(listed.map(FunctionName::new));
        functions.sort();
        Ok(functions)
    }

    /// Each call has a new ribosome, so none outlasts its DNA's definition.
    fn replace_cached_dna_def(&self, _: DnaDefHashed) -> RibosomeResult<()> {
        Ok(())
    }
}

impl std::fmt::Debug for OwnRibosome {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("OwnRibosome").finish_non_exhaustive()
    }
}
