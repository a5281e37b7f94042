//! Reads `happ.yaml` and `dna.yaml`, and puts a DNA's zomes with its manifest.

use holochain::prelude::{
    AppManifest, AppManifestCurrent, DnaBundle, DnaManifest, DnaManifestCurrent,
    ValidatedDnaManifest,
};
use mr_bundle::{Bundle, Manifest};
use serde::de::DeserializeOwned;
use yaml_serde::Value;

use crate::error::{Result, StageError};

pub(crate) fn parse_happ(text: &str, origin: &str) -> Result<AppManifest> {
    let AppManifest::V0(mut manifest) = parse::<_, AppManifestCurrent>(text, origin)?;
    let paths = manifest.roles.iter_mut().flat_map(|it| &mut it.dna.path);
    paths.for_each(with_slashes);
    Ok(manifest.into())
}

/// A manifest that was written on Windows means the same files here.
pub(crate) fn with_slashes(path: &mut String) {
    *path = path.replace('\\', "/");
}

/// Any YAML, for telling the kinds of manifest apart.
pub(crate) fn parse_loosely(text: &str, origin: &str) -> Result<Value> {
    parse::<_, Value>(text, origin)
}

/// Holochain's own type decides what a manifest may hold. That has a `Body` for each version.
fn parse<T: DeserializeOwned, Body: DeserializeOwned>(text: &str, origin: &str) -> Result<T> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    yaml_serde::from_str(text)
        .map_err(|error| StageError::bundle(origin, reason::<Body>(text, &error)))
}

fn reason<Body: DeserializeOwned>(text: &str, error: &yaml_serde::Error) -> String {
    let loose = yaml_serde::from_str(text).unwrap_or(Value::Null);
    let version = &loose["manifest_version"];
    if version.as_str().is_some_and(|it| it != "0") || version.as_u64().is_some_and(|it| it != 0) {
        return "its `manifest_version` is not \"0\", so it is for another version of Holochain; 0.7 has \
            `manifest_version: \"0\"`, `path` in place of `bundled`, and no `origin_time`"
            .to_owned();
    }
    if text.trim().is_empty() {
        return "the file is empty".to_owned();
    }
    // Serde forgets the lines as it looks for the version, so the rest is read again by itself.
    let body = text.replacen("manifest_version:", "#", 1);
    let placed = yaml_serde::from_str::<Body>(&body)
        .err()
        .filter(|_| version.is_string() && body.lines().any(|it| it.starts_with("# ")));
    let has_a_tab = |line: &str| line.trim_start_matches(' ').starts_with('\t');
    let advice = if text.contains('\u{a0}') {
        "; the file has a no-break space (U+00A0), so type a plain one"
    } else if text.lines().any(has_a_tab) {
        "; indent with spaces, not tabs"
    } else {
        ""
    };
    format!("{}{advice}", placed.as_ref().unwrap_or(error))
}

/// Each file that a manifest names: its name within the bundle, and its path as written.
pub(crate) fn files_of(manifest: &impl Manifest) -> Vec<(String, String)> {
    let mut files = Vec::from_iter(manifest.clone().generate_resource_ids());
    files.sort();
    files
}

/// A bundle knows its files by their names alone, so two of one name would be taken for the same.
pub(crate) fn require_distinct(paths: impl Iterator<Item = String>, origin: &str) -> Result<()> {
    let paths = Vec::from_iter(paths);
    let name = |path: &str| path.rsplit('/').next().map(str::to_owned);
    for (place, path) in paths.iter().enumerate() {
        if let Some(twin) = paths[..place]
            .iter()
            .find(|it| *it != path && name(it) == name(path))
        {
            let reason = format!("{twin} and {path} have the same file name; rename one");
            return Err(StageError::bundle(origin, reason));
        }
    }
    Ok(())
}

/// `wasm_of` is given each zome's file, as [`files_of`] has it.
pub(crate) fn pack_dna(
    yaml: &str,
    origin: &str,
    mut wasm_of: impl FnMut(&str, &str) -> Result<Vec<u8>>,
) -> Result<DnaBundle> {
    let mut manifest = parse::<DnaManifest, DnaManifestCurrent>(yaml, origin)?;
    let DnaManifest::V0(zomes) = &mut manifest;
    let all = (zomes.integrity.zomes.iter_mut()).chain(&mut zomes.coordinator.zomes);
    all.for_each(|it| with_slashes(&mut it.path));
    require_distinct(zomes.all_zomes().map(|it| it.path.clone()), origin)?;
    let manifest = ValidatedDnaManifest::try_from(manifest);
    let manifest = manifest.map_err(|error| StageError::bundle(origin, error))?;
    let mut resources = Vec::new();
    for (name, path) in files_of(&manifest) {
        let wasm = wasm_of(&name, &path)?;
        resources.push((name, wasm.into()));
    }
    let bundle = Bundle::new(manifest, resources).map_err(|e| StageError::bundle(origin, e))?;
    Ok(bundle.into())
}
