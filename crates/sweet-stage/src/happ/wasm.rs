//! Zome code, and what it exports.

use std::sync::Arc;

use holochain::prelude::{CoordinatorZomeDef, DnaWasm, DnaWasmHashed, WasmZomeDef, ZomeDef};
use wasmparser::{ExternalKind, Parser, Payload};

use crate::error::{Result, StageError};

/// One zome of a [`Happ`](crate::Happ).
#[derive(Clone)]
#[non_exhaustive]
pub struct ZomeCode {
    /// The zome's name in the DNA manifest.
    pub name: String,
    /// Its WASM module.
    pub wasm: Arc<[u8]>,
    /// Whether it is an integrity zome, not a coordinator.
    pub is_integrity: bool,
}

/// A coordinator zome that the hApp does not ship, such as a test probe.
///
/// One with the name of a shipped coordinator takes its place.
#[derive(Clone)]
pub struct Coordinator {
    pub(crate) code: ZomeCode,
    pub(crate) dependencies: Vec<String>,
    pub(crate) role: Option<String>,
}

impl Coordinator {
    /// A coordinator called `name`, for the hApp's first role.
    pub fn new(name: impl Into<String>, wasm: impl AsRef<[u8]>) -> Self {
        Self {
            code: ZomeCode {
                name: name.into(),
                wasm: wasm.as_ref().into(),
                is_integrity: false,
            },
            dependencies: Vec::new(),
            role: None,
        }
    }

    /// Lets it use the entry and link types of an integrity zome.
    pub fn depends_on(mut self, integrity_zome: impl Into<String>) -> Self {
        self.dependencies.push(integrity_zome.into());
        self
    }

    /// Adds it to `role` instead of the first role.
    pub fn in_role(mut self, role: impl Into<String>) -> Self {
        self.role = Some(role.into());
        self
    }

    pub(crate) async fn definition(&self) -> (CoordinatorZomeDef, DnaWasmHashed) {
        let wasm = DnaWasmHashed::from_content(DnaWasm::from(self.code.wasm.to_vec())).await;
        let definition = ZomeDef::Wasm(WasmZomeDef {
            wasm_hash: wasm.hash.clone(),
            dependencies: self.dependencies.iter().cloned().map(Into::into).collect(),
        });
        (definition.into(), wasm)
    }
}

impl std::fmt::Debug for ZomeCode {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} ({} bytes)", self.name, self.wasm.len())
    }
}

impl std::fmt::Debug for Coordinator {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Coordinator").field(&self.code).finish()
    }
}

/// The zome functions and callbacks that a module exports, sorted.
///
/// Names that start with two underscores are Holochain's plumbing and are left out.
pub fn exported_functions(wasm: &[u8]) -> Result<Vec<String>> {
    read_exports(wasm).map_err(|error| StageError::bundle("WASM module", error))
}

pub(crate) fn read_exports(wasm: &[u8]) -> wasmparser::Result<Vec<String>> {
    let mut names = Vec::new();
    for payload in Parser::new(0).parse_all(wasm) {
        let Payload::ExportSection(exports) = payload? else {
            continue;
        };
        for export in exports {
            let export = export?;
            if export.kind == ExternalKind::Func && !export.name.starts_with("__") {
                names.push(export.name.to_owned());
            }
        }
    }
    names.sort();
    Ok(names)
}
