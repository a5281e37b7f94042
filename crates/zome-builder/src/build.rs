//! Running the inner build, and collecting what it made.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::error::{BuildError, at};
use crate::inputs::inputs_in;
use crate::toolchain::{PROFILE, TARGET, cargo_build, ensure_target};

/// Which zomes to build.
#[derive(Clone, Debug)]
pub struct ZomeBuild {
    manifest: PathBuf,
    packages: Vec<String>,
    out_dir: Option<PathBuf>,
}

/// The zomes that a [`ZomeBuild`] made.
#[derive(Clone, Debug, Default)]
pub struct BuiltZomes {
    wasms: BTreeMap<String, PathBuf>,
    inputs: BTreeSet<PathBuf>,
}

impl ZomeBuild {
    /// A build in the workspace that the `Cargo.toml` at `manifest` belongs to.
    pub fn new(manifest: impl Into<PathBuf>) -> Self {
        Self {
            manifest: manifest.into(),
            packages: Vec::new(),
            out_dir: None,
        }
    }

    /// Adds a zome, by the name of its package.
    #[must_use]
    pub fn package(mut self, name: impl Into<String>) -> Self {
        self.packages.push(name.into());
        self
    }

    /// Puts the zomes in `folder` rather than in `OUT_DIR`.
    #[must_use]
    pub fn out_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.out_dir = Some(folder.into());
        self
    }

    /// Builds each zome to `PACKAGE.wasm`, and tells Cargo to run the build script again when one
    /// of their inputs changes. It has rustup add the WASM target if that is missing.
    pub fn build(&self) -> Result<BuiltZomes, BuildError> {
        if self.packages.is_empty() {
            return Err(BuildError::NoPackages);
        }
        let out_dir = self
            .out_dir
            .clone()
            .or_else(|| std::env::var_os("OUT_DIR").map(Into::into));
        let out_dir = out_dir.ok_or(BuildError::NoOutDir)?;
        let target_dir = target_dir_for(&out_dir);
        for folder in [&out_dir, &target_dir] {
            fs::create_dir_all(folder).map_err(at(folder))?;
        }
        // Held until the zomes are copied out, since other build scripts share the directory.
        let _lock = lock(&target_dir.join("zome-builder.lock"))?;
        ensure_target()?;
        self.compile(&target_dir)?;

        let mut built = BuiltZomes::default();
        for package in &self.packages {
            let artifact = artifact(&target_dir, package);
            if !artifact.is_file() {
                return Err(BuildError::NoWasm(package.clone()));
            }
            let copy = out_dir.join(format!("{package}.wasm"));
            fs::copy(&artifact, &copy).map_err(at(&copy))?;
            built.wasms.insert(package.clone(), copy);

            let dep_info = artifact.with_extension("d");
            built.inputs.extend(inputs_in(
                &fs::read_to_string(&dep_info).map_err(at(&dep_info))?,
            ));
        }
        for input in &built.inputs {
            println!("cargo::rerun-if-changed={}", input.display());
        }
        Ok(built)
    }

    fn compile(&self, target_dir: &Path) -> Result<(), BuildError> {
        let mut cargo = cargo_build(&self.manifest, target_dir);
        for package in &self.packages {
            // Cargo puts a fresh module back; one that it no longer makes must not be served.
            let artifact = artifact(target_dir, package);
            remove(&artifact)?;
            self.claim(&artifact)?;
            cargo.args(["--package", package]);
        }
        let output = cargo.output().map_err(at(cargo.get_program()))?;
        if output.status.success() {
            return Ok(());
        }
        Err(BuildError::Cargo(
            String::from_utf8_lossy(&output.stderr).into(),
        ))
    }

    /// Cargo keeps one module for each name, and would take another project's for this one's.
    fn claim(&self, artifact: &Path) -> Result<(), BuildError> {
        let manifest = fs::canonicalize(&self.manifest).unwrap_or_else(|_| self.manifest.clone());
        let (own, record) = (
            manifest.as_os_str().as_encoded_bytes(),
            artifact.with_extension("owner"),
        );
        if fs::read(&record).is_ok_and(|it| it == own) {
            return Ok(());
        }
        let kept = artifact.with_file_name("deps");
        remove(&kept.join(artifact.file_name().unwrap_or_default()))?;
        fs::create_dir_all(&kept).map_err(at(&kept))?;
        fs::write(&record, own).map_err(at(&record))
    }
}

impl BuiltZomes {
    /// Where the WASM of `package` is, if it was built.
    pub fn wasm(&self, package: &str) -> Option<&Path> {
        self.wasms.get(package).map(PathBuf::as_path)
    }

    /// The files that the zomes were built from.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.inputs.iter().map(PathBuf::as_path)
    }
}

/// A directory of its own within the outer target directory, whose lock the outer Cargo holds.
/// Every profile and every build script shares it, so that hdk is compiled once.
fn target_dir_for(out_dir: &Path) -> PathBuf {
    let is_target_dir = |folder: &&Path| folder.join("CACHEDIR.TAG").is_file();
    out_dir
        .ancestors()
        .find(is_target_dir)
        .unwrap_or(out_dir)
        .join("zomes")
}

fn artifact(target_dir: &Path, package: &str) -> PathBuf {
    let file = format!("{}.wasm", package.replace('-', "_"));
    target_dir.join(TARGET).join(PROFILE).join(file)
}

fn remove(file: &Path) -> Result<(), BuildError> {
    match fs::remove_file(file) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(at(file)(error)),
        _ => Ok(()),
    }
}

fn lock(path: &Path) -> Result<File, BuildError> {
    let file = File::create(path).map_err(at(path))?;
    file.lock().map_err(at(path))?;
    Ok(file)
}
