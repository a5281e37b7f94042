//! `dance new`: first cases for a hApp, or a small package that passes.

mod files;
#[cfg(feature = "happ")]
mod happ;
mod rust;

use std::fs;
use std::path::{Path, PathBuf};

use dance_engine::paths::resolved;
use happ_paths::happ_of_cases;
use holon_cases::case_file::CASE_FILE_SCHEMA;

use self::files::{NewFiles, create, require_free};
use crate::args::require_paths;
use crate::exit::{Error, Exit};
use crate::launcher::{Need, Source, own_file};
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
    /// Write a crate with a first test in Rust, for the hApp of --happ or of this folder; otherwise for holons
    #[arg(long)]
    rust: bool,
}

impl Args {
    pub fn need(&self) -> Result<Need, Error> {
        require_paths(&self.happ)?;
        Ok(Need::of_happs(self.happ()))
    }

    /// A crate that is made within a hApp's project is for that hApp.
    fn happ(&self) -> Option<PathBuf> {
        let around = || happ_of_cases(Path::new(".")).filter(|_| self.rust);
        self.happ.clone().or_else(around)
    }
}

pub fn run(args: Args) -> Result<Exit, Error> {
    let source = args.rust.then(|| Source::of(&own_file()?)).transpose()?;
    if args.rust {
        require_free(&args.folder, rust::NAMES)?;
    }
    match (args.happ(), source) {
        #[cfg(feature = "happ")]
        (Some(happ), source) => happ::run(&happ, &args.folder, source.as_ref()),
        #[cfg(not(feature = "happ"))]
        (Some(_), _) => Err(crate::args::no_conductor("--happ")),
        (None, Some(source)) => new_crate(&args.folder, &source),
        (None, None) => new_package(args.folder),
    }
}

fn new_crate(folder: &Path, source: &Source) -> Result<Exit, Error> {
    create(folder, &rust::for_holons(source))?;
    terminal::print(&format!(
        "Created a crate for cases on holons in {}. Next: cd {} && cargo test",
        plain(&folder.to_string_lossy()),
        terminal::shell_path(folder),
    ))?;
    Ok(Exit::Success)
}

fn new_package(folder: PathBuf) -> Result<Exit, Error> {
    let shown = folder.to_string_lossy();
    if is_taken(&folder) {
        return Err(Error::Usage(format!(
            "{shown} already exists, and is not an empty folder; nothing was written"
        )));
    }
    create(&folder, &package_in(&folder))?;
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

fn package_in(folder: &Path) -> NewFiles {
    let real = resolved(folder);
    let name = real.file_name().unwrap_or_default().to_string_lossy();
    // Each package has a schema of its own, which others name in `DependsOn`.
    // A reference drops a leading `#`, so the key cannot have one.
    let name = name.trim_start_matches(['#', ' ']);
    let schema_name = serde_json::Value::from(format!("{name} Schema").trim()).to_string();
    let files = [
        ("schema.json", &*SCHEMA.replace(SCHEMA_NAME, &schema_name)),
        ("tests/books.yaml", include_str!("books.yaml")),
        ("tests/.case-file.schema.json", CASE_FILE_SCHEMA),
    ];
    files
        .map(|(name, text)| (name.to_owned(), text.to_owned()))
        .into()
}
