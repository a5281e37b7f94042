//! A zome's Rust files, where they lie near its WASM.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use dance_engine::case_file::is_left_out;
pub(crate) use dance_engine::paths::resolved;
use sweet_stage::Happ;
use walkdir::{DirEntry, WalkDir};

/// The target for which zomes are built, which is also a folder of Cargo's.
pub(crate) const TRIPLE: &str = "wasm32-unknown-unknown";
/// The scaffolding tool has a zome's `Cargo.toml` six deep.
const SEARCH_DEPTH: usize = 7;
/// How far above a WASM file its workspace is looked for, as from `PROJECT/target/TRIPLE/PROFILE`.
const FOLDERS_ABOVE: usize = 5;

/// A zome that is older than a source, or a bundle that lacks a zome as it is now.
#[derive(Debug, thiserror::Error)]
#[error("{} {} {}", old.display(), if *is_a_bundle { "does not hold the code of" } else { "is older than" }, new.display())]
pub struct Stale {
    pub(crate) old: PathBuf,
    pub(crate) new: PathBuf,
    pub(crate) is_a_bundle: bool,
}

impl Stale {
    /// What the user is to do.
    pub fn cure(&self) -> &'static str {
        match self.is_a_bundle {
            true => "pack it again, or name the manifest beside it, which needs no packing",
            false => "build the zomes again, or the cases judge old code",
        }
    }
}

/// The WASM files that a hApp is packed from, built or not. For a bundle, those of the manifest
/// beside it, if that packs to the bundle's name.
pub(crate) fn wasm_files(path: &Path) -> Vec<PathBuf> {
    let manifest = match is_bundle(path) {
        true => manifest_beside(path),
        false => Some(path.to_owned()),
    };
    manifest
        .and_then(|it| Happ::wasm_files(it).ok())
        .unwrap_or_default()
}

pub(crate) fn is_bundle(path: &Path) -> bool {
    !path.is_dir() && !has_extension(path, "yaml") && !has_extension(path, "yml")
}

/// Another bundle in that folder, such as that of an old release, stands alone.
fn manifest_beside(bundle: &Path) -> Option<PathBuf> {
    let manifest = bundle.with_file_name(if has_extension(bundle, "dna") {
        "dna.yaml"
    } else {
        "happ.yaml"
    });
    let (text, name) = (
        fs::read_to_string(&manifest).ok()?,
        bundle.file_stem()?.to_str()?,
    );
    let mut names = text.lines().filter_map(|it| it.strip_prefix("name:"));
    names
        .any(|it| it.trim().trim_matches(['"', '\'']) == name)
        .then_some(manifest)
}

/// Each zome that is older than a source, and a bundle that has other code than the zomes beside it.
pub(super) fn staleness(happ: &Happ, wasms: &[PathBuf]) -> Vec<Stale> {
    let is_newer = |a: &Path, b: &Path| modified(a).zip(modified(b)).is_some_and(|(a, b)| a > b);
    let stale_zome = |wasm: &PathBuf| {
        let new = sources_of(wasm).into_iter().find(|it| is_newer(it, wasm))?;
        Some(Stale {
            old: tidied(wasm),
            new: tidied(&new),
            is_a_bundle: false,
        })
    };
    let stale_bundle = happ
        .files()
        .first()
        .filter(|it| is_bundle(it))
        .and_then(|bundle| {
            let roles = happ.roles();
            let zomes = || {
                roles
                    .iter()
                    .flat_map(|it| happ.zomes(it).unwrap_or_default())
            };
            let is_other_code = |bytes: Vec<u8>| zomes().all(|it| *it.wasm != *bytes);
            let new = wasm_files(bundle)
                .into_iter()
                .find(|it| fs::read(it).is_ok_and(is_other_code))?;
            Some(Stale {
                old: bundle.clone(),
                new: tidied(&new),
                is_a_bundle: true,
            })
        });
    wasms
        .iter()
        .filter_map(stale_zome)
        .chain(stale_bundle)
        .collect()
}

/// The files that Cargo lists beside the WASM, or else the Rust files of the project's crate of that name.
pub(crate) fn sources_of(wasm: &Path) -> BTreeSet<PathBuf> {
    let listing = fs::read_to_string(wasm.with_extension("d")).unwrap_or_default();
    let listed = shell_words::split(listing.lines().next().unwrap_or_default()).unwrap_or_default();
    let mut all = Vec::from_iter(listed.into_iter().skip(1).map(PathBuf::from));
    // A project that was copied has a list of the original's files.
    if let Some(own) = crate_of(wasm).filter(|own| !all.iter().any(|it| it.starts_with(own))) {
        all = WalkDir::new(own.join("src"))
            .into_iter()
            .flatten()
            .map(DirEntry::into_path)
            .filter(|it| has_extension(it, "rs"))
            .collect();
    }
    all.into_iter()
        .filter(|it| !it.is_dir() && !is_left_out(it))
        .collect()
}

/// Cargo's target folder, if the WASM is in `TARGET/TRIPLE/PROFILE`.
pub(crate) fn target_folder_of(wasm: &Path) -> Option<PathBuf> {
    let real = resolved(wasm);
    let triple = real.ancestors().nth(2).filter(|it| it.ends_with(TRIPLE))?;
    triple.parent().map(Path::to_owned)
}

/// The folder of the Rust project whose build gives the WASM, perhaps by way of a copy.
pub(crate) fn workspace_of(wasm: &Path) -> Option<PathBuf> {
    // By the path as it is written, since `target` may be a link to elsewhere.
    let target = wasm.ancestors().nth(3).filter(|it| it.ends_with("target"));
    if let Some(project) = target.and_then(Path::parent) {
        return Some(resolved(&project.join(".")));
    }
    let real = resolved(wasm);
    let mut above = real.ancestors().skip(1).take(FOLDERS_ABOVE);
    above
        .find(|it| it.join("Cargo.toml").is_file())
        .map(Path::to_owned)
}

/// The folder of the crate that has the WASM's name.
pub(crate) fn crate_of(wasm: &Path) -> Option<PathBuf> {
    let wanted = format!("name=\"{}\"", wasm.file_stem()?.to_str()?.replace('-', "_"));
    let names_it = |text: String| {
        text.lines()
            .any(|it| it.replace(' ', "").replace('-', "_") == wanted)
    };
    let mut manifests =
        project_files(&workspace_of(wasm)?, SEARCH_DEPTH).filter(|it| it.ends_with("Cargo.toml"));
    let manifest = manifests.find(|it| fs::read_to_string(it).is_ok_and(names_it))?;
    manifest.parent().map(Path::to_owned)
}

/// All in a project's folder but what is built or downloaded.
pub(crate) fn project_files(folder: &Path, depth: usize) -> impl Iterator<Item = PathBuf> + use<> {
    let is_searched = |it: &DirEntry| {
        let is_made = ["target", "node_modules"]
            .iter()
            .any(|name| it.file_name() == *name);
        it.depth() == 0 || !(is_left_out(it.path()) || is_made)
    };
    let walk = WalkDir::new(folder).max_depth(depth).into_iter();
    walk.filter_entry(is_searched)
        .flatten()
        .map(DirEntry::into_path)
}

/// From the current folder, if it lies within that.
pub(crate) fn tidied(path: &Path) -> PathBuf {
    let (real, here) = (resolved(path), resolved(Path::new(".")));
    real.strip_prefix(here).unwrap_or(&real).to_owned()
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|it| it.modified()).ok()
}
