//! A hApp, read from a bundle or packed from manifests.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use holochain::prelude::{
    AppBundle, AppManifest, AppManifestCurrent, AppRoleDnaManifest, AppRoleManifest,
    CellProvisioning, DnaBundle, DnaManifest, DnaModifiersOpt,
};
use mr_bundle::{Bundle, Manifest, ResourceBytes};
use sha2::{Digest, Sha256};

use crate::bundle::{self, Unpacked};
use crate::error::{Result, StageError};
use crate::manifest::{pack_dna, parse_happ};
use crate::project::{Parts, Project};
use crate::release::{self, Mismatch};
use crate::wasm::{Coordinator, ZomeCode, read_exports};

/// A packed hApp. Cloning is cheap.
///
/// A lone DNA becomes a hApp with one role, named after the DNA. Its `clone_limit` is that of the
/// `happ.yaml` beside or above it that names it, or else Holochain's default: no clone.
#[derive(Clone)]
pub struct Happ(Arc<Contents>);

struct Contents {
    packed: Vec<u8>,
    digest: [u8; 32],
    roles: Vec<Role>,
    mismatches: Vec<Mismatch>,
    /// Whether its manifest names a bootstrap or a relay server.
    names_servers: bool,
    files: Vec<PathBuf>,
}

/// Turns a bundle into the bytes of its file.
#[derive(Clone, Copy)]
enum Packing {
    Compressed,
    Stored,
}

struct Role {
    name: String,
    dna: Vec<u8>,
    zomes: Vec<ZomeCode>,
}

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

    /// The files that [`from_path`](Self::from_path) read: bundles, manifests and WASM.
    pub fn files(&self) -> &[PathBuf] {
        &self.0.files
    }

    pub(crate) fn names_servers(&self) -> bool {
        self.0.names_servers
    }

    pub(crate) fn digest(&self) -> &[u8] {
        &self.0.digest
    }

    /// The zomes that were built for another release of Holochain than ours.
    pub(crate) fn mismatches(&self) -> &[Mismatch] {
        &self.0.mismatches
    }

    /// Checks that `coordinator` fits this hApp, and names its role.
    pub(crate) fn place(&self, mut coordinator: Coordinator) -> Result<Coordinator> {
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
        release::check(Mismatch::of(name, &coordinator.code.wasm).as_slice())?;
        Ok(coordinator)
    }

    fn role(&self, name: &str) -> Result<&Role> {
        let found = self.0.roles.iter().find(|role| role.name == name);
        found.ok_or_else(|| StageError::unknown("role", name, self.roles()))
    }
}

impl Contents {
    fn of(unpacked: Unpacked, origin: &str) -> Result<Self> {
        match unpacked {
            Unpacked::Happ(bundle, packed) => Self::describe(&bundle, packed, origin),
            Unpacked::Dna(dna) => Self::around(dna, 0, Packing::Compressed, origin),
        }
    }

    fn around(dna: DnaBundle, clone_limit: u32, packing: Packing, origin: &str) -> Result<Self> {
        const FILE: &str = "role.dna";
        let name = dna.manifest().0.name();
        let manifest = AppManifestCurrent {
            name: name.clone(),
            description: None,
            roles: vec![AppRoleManifest {
                name,
                provisioning: Some(CellProvisioning::default()),
                dna: AppRoleDnaManifest {
                    path: Some(FILE.into()),
                    modifiers: DnaModifiersOpt::none(),
                    installed_hash: None,
                    clone_limit,
                },
            }],
            allow_deferred_memproofs: false,
            bootstrap_url: None,
            relay_url: None,
        };
        Self::pack(manifest.into(), vec![(FILE.into(), dna)], packing, origin)
    }

    fn pack(
        manifest: AppManifest,
        dnas: Vec<(String, DnaBundle)>,
        packing: Packing,
        origin: &str,
    ) -> Result<Self> {
        let mut resources: Vec<(String, ResourceBytes)> = Vec::new();
        for (name, dna) in dnas {
            resources.push((name, packing.pack(&*dna, origin)?.into()));
        }
        let bundle = Bundle::new(manifest, resources).map_err(|e| StageError::bundle(origin, e))?;
        let packed = packing.pack(&bundle, origin)?;
        Self::describe(&bundle.into(), packed, origin)
    }

    fn describe(bundle: &AppBundle, packed: Vec<u8>, origin: &str) -> Result<Self> {
        let mut roles: Vec<Role> = Vec::new();
        for role in bundle.manifest().app_roles() {
            let origin = format!("{origin}, role {:?}", role.name);
            if roles.iter().any(|earlier| earlier.name == role.name) {
                return Err(StageError::bundle(&origin, "the name is used twice"));
            }
            let dna = role.dna.path.and_then(|file| bundle.get_resource(&file));
            let dna = dna.ok_or_else(|| StageError::bundle(&origin, "its DNA is not bundled"))?;
            roles.push(Role {
                name: role.name,
                zomes: zomes_of(dna.as_ref(), &origin)?,
                dna: dna.as_ref().to_vec(),
            });
            let zomes = roles.iter().flat_map(|role| &role.zomes);
            if zomes.map(|it| it.wasm.len() as u64).sum::<u64>() > bundle::MAX_UNPACKED_BYTES {
                return Err(bundle::too_large(&origin));
            }
        }
        if roles.is_empty() {
            return Err(StageError::bundle(origin, "the hApp has no role"));
        }
        let validated = bundle.manifest().clone().validate();
        validated.map_err(|error| StageError::bundle(origin, error))?;
        // Coordinators first: their hdk is the version that an author knows.
        let zomes = roles.iter().flat_map(|role| role.zomes.iter().rev());
        let AppManifest::V0(manifest) = bundle.manifest();
        Ok(Self {
            names_servers: manifest.bootstrap_url.is_some() || manifest.relay_url.is_some(),
            files: Vec::new(),
            mismatches: zomes
                .flat_map(|it| Mismatch::of(&it.name, &it.wasm))
                .collect(),
            digest: Sha256::digest(&packed).into(),
            packed,
            roles,
        })
    }
}

impl Packing {
    fn pack(self, bundle: &impl serde::Serialize, origin: &str) -> Result<Vec<u8>> {
        match self {
            Self::Stored => bundle::store(bundle, origin),
            Self::Compressed => mr_bundle::pack(bundle)
                .map(Vec::from)
                .map_err(|it| StageError::bundle(origin, it)),
        }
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

fn zomes_of(dna: &[u8], origin: &str) -> Result<Vec<ZomeCode>> {
    let dna = bundle::unpack_dna(dna, origin)?;
    let DnaManifest::V0(manifest) = &dna.manifest().0;
    let mut zomes = Vec::new();
    for (index, zome) in manifest.all_zomes().enumerate() {
        let file = zome.resource_id();
        let missing = || StageError::bundle(origin, format!("{file} is not bundled"));
        let code = ZomeCode {
            name: zome.name.to_string(),
            wasm: dna.get_resource(&file).ok_or_else(missing)?.as_ref().into(),
            is_integrity: index < manifest.integrity.zomes.len(),
        };
        check_module(&code, origin)?;
        zomes.push(code);
    }
    Ok(zomes)
}

fn check_module(code: &ZomeCode, origin: &str) -> Result<()> {
    read_exports(&code.wasm).map(drop).map_err(|error| {
        let reason = format!(
            "zome {:?} is not a WASM module, or is cut short: {error}; build it again",
            code.name
        );
        StageError::bundle(origin, reason)
    })
}
