//! `dance new`: first cases for a hApp, or a small package that passes.

#[cfg(feature = "happ")]
mod happ;

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::exit::{Error, Exit};
use crate::terminal::{self, plain};

const SCHEMA: &str = include_str!("schema.json");
const SCHEMA_NAME: &str = "\"BooksSchema\"";

#[derive(clap::Args, Clone, Debug)]
pub struct Args {
    /// Where the files go. For a package it must be new or empty
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Write a dance.yaml and first cases for this bundle, manifest or project's folder
    #[arg(long, value_name = "PATH")]
    happ: Option<PathBuf>,
}

pub fn run(Args { folder, happ }: Args) -> Result<Exit, Error> {
    match happ {
        #[cfg(feature = "happ")]
        Some(happ) => happ::run(&happ, &folder),
        #[cfg(not(feature = "happ"))]
        Some(_) => Err(crate::args::no_conductor("--happ")),
        None => new_package(folder),
    }
}

fn new_package(folder: PathBuf) -> Result<Exit, Error> {
    let shown = folder.to_string_lossy();
    if is_taken(&folder) {
        return Err(Error::Usage(format!(
            "{shown} already exists, and is not an empty folder; nothing was written"
        )));
    }
    create(&folder).map_err(|source| Error::Write {
        path: folder.clone(),
        source,
    })?;
    terminal::print(&format!(
        "Created {}, with schema.json and tests/books.yaml. Next: dance test {}",
        plain(&shown),
        terminal::shell_path(&folder),
    ))?;
    Ok(Exit::Success)
}

/// Hidden entries, such as `.git`, do not count.
fn is_taken(folder: &Path) -> bool {
    match fs::read_dir(folder) {
        Ok(entries) => entries
            .flatten()
            .any(|it| !it.file_name().to_string_lossy().starts_with('.')),
        Err(_) => folder.symlink_metadata().is_ok(),
    }
}

/// Writes the files under a hidden name and then moves them, so that a full disk leaves none.
fn create(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let real = fs::canonicalize(folder)?;
    let name = real.file_name().unwrap_or_default().to_string_lossy();
    // Each package has a schema of its own, which others name in `DependsOn`.
    // A reference drops a leading `#`, so the key cannot have one.
    let name = name.trim_start_matches(['#', ' ']);
    let schema_name = serde_json::to_string(format!("{name} Schema").trim())?;
    let draft = tempfile::tempdir_in(folder)?;
    let at = |name| draft.path().join(name);
    fs::write(at("schema.json"), SCHEMA.replace(SCHEMA_NAME, &schema_name))?;
    fs::create_dir(at("tests"))?;
    fs::write(at("tests/books.yaml"), include_str!("books.yaml"))?;
    fs::write(
        at("tests/.case-file.schema.json"),
        holon_cases::case_file::CASE_FILE_SCHEMA,
    )?;
    ["tests", "schema.json"]
        .into_iter()
        .try_for_each(|name| fs::rename(at(name), folder.join(name)))
}
