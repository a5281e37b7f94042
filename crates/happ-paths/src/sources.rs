//! Which hdk a zome will be built with, as its Cargo workspace says.

use std::path::{Path, PathBuf};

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

/// The nearest folder above a file that has a `Cargo.toml`.
pub(crate) struct Workspace(PathBuf);

impl Workspace {
    pub fn around(file: &Path) -> Option<Self> {
        let file = resolved(file);
        let folder = file
            .ancestors()
            .find(|it| it.join("Cargo.toml").is_file())?;
        Some(Self(folder.to_owned()))
    }

    /// The hdk that its next build will take.
    pub fn hdk(&self) -> Option<BuiltWith> {
        let required = required_in(&self.0);
        let is_allowed = |it: &Version| required.as_ref().is_none_or(|range| range.matches(it));
        let unlocked = || {
            let least = required.as_ref()?.comparators.first()?;
            let least = Version::new(least.major, least.minor?, least.patch.unwrap_or(0));
            let mut ours = Release::ALL.iter().map(|it| it.version());
            Some(ours.rfind(is_allowed).unwrap_or(least))
        };
        let version = locked_in(&self.0).filter(is_allowed).or_else(unlocked)?;
        let library = Library::Hdk;
        Some(BuiltWith { library, version })
    }

    /// Whether Cargo built `wasm`, and its dependencies may have changed since.
    pub fn has_changed_since(&self, wasm: &Path) -> bool {
        let changed = |path: &Path| path.metadata().ok()?.modified().ok();
        let is_cargos = wasm.iter().any(|it| it == "wasm32-unknown-unknown");
        let mut files = ["Cargo.toml", "Cargo.lock"].into_iter();
        is_cargos && files.any(|it| changed(&self.0.join(it)) > changed(wasm))
    }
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
