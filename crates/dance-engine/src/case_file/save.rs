//! Keeps a generated case as a file.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// Writes `text` whole or not at all, and never over an earlier file.
pub fn save_case_file(folder: &Path, stem: &str, text: &str) -> io::Result<PathBuf> {
    let mut path = folder.join(format!("{stem}.yaml"));
    let mut copies = 1;
    while path.exists() {
        copies += 1;
        path = folder.join(format!("{stem}-{copies}.yaml"));
    }
    let draft = folder.join(format!(".{stem}-{}", std::process::id()));
    fs::create_dir_all(folder)?;
    fs::write(&draft, text)?;
    fs::rename(&draft, &path).map(|()| path)
}
