//! Paths of files that may not be written yet.

use std::fs;
use std::path::{Path, PathBuf};

/// As [`fs::canonicalize`], for a path whose end need not exist.
pub fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let through = |start: &Path| {
        let mut real = fs::canonicalize(start).ok()?;
        real.extend(path.strip_prefix(start).ok()?);
        Some(real)
    };
    path.ancestors().find_map(through).unwrap_or(path.clone())
}
