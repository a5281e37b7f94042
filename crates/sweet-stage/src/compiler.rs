//! Compiles a zome as Holochain does, but for the meter and the memory.
//!
//! Holochain counts instructions in every block, and those counts are half of the code and of the
//! time to compile it. Here only the first block of each loop counts. So a zome that loops for ever
//! still traps, later than in Holochain, and none traps that would not there.
//!
//! And a memory is reserved in place, as is wasmer's default. With Holochain's settings for phones,
//! one that states no maximum is checked at each access, and copied whenever it grows.

use std::cell::Cell;
use std::sync::Arc;

use holochain::holochain_wasmer_host::module::sys::WASM_METERING_LIMIT;
use wasmer::sys::{CompilerConfig, Cranelift};
use wasmer::wasmparser::Operator;
use wasmer::{Engine, Module};
use wasmer_middlewares::metering::{Metering, is_accounting};

/// The module as a conductor stores it. None if it does not compile; the conductor then says why.
pub(crate) fn compile(wasm: &[u8]) -> Option<Vec<u8>> {
    let mut compiler = Cranelift::default();
    compiler.canonicalize_nans(true);
    compiler.push_middleware(Arc::new(Metering::new(WASM_METERING_LIMIT, cost)));
    let module = Module::from_binary(&Engine::from(compiler), wasm).ok()?;
    module.serialize().ok().map(Vec::from)
}

fn cost(operator: &Operator<'_>) -> u64 {
    thread_local! {
        /// One thread is shown all of a function's instructions, in order.
        static BEGINS_A_LOOP: Cell<bool> = const { Cell::new(false) };
    }
    let counts = BEGINS_A_LOOP.get();
    if is_accounting(operator) {
        BEGINS_A_LOOP.set(matches!(operator, Operator::Loop { .. }));
    }
    counts.into()
}

#[cfg(test)]
mod tests {
    use wasmer::{Instance, Store, imports};
    use wasmer_middlewares::metering::set_remaining_points;

    use super::*;

    #[test]
    fn a_loop_spends_the_meter_but_no_faster_than_in_holochain() {
        let text = r#"(module (func (export "count") (param i32)
            (loop (br_if 0 (local.tee 0 (i32.sub (local.get 0) (i32.const 1)))))))"#;
        let code = compile(&wasmer::wat2wasm(text.as_bytes()).unwrap()).unwrap();
        let mut store = Store::default();
        let module = unsafe { Module::deserialize(&store, code) }.unwrap();
        let instance = Instance::new(&mut store, &module, &imports! {}).unwrap();
        let count = instance
            .exports
            .get_typed_function::<i32, ()>(&store, "count")
            .unwrap();

        // Each round is five instructions.
        for (rounds, ends) in [(200, true), (201, false)] {
            set_remaining_points(&mut store, &instance, 1000);
            assert_eq!(count.call(&mut store, rounds).is_ok(), ends);
        }
    }
}
