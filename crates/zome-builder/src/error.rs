//! Why zomes were not built.

use std::io;
use std::path::{Path, PathBuf};

/// Why zomes were not built.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// There is no `OUT_DIR` to put the zomes in.
    #[error("OUT_DIR is not set: call this from a build script, or give an `out_dir`")]
    NoOutDir,
    /// No package was named.
    #[error("there is nothing to build: name at least one `package`")]
    NoPackages,
    /// The standard library for WASM is missing; the field says why adding it failed.
    #[error("the Rust target wasm32-unknown-unknown is not installed, and adding it failed: {0}")]
    MissingTarget(String),
    /// Cargo failed; the field is what it printed.
    #[error("the zomes do not build:\n{0}")]
    Cargo(String),
    /// This package built, but not to a WASM module of its name.
    #[error("`{0}` gave no WASM: its [lib] needs `crate-type = [\"cdylib\"]` and the default name")]
    NoWasm(String),
    /// This file or program could not be used.
    #[error("{0}: {1}")]
    Io(PathBuf, #[source] io::Error),
}

/// A build script that returns an error prints it with `Debug`, so that must be readable.
impl std::fmt::Debug for BuildError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Display::fmt(self, f)
    }
}

pub(crate) fn at(path: impl AsRef<Path>) -> impl FnOnce(io::Error) -> BuildError {
    move |error| BuildError::Io(path.as_ref().to_owned(), error)
}
