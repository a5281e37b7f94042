//! Runs the zomes of a scripted network.
//!
//! It makes the instances itself, and passes each import on to Holochain's own host function. So it
//! sees every trap, can bound a runaway, and can pin what Holochain leaves to chance. Peers validate
//! on Holochain's own ribosome, which is an independent check.

mod coverage;
mod hooks;
mod imports;
mod load;
mod memory;
mod recorder;
mod repeatable;
mod run;
mod stack;

use std::sync::Arc;

pub use coverage::{ProbedZome, Reached};
use futures::FutureExt;
use futures::future::BoxFuture;
use holochain::core::ribosome::error::{RibosomeError, RibosomeResult};
use holochain::core::ribosome::guest_callback::entry_defs::EntryDefsHostAccess;
use holochain::core::ribosome::{
    CallContext, HostContext, Invocation, InvocationAuth, Ribosome, RibosomeImplT,
};
use holochain::prelude::{DnaDefHashed, ExternIO, FunctionName, Zome, ZomeName};
pub(crate) use hooks::NetworkHooks;
pub(crate) use imports::has_known_imports;
use load::LoadedZome;
pub(crate) use load::{load, wants_placeholders};
pub(crate) use recorder::Recorder;
pub(crate) use repeatable::WRITE_MICROS;
use run::Run;
pub(crate) use stack::CallStack;
use wasmer::Type;

use crate::data::Site;
use crate::error::Result;
use crate::internals::conductor::Node;
use crate::internals::probes::PROBE_EXPORT;

/// One agent's ribosome, for one call and those that it makes.
#[derive(Clone)]
pub(crate) struct OwnRibosome {
    network: Arc<dyn NetworkHooks>,
    node: Arc<Node>,
    agent: usize,
    stack: Arc<CallStack>,
    zomes: Arc<[(ZomeName, LoadedZome)]>,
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
            let is_ours = |LoadedZome { loaded, .. }: &LoadedZome| {
                *(loaded.has_known_imports).get_or_init(|| imports::are_known(&loaded.module))
            };
            match load(&*network, &node, agent, dna, name).await? {
                Some(zome) if is_ours(&zome) => zomes.push((name.clone(), zome)),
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
    fn zome(&self, name: &ZomeName) -> RibosomeResult<&LoadedZome> {
        let found = self.zomes.iter().find(|it| it.0 == *name).map(|it| &it.1);
        found.ok_or_else(|| RibosomeError::ZomeNotExists(name.clone()))
    }

    fn run(&self, ribosome: Arc<Ribosome>, context: CallContext, zome: &LoadedZome) -> Run {
        let site = Site {
            agent: self.network.plan().agents[self.agent].clone(),
            zome: context.zome().zome_name().to_string(),
            function: context.function_name().to_string(),
        };
        Run {
            network: self.network.clone(),
            node: self.node.clone(),
            stack: self.stack.clone(),
            loaded: zome.loaded.clone(),
            probed: zome.probed.clone(),
            context: Arc::new(context),
            ribosome,
            site,
        }
    }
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
            let code @ LoadedZome { loaded, .. } = this.zome(zome.zome_name())?;
            if !loaded.module.info().exports.contains_key(function.as_ref()) {
                return Ok(None);
            }
            let is_constant = matches!(context.host_context(), HostContext::EntryDefs(_));
            if let Some(known) = loaded.entry_defs.get().filter(|_| is_constant) {
                return Ok(Some(known.clone()));
            }
            let input = invocation.take_host_input()?;
            let input = input.ok_or(RibosomeError::HostInputMissing)?;
            let run = this.run(ribosome, context, code);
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
            let code @ LoadedZome { loaded, .. } = self.zome(zome.zome_name())?;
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
            let run = self.run(ribosome, context, code);
            let count = self.node.spawn_blocking(move || run.constant()).await??;
            Ok(*slot.get_or_init(|| Some(count)))
        }
        .boxed()
    }

    fn list_zome_fns(&self, zome: &ZomeName) -> RibosomeResult<Vec<FunctionName>> {
        let exports = self.zome(zome)?.loaded.module.info().exports.keys();
        let exports = exports.filter(|it| !it.starts_with(PROBE_EXPORT));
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
