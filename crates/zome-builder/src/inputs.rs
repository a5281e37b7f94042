//! The files whose change makes a zome stale.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The sources in Cargo's dependency file for a zome, and the manifests and lock files above them.
pub fn inputs_in(dep_info: &str) -> BTreeSet<PathBuf> {
    let sources = sources_in(dep_info);
    let folders: BTreeSet<&Path> = sources
        .iter()
        .flat_map(|it| it.ancestors().skip(1))
        .collect();
    let cargo_files = folders
        .into_iter()
        .flat_map(|folder| [folder.join("Cargo.toml"), folder.join("Cargo.lock")])
        .filter(|file| file.is_file());
    cargo_files.chain(sources.iter().cloned()).collect()
}

/// Reads `output: source source`, where a space within a path follows a backslash.
fn sources_in(dep_info: &str) -> Vec<PathBuf> {
    const KEPT_SPACE: &str = "\0";
    dep_info
        .replace("\\ ", KEPT_SPACE)
        .lines()
        .flat_map(|rule| rule.split(' ').skip(1))
        .map(|path| path.replace(KEPT_SPACE, " ").into())
        .collect()
}
