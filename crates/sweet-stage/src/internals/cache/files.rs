//! Copies a template's files, and proves that a copy is whole.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use blake2b_simd::blake2bp;
use serde::{Deserialize, Serialize};

use super::key::FORMAT;
use crate::error::{At, Result, StageError};
use crate::internals::process::exit;

pub(crate) const MANIFEST: &str = "manifest.json";
const SNAPSHOT_ATTEMPTS: usize = 5;

#[derive(PartialEq, Serialize, Deserialize)]
struct Manifest {
    format: u32,
    digests: BTreeMap<PathBuf, String>,
}

pub(crate) fn copy(from: &Path, to: &Path) -> Result<()> {
    let _work = exit::postpone()?;
    for file in list(from)? {
        let (source, target) = (from.join(&file), to.join(&file));
        let folder = target.parent().unwrap_or(to);
        fs::create_dir_all(folder).at(folder)?;
        fs::copy(&source, &target).at(&target)?;
    }
    Ok(())
}

/// Copies the folder of a conductor at rest. SQLite may still tidy a file of its own accord, so a
/// copy counts only if the original is the same afterwards.
pub(crate) fn snapshot(from: &Path, to: &Path) -> Result<()> {
    let mut outcome = Ok(false);
    for _ in 0..SNAPSHOT_ATTEMPTS {
        let _ = fs::remove_dir_all(to);
        outcome = copy(from, to).and_then(|()| Ok(describe(to)? == describe(from)?));
        if matches!(outcome, Ok(true)) {
            return Ok(());
        }
    }
    outcome?;
    let reason = "its databases keep changing after the set-up";
    Err(StageError::conductor("copy the conductor", reason))
}

/// Writes the manifest that [`is_intact`] checks.
pub(crate) fn seal(folder: &Path) -> Result<()> {
    let path = folder.join(MANIFEST);
    let text = serde_json::to_vec_pretty(&describe(folder)?).map_err(io::Error::from);
    text.and_then(|text| fs::write(&path, text)).at(&path)
}

pub(crate) fn is_intact(folder: &Path) -> bool {
    let text = fs::read(folder.join(MANIFEST)).unwrap_or_default();
    match (serde_json::from_slice::<Manifest>(&text), describe(folder)) {
        (Ok(sealed), Ok(found)) => sealed == found,
        _ => false,
    }
}

/// A file of a sealed folder, if it is as it was sealed.
pub(super) fn read_intact(folder: &Path, file: &str) -> Option<Vec<u8>> {
    let sealed: Manifest = serde_json::from_slice(&fs::read(folder.join(MANIFEST)).ok()?).ok()?;
    let bytes = fs::read(folder.join(file)).ok()?;
    let digest = blake2bp::blake2bp(&bytes).to_hex();
    (sealed.format == FORMAT && *sealed.digests.get(Path::new(file))? == *digest).then_some(bytes)
}

pub(crate) fn size(folder: &Path) -> u64 {
    let files = list(folder).unwrap_or_default();
    let sizes = files
        .iter()
        .flat_map(|file| fs::metadata(folder.join(file)));
    sizes.map(|metadata| metadata.len()).sum()
}

fn describe(folder: &Path) -> Result<Manifest> {
    let mut digests = BTreeMap::new();
    for file in list(folder)? {
        if file != Path::new(MANIFEST) {
            let path = folder.join(&file);
            let mut reader = BufReader::with_capacity(1 << 20, File::open(&path).at(&path)?);
            // Several times faster than SHA-256 on a processor with no instructions for that.
            let mut digest = blake2bp::State::new();
            io::copy(&mut reader, &mut digest).at(&path)?;
            digests.insert(file, digest.finalize().to_hex().to_string());
        }
    }
    Ok(Manifest {
        format: FORMAT,
        digests,
    })
}

/// The files under `root` that belong in a template, relative to it.
fn list(root: &Path) -> Result<Vec<PathBuf>> {
    let (mut files, mut folders) = (Vec::new(), vec![PathBuf::new()]);
    while let Some(folder) = folders.pop() {
        let path = root.join(&folder);
        for entry in fs::read_dir(&path).at(&path)? {
            let entry = entry.at(&path)?;
            let name = entry.file_name();
            if entry.file_type().at(&path)?.is_dir() {
                folders.push(folder.join(name));
            } else if is_template_file(&name.to_string_lossy()) {
                files.push(folder.join(name));
            }
        }
    }
    Ok(files)
}

/// Whether a file holds lasting state. SQLite rebuilds `-shm` files, and notes on peers concern
/// addresses that no later run will have.
fn is_template_file(name: &str) -> bool {
    !name.ends_with("-shm") && !name.starts_with("p2p-peer-meta-")
}
