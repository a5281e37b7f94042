//! Builds Holochain zomes to WASM from a build script, so that `cargo test` never runs a stale one.
//!
//! ```no_run
//! // In build.rs:
//! zome_builder::ZomeBuild::new("zomes/Cargo.toml").package("posts").build()?;
//! # Ok::<(), zome_builder::BuildError>(())
//! ```
//!
//! The crate then embeds `include_bytes!(concat!(env!("OUT_DIR"), "/posts.wasm"))`.
//!
//! Zomes are optimised for size, and their memory is capped at 1 GiB, which lets a conductor grow
//! it without copying. Of the outer build's flags and compiler wrappers, only `--offline`,
//! `--locked` and `--frozen` reach them.

mod build;
mod error;
mod inputs;
mod outer;
mod toolchain;

pub use build::{BuiltZomes, ZomeBuild};
pub use error::BuildError;
