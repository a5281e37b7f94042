//! The releases of Holochain that dance-test has, and which of them a zome was built for.
//!
//! It needs no Holochain, so a program can ask before it chooses one.

mod build_facts;
mod built_with;
mod bundle;
mod memory;
mod mismatch;
mod release;

pub use build_facts::BuildFacts;
pub use built_with::{BuiltWith, Library};
pub use bundle::{InflateError, MAX_UNPACKED_BYTES, inflate, zomes_in_bundle};
pub use mismatch::Mismatch;
pub use release::Release;

/// Where a project's folder has a manifest. The first is the scaffolding tool's.
pub const MANIFESTS: [&str; 4] = [
    "workdir/happ.yaml",
    "happ.yaml",
    "workdir/dna.yaml",
    "dna.yaml",
];
