//! A hApp, read from a bundle or packed from manifests.

mod bundle;
mod contents;
mod dna;
mod manifest;
mod placeholders;
mod project;
mod wasm;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bundle::Unpacked;
use bytes::Bytes;
use contents::{Contents, Packing, Role, check_module};
use happ_release::{BuiltWith, Mismatch};
use holochain::prelude::{AppBundle, AppManifest, DnaBundle, DnaDefHashed, WasmHash};
use manifest::{pack_dna, parse_happ};
use mr_bundle::Manifest;
pub(crate) use placeholders::hash_of;
use project::{Parts, Project};
pub use wasm::{Coordinator, ZomeCode, exported_functions};

use crate::error::{During, Result, StageError};
use crate::release::{self, mismatch_of};

/// A packed hApp. Cloning is cheap.
///
/// A lone DNA becomes a hApp with one role, named after the DNA. Its `clone_limit` is that of the
/// `happ.yaml` beside or above it that names it, or else Holochain's default: no clone.
#[derive(Clone)]
pub struct Happ(Arc<Contents>);

impl Happ {
    /// Reads a `.happ`, `.dna` or `.webhapp` file. Or else packs, from the WASM that they name, a
    /// `happ.yaml`, a `dna.yaml`, or a project's folder with `workdir/happ.yaml`.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self> {
        let (mut project, origin) = (Project::default(), &path.as_ref().display().to_string());
        let contents = match project.read(path.as_ref())? {
            Parts::Packed(Unpacked::Dna(dna)) => {
                let clone_limit = project.clone_limit(path.as_ref(), &dna)?;
                Contents::around(dna, clone_limit, Packing::Compressed, origin)?
            }
            Parts::LooseDna(dna) => {
                let clone_limit = project.clone_limit(path.as_ref(), &dna)?;
                Contents::around(dna, clone_limit, Packing::Stored, origin)?
            }
            Parts::Packed(unpacked) => Contents::of(unpacked, origin)?,
            Parts::Loose(manifest, dnas) => {
                Contents::pack(manifest, dnas, Packing::Stored, origin)?
            }
        };
        let files = project.files;
        Ok(Self(Arc::new(Contents { files, ..contents })))
    }

    /// The WASM files that the manifests at `path` name, whether or not they are built. A bundle
    /// names none.
    pub fn wasm_files(path: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        let mut project = Project {
            wanted: Some(Vec::new()),
            ..Project::default()
        };
        project.read(path.as_ref())?;
        Ok(project.wanted.unwrap_or_default())
    }

    /// Reads the bytes of a `.happ`, `.dna` or `.webhapp` file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let unpacked = bundle::unpack(bytes, "bundle")?;
        Contents::of(unpacked, "bundle").map(|it| Self(it.into()))
    }

    /// Packs a hApp from the text of `happ.yaml`, of each `dna.yaml`, and the zomes' WASM.
    ///
    /// `dnas` and `wasms` are keyed by the file name at the end of each `path` in the manifests,
    /// as in `("notes.dna", dna_yaml)` and `("notes.wasm", bytes)`.
    pub fn from_manifests(
        happ_yaml: &str,
        dnas: &[(&str, &str)],
        wasms: &[(&str, &[u8])],
    ) -> Result<Self> {
        const ORIGIN: &str = "happ.yaml";
        let manifest = parse_happ(happ_yaml, ORIGIN)?;
        let mut packed = Vec::new();
        for file in manifest.resource_ids() {
            let dna = supplied_dna(supplied(dnas, &file, ORIGIN)?, wasms, &file)?;
            packed.push((file, dna));
        }
        Contents::pack(manifest, packed, Packing::Compressed, ORIGIN).map(|it| Self(it.into()))
    }

    /// Packs a hApp of one role from the text of a `dna.yaml` and the zomes' WASM.
    pub fn from_dna_manifest(dna_yaml: &str, wasms: &[(&str, &[u8])]) -> Result<Self> {
        let dna = supplied_dna(dna_yaml, wasms, "dna.yaml")?;
        Contents::around(dna, 0, Packing::Compressed, "dna.yaml").map(|it| Self(it.into()))
    }

    /// The bytes of the `.happ` file.
    pub fn to_bytes(&self) -> &[u8] {
        &self.0.packed
    }

    /// The names of the roles, in the manifest's order.
    pub fn roles(&self) -> Vec<&str> {
        self.0.roles.iter().map(|role| &*role.name).collect()
    }

    /// The zomes of a role, integrity zomes first.
    pub fn zomes(&self, role: &str) -> Result<&[ZomeCode]> {
        Ok(&self.role(role)?.zomes)
    }

    /// The bytes of a role's `.dna` file.
    pub fn dna_bytes(&self, role: &str) -> Result<&[u8]> {
        Ok(&self.role(role)?.dna)
    }

    /// A role's DNA with its hash, as Holochain installs it if it is given no other modifiers.
    pub fn dna(&self, role: &str) -> Result<&DnaDefHashed> {
        self.0.dna(self.role(role)?)
    }

    /// The files that [`from_path`](Self::from_path) read: bundles, manifests and WASM.
    pub fn files(&self) -> &[PathBuf] {
        &self.0.files
    }

    /// A warning if a zome was built for another release of Holochain, or an error if it cannot
    /// work at all. The caller tells the user, so no stage warns of it again.
    pub fn release_warning(&self) -> Result<Option<String>> {
        release::take_warning(self.mismatches())
    }

    /// Checks that `coordinator` fits this hApp, and gives the role that it joins and its code.
    pub fn check_coordinator(&self, coordinator: &Coordinator) -> Result<(String, ZomeCode)> {
        let Coordinator { role, code, .. } = self.resolve_coordinator(coordinator.clone())?;
        Ok((role.unwrap_or_default(), code))
    }

    /// Whether the two differ at most in the code of their coordinators. Scripted networks of such
    /// builds share their conductors.
    pub fn has_the_integrity_of(&self, other: &Self) -> bool {
        self.installed_digest(true) == other.installed_digest(true)
    }

    /// Whether the same files now hold something else.
    pub(crate) fn is_a_rebuild_of(&self, other: &Self) -> bool {
        !self.files().is_empty() && self.files() == other.files() && self.digest() != other.digest()
    }

    /// Whether an install that brings no membrane proof waits for one.
    pub(crate) fn defers_membrane_proofs(&self) -> bool {
        let AppManifest::V0(manifest) = &self.0.manifest;
        manifest.allow_deferred_memproofs
    }

    pub(crate) fn can_have_placeholders(&self) -> bool {
        self.0.can_have_placeholders()
    }

    /// The bundle that a conductor is given. It names no server.
    pub(crate) fn installable(&self, has_placeholders: bool) -> Result<Bytes> {
        const ACTION: &str = "repack the hApp";
        if has_placeholders {
            let known = &self.0.packed_with_placeholders;
            let packed = known
                .get()
                .cloned()
                .map_or_else(|| self.0.pack_with_placeholders().map(Bytes::from), Ok)?;
            return Ok(known.get_or_init(|| packed).clone());
        } else if !self.0.names_servers {
            return Ok(self.0.packed.clone().into());
        }
        let bundle = AppBundle::unpack(self.to_bytes()).during(ACTION)?;
        let bundle = bundle.into_inner().update_manifest(self.0.manifest.clone());
        bundle::store(&bundle.during(ACTION)?, "the hApp").map(Bytes::from)
    }

    /// The same for hApps that are [installed](Self::installable) alike.
    pub(crate) fn installed_digest(&self, has_placeholders: bool) -> &[u8] {
        match has_placeholders {
            true => (self.0.placeholder_digest).get_or_init(|| self.0.digest_with_placeholders()),
            false => &self.0.digest,
        }
    }

    /// The zome that a conductor knows by `hash`, with the hash of its real code.
    pub(crate) async fn code_of(&self, hash: &WasmHash) -> Option<&(WasmHash, ZomeCode)> {
        let all = self.0.code.get_or_init(|| self.0.code_by_hash()).await;
        all.get(hash)
    }

    /// It is worked out only once for a zome of this hApp.
    pub(crate) async fn hash_of(&self, zome: &ZomeCode) -> WasmHash {
        let all = self.0.code.get_or_init(|| self.0.code_by_hash()).await;
        match all.values().find(|it| Arc::ptr_eq(&it.1.wasm, &zome.wasm)) {
            Some((hash, _)) => hash.clone(),
            None => hash_of(&zome.wasm).await,
        }
    }

    pub(crate) fn all_zomes(&self) -> impl Iterator<Item = &ZomeCode> {
        self.0.roles.iter().flat_map(|role| &role.zomes)
    }

    pub(crate) fn digest(&self) -> &[u8] {
        &self.0.digest
    }

    /// The zomes that were built for another release of Holochain than ours.
    pub(crate) fn mismatches(&self) -> &[Mismatch] {
        &self.0.mismatches
    }

    /// Checks that `coordinator` fits this hApp, and names its role.
    pub(crate) fn resolve_coordinator(&self, mut coordinator: Coordinator) -> Result<Coordinator> {
        let first = &self.0.roles[0].name;
        let zomes = self.zomes(coordinator.role.get_or_insert_with(|| first.clone()))?;
        let integrity = || zomes.iter().filter(|z| z.is_integrity).map(|z| &*z.name);
        let name = &coordinator.code.name;
        if integrity().any(|taken| taken == name) {
            return Err(StageError::Invalid(format!(
                "the coordinator {name:?} has the name of an integrity zome"
            )));
        }
        for wanted in &coordinator.dependencies {
            if !integrity().any(|name| name == wanted) {
                return Err(StageError::unknown("integrity zome", wanted, integrity()));
            }
        }
        check_module(&coordinator.code, "coordinator")?;
        release::check(mismatch_of(name, BuiltWith::of(&coordinator.code.wasm)).as_slice())?;
        Ok(coordinator)
    }

    fn role(&self, name: &str) -> Result<&Role> {
        let found = self.0.roles.iter().find(|role| role.name == name);
        found.ok_or_else(|| StageError::unknown("role", name, self.roles()))
    }
}

impl std::fmt::Debug for Happ {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Happ").field(&self.roles()).finish()
    }
}

fn supplied<'a, T: ?Sized>(files: &[(&str, &'a T)], name: &str, origin: &str) -> Result<&'a T> {
    let found = files.iter().find(|(file, _)| *file == name);
    found.map(|(_, contents)| *contents).ok_or_else(|| {
        let given: Vec<_> = files.iter().map(|(file, _)| file).collect();
        StageError::bundle(origin, format!("needs {name:?}, but was given {given:?}"))
    })
}

fn supplied_dna(yaml: &str, wasms: &[(&str, &[u8])], origin: &str) -> Result<DnaBundle> {
    pack_dna(yaml, origin, |name, _| {
        Ok(supplied(wasms, name, origin)?.to_vec())
    })
}
