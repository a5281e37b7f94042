//! Builds Holochain zomes to WASM from a build script, so that `cargo test` never runs a stale one.
//!
//! ```no_run
//! // In build.rs:
//! zome_builder::ZomeBuild::new("zomes/Cargo.toml").package("posts").build()?;
//! # Ok::<(), zome_builder::BuildError>(())
//! ```
//!
//! The crate then embeds `include_bytes!(concat!(env!("OUT_DIR"), "/posts.wasm"))`.

mod build;
mod error;
mod inputs;
mod toolchain;

pub use build::{BuiltZomes, ZomeBuild};
pub use error::BuildError;
