//! Compiles a zome, with Holochain's meter: each instruction costs one point.

use std::error::Error;
use std::sync::Arc;

use holochain::holochain_wasmer_host::module::sys::{WASM_METERING_LIMIT, make_cranelift_engine};
use wasmer::sys::{CompilerConfig, Cranelift, CraneliftOptLevel};
use wasmer::{Engine, Module};
use wasmer_compiler::ArtifactBuild;
use wasmer_compiler::serialize::{MetadataHeader, SerializableModule};
use wasmer_middlewares::metering::Metering;

use super::probes::{ProbePlace, Probing};

#[derive(Clone, Debug)]
pub(crate) enum Compiler {
    /// Holochain's own. With its settings for phones, a memory that states no maximum is checked at
    /// each access, and copied whenever it grows.
    Stock,
    /// The same, but a memory is reserved in place, as is wasmer's default.
    InPlace,
    /// As that, in two thirds of the time, for code that is a little larger and slower.
    Quick,
    /// As `InPlace`, with probes at these places, which are sorted.
    Probing(Arc<[ProbePlace]>),
}

/// A module as a conductor stores it. Cloning is cheap.
#[derive(Clone)]
pub(crate) struct MachineCode(pub bytes::Bytes);

impl Compiler {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Stock => "stock",
            Self::InPlace => "in place",
            Self::Quick => "quick",
            Self::Probing(_) => "probing",
        }
    }

    /// The error is wasmer's text.
    pub fn compile(&self, wasm: &[u8]) -> Result<MachineCode, String> {
        let ours = |probes: Option<Probing>| {
            let mut compiler = Cranelift::default();
            compiler.canonicalize_nans(true);
            if matches!(self, Self::Quick) {
                compiler.opt_level(CraneliftOptLevel::None);
            }
            if let Some(probes) = probes {
                compiler.push_middleware(Arc::new(probes));
            }
            compiler.push_middleware(Arc::new(Metering::new(WASM_METERING_LIMIT, |_| 1)));
            Engine::from(compiler)
        };
        let engine = match self {
            Self::Stock => make_cranelift_engine(),
            Self::InPlace | Self::Quick => ours(None),
            Self::Probing(places) => ours(Some(Probing::new(places.clone()))),
        };
        let module = Module::from_binary(&engine, wasm).map_err(|it| it.to_string())?;
        let whole = module.serialize().map_err(|it| it.to_string())?;
        match self {
            Self::Stock => Ok(MachineCode(whole)),
            Self::InPlace | Self::Quick | Self::Probing(_) => {
                slimmed(&whole).map_err(|it| it.to_string())
            }
        }
    }
}

/// Without the WASM's custom sections, and without the place in the WASM of each instruction. Every
/// conductor copies a module several times, and those are about half of it. A trap still names its functions.
fn slimmed(whole: &[u8]) -> Result<MachineCode, Box<dyn Error>> {
    let magic = ArtifactBuild::MAGIC_HEADER;
    // SAFETY: wasmer has just written these bytes.
    let mut module = unsafe {
        SerializableModule::deserialize_unchecked(&whole[magic.len() + MetadataHeader::LEN..])
    }?;
    for function in module.compilation.function_frame_info.values_mut() {
        function.address_map.instructions = Vec::new();
    }
    let info = Arc::make_mut(&mut module.compile_info.module);
    (info.custom_sections, info.custom_sections_data) = Default::default();
    let body = module.serialize()?;
    let header = MetadataHeader::new(body.len()).into_bytes();
    Ok(MachineCode([&magic[..], &header, &body].concat().into()))
}

#[cfg(test)]
mod tests {
    use wasmer::{Instance, Store, imports};
    use wasmer_middlewares::metering::{
        MeteringPoints, get_remaining_points, set_remaining_points,
    };

    use super::*;

    #[test]
    fn a_probe_is_set_only_if_its_instruction_runs() {
        let text = r#"(module (global (mut i32) (i32.const 0))
            (func nop)
            (func (export "choose") (param i32) local.get 0 if nop else nop end))"#;
        let places =
            [(0, 0, 0), (1, 2, 1), (1, 4, 127)].map(|(function, instruction, probe)| ProbePlace {
                function,
                instruction,
                probe,
            });
        let wasm = wasmer::wat2wasm(text.as_bytes()).unwrap();
        let code = Compiler::Probing(places.into()).compile(&wasm).unwrap().0;
        for (input, expected) in [(1, [1]), (0, [127])] {
            let mut store = Store::default();
            let module = unsafe { Module::deserialize(&store, code.clone()) }.unwrap();
            let instance = Instance::new(&mut store, &module, &imports! {}).unwrap();
            let choose = instance
                .exports
                .get_typed_function::<i32, ()>(&store, "choose");
            choose.unwrap().call(&mut store, input).unwrap();
            let set = crate::ProbeSet::of(&instance, &mut store);
            assert_eq!(Vec::from_iter((0..200).filter(|it| set.has(*it))), expected);
        }
    }

    #[test]
    fn the_meter_counts_what_holochains_counts_and_traps_where_it_does() {
        let text = r#"(module (memory 1)
            (func $store (param i32) (i32.store (i32.const 8) (local.get 0)) nop nop)
            (func (export "count") (param i32)
                (loop
                    (if (i32.and (local.get 0) (i32.const 1)) (then (call $store (local.get 0))))
                    (br_if 0 (local.tee 0 (i32.sub (local.get 0) (i32.const 1)))))))"#;
        let wasm = wasmer::wat2wasm(text.as_bytes()).unwrap();
        let left = |compiler: Compiler| {
            let mut store = Store::default();
            let code = compiler.compile(&wasm).unwrap().0;
            let module = unsafe { Module::deserialize(&store, code) }.unwrap();
            let instance = Instance::new(&mut store, &module, &imports! {}).unwrap();
            let count = instance
                .exports
                .get_typed_function::<i32, ()>(&store, "count")
                .unwrap();
            Vec::from_iter((1..100).map(|rounds| {
                set_remaining_points(&mut store, &instance, 1000);
                let _ = count.call(&mut store, rounds);
                get_remaining_points(&mut store, &instance)
            }))
        };
        let ours = left(Compiler::InPlace);
        assert_eq!(ours, left(Compiler::Stock));
        assert_eq!(ours, left(Compiler::Quick));
        assert!(matches!(
            ours[..],
            [MeteringPoints::Remaining(_), .., MeteringPoints::Exhausted]
        ));
    }
}
