//! Which hdk a zome will be built with, as its Cargo workspace says.

use std::path::Path;

use dance_engine::paths::resolved;
use dance_source::read_text_file;
use happ_release::{BuiltWith, Library, Release};
use semver::{Version, VersionReq};
use serde::Deserialize;
use toml::{Table, Value};

#[derive(Deserialize)]
struct Lock {
    package: Vec<Locked>,
}

#[derive(Deserialize)]
struct Locked {
    name: String,
    version: String,
}

/// The hdk that the nearest workspace above `wasm` will take, if we have a release for it.
pub(crate) fn hdk_for(wasm: &Path) -> Option<BuiltWith> {
    let wasm = resolved(wasm);
    let folder = wasm
        .ancestors()
        .find(|it| it.join("Cargo.toml").is_file())?;
    let required = required_in(folder);
    let is_allowed = |it: &Version| required.as_ref().is_none_or(|range| range.matches(it));
    let locked = locked_in(folder).filter(is_allowed);
    let newest = || {
        let newest_first = Release::ALL.iter().rev().map(|it| it.version());
        newest_first.filter(|_| required.is_some()).find(is_allowed)
    };
    let version = locked.or_else(newest)?;
    Release::nearest(&version).map(|_| BuiltWith {
        library: Library::Hdk,
        version,
    })
}

fn locked_in(folder: &Path) -> Option<Version> {
    let lock: Lock = toml::from_str(&read_text_file(&folder.join("Cargo.lock")).ok()?).ok()?;
    let hdks = lock.package.iter().filter(|it| it.name == "hdk");
    hdks.filter_map(|it| it.version.parse().ok()).max()
}

fn required_in(folder: &Path) -> Option<VersionReq> {
    let manifest: Table = toml::from_str(&read_text_file(&folder.join("Cargo.toml")).ok()?).ok()?;
    let manifest = Value::Table(manifest);
    let hdk = manifest
        .get("workspace")
        .unwrap_or(&manifest)
        .get("dependencies")?
        .get("hdk")?;
    hdk.get("version").unwrap_or(hdk).as_str()?.parse().ok()
}
