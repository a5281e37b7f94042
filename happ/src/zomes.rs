//! The built zomes and their manifests.

macro_rules! wasm {
    ($zome:literal) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/", $zome, ".wasm"))
    };
}

/// The integrity zome.
pub static INTEGRITY_WASM: &[u8] = wasm!("holons_integrity");

/// The coordinator zome.
pub static COORDINATOR_WASM: &[u8] = wasm!("holons");

/// A coordinator that writes what the real one never would. It is no part of the hApp.
pub static PROBES_WASM: &[u8] = wasm!("holons_test_probes");

/// The text of `happ.yaml`.
pub static HAPP_MANIFEST: &str = include_str!("../happ.yaml");

/// Each DNA that [`HAPP_MANIFEST`] names: its path there, and its manifest.
pub static DNAS: &[(&str, &str)] = &[("holons.dna", include_str!("../dna.yaml"))];

/// Each zome that the manifests of [`DNAS`] name: its path there, and its code.
pub static WASMS: &[(&str, &[u8])] = &[
    ("holons_integrity.wasm", INTEGRITY_WASM),
    ("holons.wasm", COORDINATOR_WASM),
];
