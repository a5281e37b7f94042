//! Compiles a zome, with Holochain's meter: each instruction costs one point.

use std::sync::Arc;

use holochain::holochain_wasmer_host::module::sys::{WASM_METERING_LIMIT, make_cranelift_engine};
use wasmer::sys::{CompilerConfig, Cranelift};
use wasmer::{Engine, Module};
use wasmer_middlewares::metering::Metering;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Compiler {
    /// Holochain's own. With its settings for phones, a memory that states no maximum is checked at
    /// each access, and copied whenever it grows.
    Stock,
    /// The same, but a memory is reserved in place, as is wasmer's default.
    InPlace,
}

/// A module as a conductor stores it. Cloning is cheap.
#[derive(Clone)]
pub(crate) struct MachineCode(pub bytes::Bytes);

impl Compiler {
    /// None if it does not compile; the conductor then says why.
    pub fn compile(self, wasm: &[u8]) -> Option<MachineCode> {
        let engine = match self {
            Self::Stock => make_cranelift_engine(),
            Self::InPlace => {
                let mut compiler = Cranelift::default();
                compiler.canonicalize_nans(true);
                compiler.push_middleware(Arc::new(Metering::new(WASM_METERING_LIMIT, |_| 1)));
                Engine::from(compiler)
            }
        };
        let module = Module::from_binary(&engine, wasm).ok()?;
        module.serialize().ok().map(MachineCode)
    }
}

#[cfg(test)]
mod tests {
    use wasmer::{Instance, Store, imports};
    use wasmer_middlewares::metering::{
        MeteringPoints, get_remaining_points, set_remaining_points,
    };

    use super::*;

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
        assert!(matches!(
            ours[..],
            [MeteringPoints::Remaining(_), .., MeteringPoints::Exhausted]
        ));
    }
}
