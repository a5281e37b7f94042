//! One zome, and what its WASM tells. What a function takes is learnt when it is first needed.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use sweet_stage::{RaisedAt, StageError, ZomeCode, exported_functions};
use zome_probe::{EntryType, Probe, Shape, Source};

use crate::value::{Value, pack};

/// What Holochain calls, and a client does not.
const CALLBACKS: [&str; 7] = [
    "init",
    "post_commit",
    "validate",
    "entry_defs",
    "genesis_self_check_1",
    "genesis_self_check_2",
    "recv_remote_signal",
];

/// One zome of one role.
pub struct Zome {
    /// The role's name.
    pub role: String,
    /// Its name and its WASM.
    pub code: ZomeCode,
    /// Sorted, with its callbacks.
    pub(crate) functions: Vec<String>,
    pub(super) link_types: OnceLock<Vec<Option<String>>>,
    pub(super) rust: OnceLock<zome_lines::Source>,
    learnt: Mutex<Learnt>,
}

#[derive(Default)]
struct Learnt {
    probe: Option<Result<Probe, String>>,
    inputs: HashMap<String, Arc<Shape>>,
    entry_types: Option<Vec<EntryType>>,
}

pub(crate) fn is_callback(function: &str) -> bool {
    CALLBACKS.contains(&function)
}

impl Learnt {
    fn probe(&mut self, code: &ZomeCode) -> Result<&mut Probe, &mut String> {
        let load =
            || Probe::new(&code.wasm).map_err(|it| format!("the zome cannot be probed: {it}"));
        self.probe.get_or_insert_with(load).as_mut()
    }
}

impl Zome {
    pub(super) fn new(role: &str, code: ZomeCode) -> Result<Self, StageError> {
        Ok(Self {
            role: role.to_owned(),
            functions: exported_functions(&code.wasm)?,
            code,
            link_types: OnceLock::new(),
            rust: OnceLock::new(),
            learnt: Mutex::default(),
        })
    }

    /// The functions that a client calls.
    pub(crate) fn offered(&self) -> impl Iterator<Item = &str> {
        self.functions
            .iter()
            .map(String::as_str)
            .filter(|it| !is_callback(it))
    }

    /// The type of the function's input, learnt from the WASM when it is first asked for.
    pub fn input(&self, function: &str) -> Arc<Shape> {
        let mut learnt = self.learnt.lock();
        if let Some(known) = learnt.inputs.get(function) {
            return known.clone();
        }
        let shape = Arc::new(match learnt.probe(&self.code) {
            Ok(probe) => probe.input(function),
            Err(why) => Shape::Unknown { says: why.clone() },
        });
        learnt.inputs.insert(function.to_owned(), shape.clone());
        shape
    }

    /// Whether the function takes what Holochain's scheduler gives, and so is no client's to call.
    pub fn is_scheduled(&self, function: &str) -> bool {
        let Shape::Optional { of } = &*self.input(function) else {
            return false;
        };
        matches!(&**of, Shape::Enum { variants, .. } if variants.iter().map(|it| &*it.name).eq(["Persisted", "Ephemeral"]))
    }

    /// Why the function cannot decode this input, if it cannot.
    pub(crate) fn refusal(&self, function: &str, input: &Value) -> Option<String> {
        let mut learnt = self.learnt.lock();
        learnt
            .probe(&self.code)
            .ok()?
            .refusal(function, &pack(input))
            .ok()?
    }

    pub(crate) fn source(&self, function: &str) -> Option<Source> {
        self.learnt.lock().probe(&self.code).ok()?.source(function)
    }

    /// As in `src/posts.rs:12`.
    pub(crate) fn line_of(&self, function: &str) -> Option<String> {
        let source = self.source(function)?;
        Some(format!("{}:{}", source.file, source.line))
    }

    pub(crate) fn entry_types(&self) -> Vec<EntryType> {
        let mut learnt = self.learnt.lock();
        if learnt.entry_types.is_none() {
            learnt.entry_types = learnt.probe(&self.code).ok().map(Probe::entry_types);
        }
        learnt.entry_types.clone().unwrap_or_default()
    }

    pub(crate) fn link_type_count(&self) -> usize {
        self.learnt
            .lock()
            .probe(&self.code)
            .map_or(0, Probe::link_type_count)
    }

    /// An error names its module, and a function of that module names the file.
    pub(crate) fn place_of(&self, raised: &RaisedAt) -> String {
        let mut sources = self.functions.iter().filter_map(|it| self.source(it));
        match sources.find(|it| it.module == raised.module) {
            Some(source) => format!("{}:{}", source.file, raised.line),
            None => format!("line {} of {}", raised.line, raised.module),
        }
    }
}
