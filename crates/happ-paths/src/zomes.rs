//! Follows a hApp's manifests to its zomes.
//!
//! It reports no fault. The Holochain that it helps to choose reads the same files, and does.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use dance_engine::case_file::{MANIFEST_NAMES, is_yaml, manifest_in};
use dance_engine::paths::resolved;
use dance_source::yaml::{self, Kind, Node, Reader};
use happ_release::{BuiltWith, MANIFESTS, MAX_UNPACKED_BYTES, Release, inflate, zomes_in_bundle};

use crate::locate::names_a_happ;
use crate::sources::Workspace;

/// The keys that lead to a part of a hApp, in `dance.yaml` and in Holochain's manifests. `*` is any key.
const ROUTES: [&[&str]; 7] = [
    &["happ"],
    &["happ", "path"],
    &["coordinators", "*"],
    &["coordinators", "*", "path"],
    &["roles", "dna", "path"],
    &["integrity", "zomes", "path"],
    &["coordinator", "zomes", "path"],
];

/// The file name of each zome of the hApp at `path`, which is anything that `--happ` takes, with
/// what built it. What is yet to be built, or built again, has the hdk of its sources.
pub fn zomes_at(path: &Path) -> Vec<(String, Option<BuiltWith>)> {
    let own = path.is_dir().then(|| manifest_in(path).ok().flatten());
    let start = own
        .flatten()
        .filter(|it| names_a_happ(it))
        .unwrap_or(path.to_owned());
    let (mut zomes, mut seen, mut pending) = (Vec::new(), HashSet::new(), vec![start]);
    while let Some(path) = pending.pop() {
        if !seen.insert(resolved(&path)) {
            continue;
        } else if path.is_dir() {
            pending.extend(
                MANIFESTS
                    .iter()
                    .map(|it| path.join(it))
                    .find(|it| it.exists()),
            );
        } else if is_yaml(&path) {
            pending.extend(parts_of(&path));
        } else if path.extension().is_some_and(|it| it == "wasm") || !path.exists() {
            zomes.push(loose_zome(&path));
        } else if let Ok(contents) = inflate(&bytes_of(&path)) {
            zomes.extend(zomes_in_bundle(&contents));
        }
    }
    zomes
}

/// A bundle that is not there counts as one, since a build may make it.
fn loose_zome(path: &Path) -> (String, Option<BuiltWith>) {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let (built, workspace) = (BuiltWith::of(&bytes_of(path)), Workspace::around(path));
    let planned = || workspace.as_ref()?.hdk();
    let is_playable = |it: &BuiltWith| Release::nearest(&it.holochain()).is_some();
    let is_stale = workspace
        .as_ref()
        .is_some_and(|it| it.has_changed_since(path));
    let current = built.clone().filter(|it| is_playable(it) && !is_stale);
    let known = current.or_else(|| planned().filter(is_playable)).or(built);
    (name.into_owned(), known.or_else(planned))
}

fn parts_of(manifest: &Path) -> Vec<PathBuf> {
    let mut parts = Vec::new();
    let _ = yaml::read_file(manifest, |reader, root| {
        parts.extend(
            ROUTES
                .iter()
                .flat_map(|route| paths_at(reader, root, route)),
        );
        Some(())
    });
    match MANIFEST_NAMES.iter().any(|name| manifest.ends_with(name)) {
        true => parts,
        false => parts.into_iter().map(source_of).collect(),
    }
}

/// The manifest beside a bundle, from which that is packed again; or else the file itself.
fn source_of(file: PathBuf) -> PathBuf {
    let kind = file.extension().unwrap_or_default().to_string_lossy();
    let manifest = file.with_file_name(format!("{kind}.yaml"));
    if manifest.is_file() { manifest } else { file }
}

fn paths_at(reader: &Reader<'_>, node: &Node, route: &[&str]) -> Vec<PathBuf> {
    match (&node.kind, route) {
        (Kind::List(items), _) => items
            .iter()
            .flat_map(|it| paths_at(reader, it, route))
            .collect(),
        (Kind::Map(pairs), [key, rest @ ..]) => {
            let values = pairs
                .iter()
                .filter(|it| *key == "*" || it.0.text() == Some(key));
            values
                .flat_map(|it| paths_at(reader, &it.1, rest))
                .collect()
        }
        (Kind::Plain(_) | Kind::Quoted(_), []) => Vec::from_iter(reader.path(node)),
        (Kind::Map(_), []) | (Kind::Plain(_) | Kind::Quoted(_), [_, ..]) => Vec::new(),
    }
}

