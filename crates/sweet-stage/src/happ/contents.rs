//! Packs a hApp, and reads its roles and zomes out of the bundle.

use std::path::PathBuf;
use std::sync::OnceLock;

use bytes::Bytes;
use happ_release::{BuiltWith, MAX_UNPACKED_BYTES, Mismatch};
use holochain::prelude::{
    AppBundle, AppManifest, AppManifestCurrent, AppRoleDnaManifest, AppRoleManifest,
    CellProvisioning, DnaBundle, DnaDefHashed, DnaManifest, DnaModifiersOpt, ValidatedDnaManifest,
};
use mr_bundle::{Bundle, ResourceBytes};
use sha2::{Digest, Sha256};

use super::bundle::{self, Unpacked};
use super::placeholders::CodeByHash;
use super::wasm::{ZomeCode, read_exports};
use crate::error::{Result, StageError};
use crate::release::mismatch_of;

pub(super) struct Contents {
    pub packed: Vec<u8>,
    pub digest: [u8; 32],
    pub roles: Vec<Role>,
    pub mismatches: Vec<Mismatch>,
    /// Without the bootstrap and relay servers that it may name, which would override loopback.
    pub manifest: AppManifest,
    /// Whether the packed manifest names one of them.
    pub names_servers: bool,
    pub placeholder_digest: OnceLock<[u8; 32]>,
    pub packed_with_placeholders: OnceLock<Bytes>,
    pub code: tokio::sync::OnceCell<CodeByHash>,
    pub files: Vec<PathBuf>,
}

/// Turns a bundle into the bytes of its file.
#[derive(Clone, Copy)]
pub(super) enum Packing {
    Compressed,
    Stored,
}

pub(super) struct Role {
    pub name: String,
    pub dna: Vec<u8>,
    pub manifest: ValidatedDnaManifest,
    pub zomes: Vec<ZomeCode>,
    pub definition: OnceLock<DnaDefHashed>,
}

impl Contents {
    pub fn of(unpacked: Unpacked, origin: &str) -> Result<Self> {
        match unpacked {
            Unpacked::Happ(bundle, packed) => Self::describe(&bundle, packed, origin),
            Unpacked::Dna(dna) => Self::around(dna, 0, Packing::Compressed, origin),
        }
    }

    pub fn around(
        dna: DnaBundle,
        clone_limit: u32,
        packing: Packing,
        origin: &str,
    ) -> Result<Self> {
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

    pub fn pack(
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
            let unpacked = bundle::unpack_dna(dna.as_ref(), &origin)?;
            roles.push(Role {
                name: role.name,
                manifest: unpacked.manifest().clone(),
                zomes: zomes_of(&unpacked, &origin)?,
                dna: dna.as_ref().to_vec(),
                definition: OnceLock::new(),
            });
            let zomes = roles.iter().flat_map(|role| &role.zomes);
            if zomes.map(|it| it.wasm.len() as u64).sum::<u64>() > MAX_UNPACKED_BYTES {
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
        let AppManifest::V0(mut manifest) = bundle.manifest().clone();
        let servers = [manifest.bootstrap_url.take(), manifest.relay_url.take()];
        Ok(Self {
            names_servers: servers.iter().any(Option::is_some),
            manifest: manifest.into(),
            placeholder_digest: OnceLock::new(),
            packed_with_placeholders: OnceLock::new(),
            code: Default::default(),
            files: Vec::new(),
            mismatches: zomes
                .flat_map(|it| mismatch_of(&it.name, BuiltWith::of(&it.wasm)))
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

fn zomes_of(dna: &DnaBundle, origin: &str) -> Result<Vec<ZomeCode>> {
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

pub(super) fn check_module(code: &ZomeCode, origin: &str) -> Result<()> {
    read_exports(&code.wasm).map(drop).map_err(|error| {
        let reason = format!(
            "zome {:?} is not a WASM module, or is cut short: {error}; build it again",
            code.name
        );
        StageError::bundle(origin, reason)
    })
}
