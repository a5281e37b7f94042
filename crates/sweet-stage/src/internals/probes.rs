//! Probes: marks in a compiled zome that say which of its places ran. The WASM itself is unchanged.
//!
//! Each probe is one bit of a global that the compiled module exports.

use std::sync::{Arc, OnceLock};

use wasmer::sys::{FunctionMiddleware, MiddlewareError, MiddlewareReaderState, ModuleMiddleware};
use wasmer::wasmparser::Operator;
use wasmer::{
    ExportIndex, GlobalInit, GlobalType, Instance, LocalFunctionIndex, Mutability, Store, Type,
};
use wasmer_types::ModuleInfo;

/// Sets a probe whenever the instruction at this place is about to run. Places may share a probe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ProbePlace {
    /// Among the functions that the module defines, from 0.
    pub function: u32,
    /// Among that function's instructions, from 0.
    pub instruction: u32,
    /// The probe's number, from 0.
    pub probe: u32,
}

/// A set of probes, by their numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct ProbeSet(Vec<u64>);

impl ProbeSet {
    /// Whether the probe of this number is among them.
    pub fn has(&self, probe: u32) -> bool {
        let word = self.0.get((probe / u64::BITS) as usize);
        word.is_some_and(|it| it >> (probe % u64::BITS) & 1 == 1)
    }

    /// Their numbers, in order.
    pub fn numbers(&self) -> impl Iterator<Item = u32> {
        self.0.iter().zip(0..).flat_map(|(word, place): (_, u32)| {
            let without_lowest = |it: &u64| Some(it & it.wrapping_sub(1));
            let rests = std::iter::successors(Some(*word), without_lowest);
            (rests.take_while(|it| *it != 0)).map(move |it| place * u64::BITS + it.trailing_zeros())
        })
    }

    /// Those that `known` lacks.
    #[must_use]
    pub fn without(&self, known: &Self) -> Self {
        let known = known.0.iter().chain(std::iter::repeat(&0));
        Self(
            self.0
                .iter()
                .zip(known)
                .map(|(word, known)| word & !known)
                .collect(),
        )
    }

    /// Takes in all of `more`.
    pub fn add(&mut self, more: &Self) {
        self.0.resize(self.0.len().max(more.0.len()), 0);
        (self.0.iter_mut().zip(&more.0)).for_each(|(word, more)| *word |= more);
    }

    /// Those that are set in an instance.
    pub(crate) fn of(instance: &Instance, store: &mut Store) -> Self {
        // They were exported in the order of their words.
        let globals = instance.exports.iter().globals();
        let globals = globals.filter_map(|(name, it)| name.starts_with(PROBE_EXPORT).then_some(it));
        Self(
            globals
                .map(|it| it.get(store).i64().unwrap_or(0) as u64)
                .collect(),
        )
    }
}

fn export_name(word: u32) -> String {
    format!("{PROBE_EXPORT}{word}")
}

/// How the name of each global that holds probes begins.
pub(crate) const PROBE_EXPORT: &str = "sweet_stage_probes_";

/// For one module.
#[derive(Debug)]
pub(super) struct Probing {
    /// Sorted.
    places: Arc<[ProbePlace]>,
    first_global: OnceLock<u32>,
}

#[derive(Debug)]
struct FunctionProbing {
    /// Those that are still to come, the next last.
    places: Vec<ProbePlace>,
    first_global: u32,
    instruction: u32,
}

impl Probing {
    pub fn new(places: Arc<[ProbePlace]>) -> Self {
        let first_global = OnceLock::new();
        Self {
            places,
            first_global,
        }
    }
}

impl ModuleMiddleware for Probing {
    fn transform_module_info(&self, module: &mut ModuleInfo) -> Result<(), MiddlewareError> {
        self.first_global
            .get_or_init(|| module.globals.len() as u32);
        let words = self.places.iter().map(|it| it.probe / u64::BITS + 1).max();
        for word in 0..words.unwrap_or(0) {
            let global = module
                .globals
                .push(GlobalType::new(Type::I64, Mutability::Var));
            module.global_initializers.push(GlobalInit::I64Const(0));
            module
                .exports
                .insert(export_name(word), ExportIndex::Global(global));
        }
        Ok(())
    }

    fn generate_function_middleware(
        &self,
        index: LocalFunctionIndex,
    ) -> Box<dyn FunctionMiddleware> {
        let before = |function: u32| self.places.partition_point(|it| it.function < function);
        let own = &self.places[before(index.as_u32())..before(index.as_u32() + 1)];
        Box::new(FunctionProbing {
            places: own.iter().rev().copied().collect(),
            first_global: self.first_global.get().copied().unwrap_or_default(),
            instruction: 0,
        })
    }
}

impl FunctionMiddleware for FunctionProbing {
    fn feed<'a>(
        &mut self,
        operator: Operator<'a>,
        state: &mut MiddlewareReaderState<'a>,
    ) -> Result<(), MiddlewareError> {
        let instruction = self.instruction;
        while let Some(place) = self.places.pop_if(|it| it.instruction == instruction) {
            let global_index = self.first_global + place.probe / u64::BITS;
            let value = 1 << (place.probe % u64::BITS);
            state.extend([
                Operator::GlobalGet { global_index },
                Operator::I64Const { value },
                Operator::I64Or,
                Operator::GlobalSet { global_index },
            ]);
        }
        self.instruction += 1;
        state.push_operator(operator);
        Ok(())
    }
}
