//! Writes a few new files, or none of them.

use std::path::Path;
use std::{fs, io};

use crate::exit::Error;

/// Each file's path within its folder, and its text.
pub type NewFiles = Vec<(String, String)>;

pub fn require_free<'a>(
    folder: &Path,
    names: impl IntoIterator<Item = &'a str>,
) -> Result<(), Error> {
    let mut paths = names.into_iter().map(|it| folder.join(it));
    match paths.find(|it| it.symlink_metadata().is_ok()) {
        Some(taken) => Err(Error::Usage(format!(
            "{} already exists; nothing was written",
            taken.display()
        ))),
        None => Ok(()),
    }
}

/// Writes the files under a hidden name and then moves them, so that a full disk leaves none.
pub fn create(folder: &Path, files: &NewFiles) -> Result<(), Error> {
    let write = || -> io::Result<()> {
        fs::create_dir_all(folder)?;
        let draft = tempfile::tempdir_in(folder)?;
        let draft_of = |name: &str| draft.path().join(name.replace('/', "-"));
        for (name, text) in files {
            fs::write(draft_of(name), text)?;
        }
        fs::create_dir_all(folder.join("tests"))?;
        files
            .iter()
            .try_for_each(|(name, _)| fs::rename(draft_of(name), folder.join(name)))
    };
    let path = folder.to_owned();
    write().map_err(|source| Error::Write { path, source })
}