/// None of a pipe, which can be read only once.
fn bytes_of(path: &Path) -> Vec<u8> {
    let (file, mut bytes) = (path.is_file().then(|| File::open(path)), Vec::new());
    if let Some(Ok(file)) = file {
        let _ = file.take(MAX_UNPACKED_BYTES).read_to_end(&mut bytes);
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    const PROJECT: [(&str, &str); 2] = [
        (
            "workdir/happ.yaml",
            "roles: [{name: a, dna: {path: '..\\dna\\a.dna'}}]",
        ),
        (
            "dna/dna.yaml",
            "coordinator: {zomes: [{name: a, path: ../wasm32-unknown-unknown/a.wasm}]}",
        ),
    ];
    const BUILT_WITH_0_7_0: (&str, &str) = (
        "wasm32-unknown-unknown/a.wasm",
        "\0asm\x01\0\0\0\x0b\x11\x01\x01\x0e/hdk-0.7.0/src",
    );
    const BUILT_WITH_0_6_1: (&str, &str) = (
        "wasm32-unknown-unknown/a.wasm",
        "\0asm\x01\0\0\0\x0b\x11\x01\x01\x0e/hdk-0.6.1/src",
    );
    const LOCKED_AT_0_7_0: (&str, &str) =
        ("Cargo.lock", "[[package]]\nname = 'hdk'\nversion = '0.7.0'");
    const TAKES_ANY: (&str, &str) = ("Cargo.toml", "workspace.dependencies.hdk = '0.7'");
    const TAKES_0_7_1: (&str, &str) = (
        "Cargo.toml",
        "workspace.dependencies.hdk.version = '=0.7.1'",
    );

    fn hdks(files: &[(&str, &str)]) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        for (age, (name, text)) in PROJECT.iter().chain(files).enumerate() {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(&path, text).unwrap();
            // Each file is newer than those before it.
            let time = std::time::UNIX_EPOCH + std::time::Duration::from_secs(age as u64);
            File::open(path).unwrap().set_modified(time).unwrap();
        }
        let zomes = zomes_at(folder.path()).into_iter();
        zomes
            .map(|it| it.1.map_or("none".into(), |it| it.version.to_string()))
            .collect()
    }

    #[test]
    fn a_built_zome_speaks_for_itself_and_any_other_has_the_hdk_of_its_sources() {
        assert_eq!(hdks(&[]), ["none"]);
        assert_eq!(hdks(&[TAKES_0_7_1, BUILT_WITH_0_7_0]), ["0.7.0"]);
        assert_eq!(hdks(&[BUILT_WITH_0_7_0, TAKES_0_7_1]), ["0.7.1"]);
        assert_eq!(
            hdks(&[("Cargo.toml", "dependencies.hdk = '0.6'")]),
            ["0.6.0"]
        );
        assert_eq!(hdks(&[TAKES_ANY]), ["0.7.1"]);
        assert_eq!(hdks(&[TAKES_ANY, LOCKED_AT_0_7_0]), ["0.7.0"]);
        assert_eq!(hdks(&[TAKES_0_7_1, LOCKED_AT_0_7_0]), ["0.7.1"]);
        assert_eq!(hdks(&[BUILT_WITH_0_6_1]), ["0.6.1"]);
        assert_eq!(hdks(&[TAKES_0_7_1, BUILT_WITH_0_6_1]), ["0.7.1"]);
    }

    #[test]
    fn a_dance_yaml_is_followed_back_to_its_own_folder_and_never_in_a_circle() {
        for (happ, expected) in [
            ("workdir/happ.yaml", 1),
            (".", 1),
            ("dance.yaml", 0),
            ("unbuilt.happ", 1),
            (
                "dance.yaml\ncoordinators: {a: a.wasm, b: {path: b.wasm}}",
                2,
            ),
        ] {
            let settings = format!("version: 1\nhapp: {happ}");
            assert_eq!(hdks(&[("dance.yaml", &settings)]).len(), expected, "{happ}");
        }
    }
}
