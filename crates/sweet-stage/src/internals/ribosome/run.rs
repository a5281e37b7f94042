//! One run of one function, in an instance of its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use holochain::core::ribosome::host_fn::HostFnApi;
use holochain::core::ribosome::{CallContext, HostContext, Ribosome};
use holochain::holochain_wasmer_host::guest;
use holochain::holochain_wasmer_host::module::sys::WASM_METERING_LIMIT;
use holochain::holochain_wasmer_host::prelude::{Env, WasmError, WasmErrorInner, WasmHostError};
use holochain::prelude::ExternIO;
use holochain::prelude::{HostFnAccess, Permission};
use wasmer::sys::NativeEngineExt;
use wasmer::{AsStoreMut, Engine, FunctionEnv, Instance, RuntimeError, Store};
use wasmer_middlewares::metering::{MeteringPoints, get_remaining_points};

use super::coverage::ProbedZome;
use super::hooks::NetworkHooks;
use super::imports;
use super::memory::{Limiting, MemoryBudget};
use super::recorder::{wasm_error_of, words_of};
use super::repeatable::Host;
use super::stack::CallStack;
use crate::data::{IncidentKind, Site};
use crate::internals::conductor::{Loaded, Node};
use crate::internals::probes::ProbeSet;

pub(super) struct Run {
    pub network: Arc<dyn NetworkHooks>,
    pub node: Arc<Node>,
    pub stack: Arc<CallStack>,
    pub loaded: Arc<Loaded>,
    pub probed: Option<ProbedZome>,
    pub ribosome: Arc<Ribosome>,
    pub context: Arc<CallContext>,
    pub site: Site,
}

impl Run {
    /// Blocks until the function returns or traps.
    pub fn call(self, input: ExternIO) -> Result<ExternIO, RuntimeError> {
        if self.is_constant() {
            return self.guarded(input);
        }
        let (recorder, dna) = (
            self.stack.recorder(&*self.network),
            &self.ribosome.dna_def().hash,
        );
        let site = (2 * self.stack.depth(), &self.site, dna);
        let ticket = recorder.begin(site, None, input.0.len(), || input.0.clone());
        let result = self.guarded(input);
        if let Some(ticket) = ticket {
            let words =
                |it: &RuntimeError| wasm_error_of(it).map_or_else(|| it.message(), words_of);
            let output = result.as_ref().map(|it| (it.0.len(), || it.0.clone()));
            recorder.end(ticket, output.map_err(words));
        }
        result
    }

    /// Whether it runs only the first time that a conductor needs it, and so belongs to no call.
    fn is_constant(&self) -> bool {
        matches!(self.context.host_context(), HostContext::EntryDefs(_))
    }

    fn guarded(&self, input: ExternIO) -> Result<ExternIO, RuntimeError> {
        let limits = self.network.plan().limits;
        // A callback adds one level at most, and is never the runaway's cause.
        let is_a_call = matches!(self.context.host_context(), HostContext::ZomeCall(_));
        let depth = if is_a_call {
            limits.call_depth
        } else {
            usize::MAX
        };
        let _frame = self.stack.push(&self.site, depth).map_err(|functions| {
            let reason = format!("calls are nested past the limit of {depth}");
            self.abort(IncidentKind::TooDeep(functions), reason)
        })?;
        let (mut store, instance, budget) = self.instantiate()?;
        let function = &self.site.function;
        let result = guest::call(&mut store.as_store_mut(), instance.clone(), function, input);
        let points = get_remaining_points(&mut store, &instance);
        if !self.is_constant() {
            self.network.recorder().cost.lock().instructions += match points {
                MeteringPoints::Remaining(left) => WASM_METERING_LIMIT - left,
                MeteringPoints::Exhausted => WASM_METERING_LIMIT,
            };
        }
        if let Some(probed) = &self.probed {
            let probes = ProbeSet::of(&instance, &mut store);
            if !self.is_constant() {
                let mut of_the_lease = self.network.recorder().probes.lock();
                of_the_lease
                    .entry(probed.0.hash.clone())
                    .or_default()
                    .add(&probes);
            }
            probed.note(function, probes, &result);
        }
        let Err(error) = &result else {
            return result;
        };
        if self.stack.abort_reason().is_some() || self.node.is_stopping() {
            return result;
        }
        let message = match error.downcast_ref::<WasmError>().map(|it| &it.error) {
            Some(WasmErrorInner::CallError(message)) => message.clone(),
            Some(_) => return result,
            None => error.to_string(),
        };
        if budget.was_refused.load(Ordering::Relaxed) {
            let reason = format!(
                "it ran out of memory, at the limit of {} MiB",
                limits.memory_mib
            );
            return Err(self.abort(IncidentKind::OutOfMemory(message), reason));
        }
        if points == MeteringPoints::Exhausted {
            let reason =
                format!("it ran past Holochain's limit of {WASM_METERING_LIMIT} instructions");
            self.note(IncidentKind::OutOfInstructions(message));
            return Err(error_of(WasmErrorInner::CallError(reason)));
        }
        self.note(IncidentKind::Panicked(message));
        result
    }

