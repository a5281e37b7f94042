//! Runs a zome's functions until they first need Holochain.

use serde::Deserialize;
use wasmi::{
    Caller, CompilationMode, Config, Engine, Extern, ExternType, Instance, Linker, Memory, Module,
    Store, StoreLimits, StoreLimitsBuilder, Val,
};

const MAX_MEMORY_BYTES: usize = 256 << 20;
const MAX_TABLE_ELEMENTS: usize = 1 << 20;
/// About one for each instruction. A complaint takes a hundredth of this.
const FUEL_PER_CALL: u64 = 20_000_000;
/// A complaint spells out each byte of the input.
const FUEL_PER_BYTE: u64 = 1000;
const TRACE: &str = "__hc__trace_1";

/// Why a module cannot be probed.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ProbeError(String);

impl From<wasmi::Error> for ProbeError {
    fn from(error: wasmi::Error) -> Self {
        Self(error.to_string())
    }
}

/// What came of one call.
pub(crate) struct Run {
    /// The first line that it logged.
    pub logged: Option<String>,
    /// Its result, unless it asked something of the host, trapped or ran out of fuel.
    pub returned: Option<Vec<u8>>,
}

struct Host {
    limits: StoreLimits,
    logged: Option<String>,
}

pub(crate) struct Sandbox {
    module: Module,
    linker: Linker<Host>,
    /// An instance whose last call returned. One that was cut short has a broken stack.
    idle: Option<(Store<Host>, Instance)>,
    /// The fuel used so far.
    pub spent: u64,
}

impl Sandbox {
    pub fn new(wasm: &[u8]) -> Result<Self, ProbeError> {
        let mut config = Config::default();
        config
            .consume_fuel(true)
            .ignore_custom_sections(true)
            .compilation_mode(CompilationMode::Lazy);
        let engine = Engine::new(&config);
        let module = Module::new(&engine, wasm)?;
        let mut linker = Linker::new(&engine);
        linker.allow_shadowing(true);
        for import in module.imports() {
            if let ExternType::Func(signature) = import.ty() {
                let stub = if import.name() == TRACE { log } else { stop };
                let linked =
                    linker.func_new(import.module(), import.name(), signature.clone(), stub);
                linked.map_err(wasmi::Error::from)?;
            }
        }
        let mut sandbox = Self {
            module,
            linker,
            idle: None,
            spent: 0,
        };
        sandbox.idle = Some(sandbox.instance()?);
        Ok(sandbox)
    }

    /// Calls a zome function with this MessagePack.
    pub fn call(&mut self, function: &str, input: &[u8]) -> Result<Run, ProbeError> {
        let (mut store, instance) = self.instance()?;
        let allocate = instance.get_typed_func::<u32, u32>(&store, "__hc__allocate_1")?;
        let function = instance.get_typed_func::<(u32, u32), u64>(&store, function)?;
        let memory = instance.get_memory(&store, "memory");
        let memory = memory.ok_or_else(|| ProbeError("it exports no memory".into()))?;
        let length = u32::try_from(input.len()).map_err(|it| ProbeError(it.to_string()))?;
        let wrapped = [&[0xc6][..], &length.to_be_bytes(), input].concat();
        let length = length.saturating_add(5);

        let fuel = FUEL_PER_CALL + FUEL_PER_BYTE * u64::from(length);
        store.set_fuel(fuel)?;
        let start = allocate.call(&mut store, length)?;
        let written = memory.write(&mut store, start as usize, &wrapped);
        written.map_err(wasmi::Error::from)?;
        let place = function.call(&mut store, (start, length)).ok();
        self.spent += fuel - store.get_fuel()?;

        let returned = place.and_then(|it| read(memory.data(&store), (it >> 32) as u32, it as u32));
        let run = Run {
            returned: returned.map(<[u8]>::to_vec),
            logged: store.data_mut().logged.take(),
        };
        self.idle = place.map(|_| (store, instance));
        Ok(run)
    }

    /// What a function of no arguments gives, if there is one of this name.
    pub fn constant(&mut self, function: &str) -> Option<u32> {
        let (mut store, instance) = self.instance().ok()?;
        store.set_fuel(FUEL_PER_CALL).ok()?;
        let function = instance.get_typed_func::<(), u32>(&store, function).ok()?;
        function.call(&mut store, ()).ok()
    }

    fn instance(&mut self) -> Result<(Store<Host>, Instance), ProbeError> {
        if let Some(idle) = self.idle.take() {
            return Ok(idle);
        }
        let limits = StoreLimitsBuilder::new()
            .memory_size(MAX_MEMORY_BYTES)
            .table_elements(MAX_TABLE_ELEMENTS)
            .memories(1)
            .tables(4)
            .build();
        let logged = None;
        let mut store = Store::new(self.module.engine(), Host { limits, logged });
        store.limiter(|host| &mut host.limits);
        store.set_fuel(FUEL_PER_CALL)?;
        let instance = self
            .linker
            .instantiate_and_start(&mut store, &self.module)?;
        let size = |memory: Memory| memory.data_size(&store) as u64;
        self.spent += FUEL_PER_CALL - store.get_fuel()?;
        self.spent += instance.get_memory(&store, "memory").map_or(0, size) / 8;
        Ok((store, instance))
    }
}

fn read(memory: &[u8], start: u32, length: u32) -> Option<&[u8]> {
    memory.get(start as usize..)?.get(..length as usize)
}

fn stop(_: Caller<'_, Host>, _: &[Val], _: &mut [Val]) -> Result<(), wasmi::Error> {
    Err(wasmi::Error::new("the function needs Holochain"))
}

/// Keeps the first line, and answers as Holochain does. Any later line stops the function.
fn log(
    mut caller: Caller<'_, Host>,
    input: &[Val],
    output: &mut [Val],
) -> Result<(), wasmi::Error> {
    #[derive(Deserialize)]
    struct Line {
        msg: String,
    }
    const OK: &[u8] = b"\x81\xa2Ok\xc0";
    let memory = caller.get_export("memory").and_then(Extern::into_memory);
    let allocate = caller
        .get_export("__hc__allocate_1")
        .and_then(Extern::into_func);
    let (Some(memory), Some(allocate), &[Val::I32(start), Val::I32(length)], [answer], None) =
        (memory, allocate, input, &mut *output, &caller.data().logged)
    else {
        return stop(caller, input, &mut []);
    };
    let line = read(memory.data(&caller), start as u32, length as u32);
    let line = line.and_then(|bytes| rmp_serde::from_slice::<Line>(bytes).ok());
    caller.data_mut().logged = Some(line.map(|it| it.msg).unwrap_or_default());
    let allocate = allocate.typed::<u32, u32>(&caller)?;
    let start = allocate.call(&mut caller, OK.len() as u32)?;
    memory.write(&mut caller, start as usize, OK)?;
    *answer = Val::I64((i64::from(start) << 32) | OK.len() as i64);
    Ok(())
}
