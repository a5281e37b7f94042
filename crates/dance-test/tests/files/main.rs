//! Suites, case files and packages, as their users meet them.

mod case_files;
mod packages;
mod shared_setup;
mod suites;

use std::path::{Path, PathBuf};

use tempfile::TempDir;

fn example(name: &str) -> PathBuf {
    Path::new("../../examples/packages").join(name)
}

/// A folder, with a space in its name, that holds these files.
fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::with_prefix("my files ").unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}