    /// Runs a function that takes nothing and gives a number.
    pub fn constant(self) -> Result<i32, RuntimeError> {
        let (mut store, instance, _) = self.instantiate()?;
        let function = instance
            .exports
            .get_typed_function::<(), i32>(&store, &self.site.function);
        let number = function.map_err(unusable)?.call(&mut store);
        number.map_err(|error| error_of(WasmErrorInner::Host(error.to_string())))
    }

    fn instantiate(&self) -> Result<(Store, Arc<Instance>, Arc<MemoryBudget>), RuntimeError> {
        let limit_mib = self.network.plan().limits.memory_mib;
        let budget = Arc::new(MemoryBudget {
            stack: self.stack.clone(),
            limit_bytes: limit_mib.saturating_mul(1 << 20),
            was_refused: AtomicBool::new(false),
        });
        // As in Holochain, not the module's engine. So a host function that is called by pointer traps.
        let mut engine = Engine::headless();
        engine.set_tunables(Limiting(budget.clone()));
        let mut store = Store::new(engine);
        let (dna, zome) = (self.ribosome.dna_def(), self.context.zome());
        let index = dna.all_zomes().position(|it| it.0 == zome.zome_name());
        let access = HostFnAccess::from(&self.context.host_context());
        let host = Arc::new(Host {
            api: HostFnApi::new(self.ribosome.clone(), self.context.clone()),
            network: self.network.clone(),
            node: self.node.clone(),
            stack: self.stack.clone(),
            site: self.site.clone(),
            dna: dna.hash.clone(),
            loaded: self.loaded.clone(),
            place: (access.bindings_deterministic == Permission::Allow)
                .then(|| (dna.hash.clone(), zome.clone(), index)),
            depth: (2 * self.stack.depth()).saturating_sub(1),
            time_reads: Default::default(),
        });
        let env = FunctionEnv::new(&mut store, Env::default());
        let imports = imports::of(&self.loaded.module, &mut store, &env, &host);
        let instance = Instance::new(&mut store, &self.loaded.module, &imports);
        let instance =
            instance.map_err(|error| unusable(format!("{}: {error}", self.site.zome)))?;
        let exports = &instance.exports;
        let memory = exports.get_memory("memory").map_err(unusable)?;
        let allocate = exports.get_typed_function(&store, "__hc__allocate_1");
        let deallocate = exports.get_typed_function(&store, "__hc__deallocate_1");
        *env.as_mut(&mut store) = Env {
            memory: Some(memory.clone()),
            allocate: Some(allocate.map_err(unusable)?),
            deallocate: Some(deallocate.map_err(unusable)?),
            ..Env::default()
        };
        Ok((store, Arc::new(instance), budget))
    }

    fn note(&self, kind: IncidentKind) {
        if !self.stack.is_a_rerun.load(Ordering::Relaxed) {
            self.network.note(self.site.clone(), kind);
        }
    }

    /// Ends this function and all that wait for it.
    fn abort(&self, kind: IncidentKind, reason: String) -> RuntimeError {
        self.note(kind);
        self.stack.abort(reason.clone());
        error_of(WasmErrorInner::CallError(reason))
    }
}

fn unusable(why: impl ToString) -> RuntimeError {
    error_of(WasmErrorInner::ModuleBuild(why.to_string()))
}

fn error_of(error: WasmErrorInner) -> RuntimeError {
    let (module_path, line) = (module_path!().to_owned(), line!());
    WasmHostError(WasmError {
        module_path,
        line,
        error,
    })
    .into()
}
