//! A message board with two roles, `board` and `archive`. One module is all its zomes.

/// The text of `happ.yaml`.
pub const HAPP_MANIFEST: &str = "manifest_version: '0'
name: board
roles:
  - {name: board, dna: {path: board.dna, clone_limit: 9}}
  - {name: archive, dna: {path: archive.dna}}";

/// The text of each `dna.yaml`.
pub const DNA_MANIFESTS: &[(&str, &str)] = &[
    (
        "board.dna",
        "manifest_version: '0'
name: board
integrity: {zomes: [{name: rules, path: rules.wasm}]}
coordinator: {zomes: [{name: board, path: board.wasm, dependencies: [{name: rules}]}]}",
    ),
    (
        "archive.dna",
        "manifest_version: '0'
name: archive
integrity: {network_seed: archive, zomes: [{name: rules, path: rules.wasm}]}
coordinator: {zomes: [{name: archive, path: board.wasm, dependencies: [{name: rules}]}]}",
    ),
];

const WASM: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/board.wasm"));

/// The zomes that the manifests name.
pub const WASMS: &[(&str, &[u8])] = &[("rules.wasm", WASM), ("board.wasm", WASM)];
