//! Where a case is played.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What the guest runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Lane {
    /// Native code over storage in this process.
    Memory,
    /// WASM zomes in a real conductor.
    Conductor,
}

impl fmt::Display for Lane {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Memory => "memory",
            Self::Conductor => "conductor",
        })
    }
}
