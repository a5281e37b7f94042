//! A hApp that keeps a shared list of notes. `tests/notes.rs` tests it with `sweet-stage`.

macro_rules! built {
    ($file:literal) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/", $file))
    };
}

/// The text of `dna.yaml`.
pub const DNA_MANIFEST: &str = include_str!("../dna.yaml");

/// The zomes that the manifest names.
pub const WASMS: &[(&str, &[u8])] = &[
    ("notes_integrity.wasm", built!("notes_integrity.wasm")),
    ("notes.wasm", built!("notes.wasm")),
];

/// A coordinator for tests, which the DNA does not ship.
pub const PROBES_WASM: &[u8] = built!("notes_probes.wasm");
