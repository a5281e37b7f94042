//! A hApp that is built with hdk 0.7.0.

use sweet_stage::{Happ, StageError};

const WASM: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/greetings.wasm"));

/// One module is both zomes. If `grants`, its `init` makes a capability grant.
pub fn happ(grants: bool) -> Result<Happ, StageError> {
    let manifest = format!(
        "manifest_version: '0'
name: greetings
integrity:
  properties: {grants}
  zomes: [{{name: rules, path: rules.wasm}}]
coordinator:
  zomes: [{{name: greetings, path: greetings.wasm, dependencies: [{{name: rules}}]}}]"
    );
    Happ::from_dna_manifest(&manifest, &[("rules.wasm", WASM), ("greetings.wasm", WASM)])
}
