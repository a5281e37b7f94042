//! A hApp with an empty module in the place of each coordinator.
//!
//! On a scripted network our own ribosome runs the coordinators, and a DNA's hash leaves them out. So
//! a conductor that has this hApp installed serves every build with the same integrity zomes.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use holochain::prelude::{DnaManifest, DnaWasm, DnaWasmHashed, WasmHash, ZomeManifest};
use mr_bundle::{Bundle, ResourceBytes};
use sha2::{Digest, Sha256};

use super::bundle;
use super::contents::{Contents, Role};
use super::wasm::ZomeCode;
use crate::error::{Result, StageError};

const ORIGIN: &str = "the hApp";

/// By the hash under which a conductor knows a zome: the hash of its real code, and that code.
pub(super) type CodeByHash = HashMap<WasmHash, (WasmHash, ZomeCode)>;

pub(crate) async fn hash_of(wasm: &[u8]) -> WasmHash {
    let hashed = DnaWasmHashed::from_content(DnaWasm::from(wasm.to_vec()));
    hashed.await.hash
}

impl Role {
    fn manifests(&self) -> impl Iterator<Item = (&ZomeManifest, &ZomeCode)> {
        let DnaManifest::V0(manifest) = &self.manifest.0;
        manifest.all_zomes().zip(&self.zomes)
    }

    /// By file. One that an integrity zome has too keeps its code.
    fn with_placeholders(&self) -> BTreeMap<String, Arc<[u8]>> {
        let mut files = BTreeMap::new();
        for (zome, code) in self.manifests() {
            let file = zome.resource_id();
            let wasm = match code.is_integrity {
                true => code.wasm.clone(),
                false => empty_module(&format!("{:?}", (&self.name, &file))),
            };
            files.entry(file).or_insert(wasm);
        }
        files
    }
}

impl Contents {
    /// Holochain holds a zome to the hash that its manifest states.
    pub fn can_have_placeholders(&self) -> bool {
        let mut zomes = self.roles.iter().flat_map(Role::manifests);
        zomes.all(|(zome, code)| code.is_integrity || zome.hash.is_none())
    }

    /// The same for builds that differ only in the code of their coordinators.
    pub fn digest_with_placeholders(&self) -> [u8; 32] {
        let mut digest = Sha256::new_with_prefix(format!("{:?}", self.manifest));
        for role in &self.roles {
            digest.update(format!("{:?}", role.manifest));
            for wasm in role.with_placeholders().values() {
                digest.update(wasm.len().to_le_bytes());
                digest.update(wasm);
            }
        }
        digest.finalize().into()
    }

    pub fn pack_with_placeholders(&self) -> Result<Vec<u8>> {
        let unpackable = |error| StageError::bundle(ORIGIN, error);
        let mut dnas = BTreeMap::new();
        for (role, listed) in self.roles.iter().zip(self.manifest.app_roles()) {
            let files = role.with_placeholders().into_iter();
            let files = files.map(|(file, wasm)| (file, ResourceBytes::from(wasm.to_vec())));
            let dna = Bundle::new(role.manifest.clone(), files).map_err(unpackable)?;
            let dna = ResourceBytes::from(bundle::store(&dna, ORIGIN)?);
            dnas.entry(listed.dna.path.unwrap_or_default())
                .or_insert(dna);
        }
        let happ = Bundle::new(self.manifest.clone(), dnas).map_err(unpackable)?;
        bundle::store(&happ, ORIGIN)
    }

    pub async fn code_by_hash(&self) -> CodeByHash {
        let mut all = HashMap::new();
        for role in &self.roles {
            let installed = role.with_placeholders();
            let zomes = role
                .manifests()
                .map(|it| (it.0.resource_id(), it.1.clone()));
            for (file, code) in Vec::from_iter(zomes) {
                let real = hash_of(&code.wasm).await;
                if !code.is_integrity {
                    let placeholder = hash_of(&installed[&file]).await;
                    all.insert(placeholder, (real.clone(), code.clone()));
                }
                all.insert(real.clone(), (real, code));
            }
        }
        all
    }
}

/// A module with nothing but a custom section, so that each name gives another hash.
fn empty_module(name: &str) -> Arc<[u8]> {
    const HEADER: &[u8] = b"\0asm\x01\0\0\0";
    /// A custom section of 33 bytes, the first of which says that it has no name.
    const SECTION: &[u8] = &[0, 33, 0];
    [HEADER, SECTION, &Sha256::digest(name)].concat().into()
}

#[cfg(test)]
mod tests {
    use crate::Happ;

    fn notes(change: &str) -> Happ {
        let wasms = notes_happ::WASMS.iter().map(|(file, wasm)| {
            let extra: &[u8] = if *file == change { &[0, 1, 0] } else { &[] };
            (*file, [wasm, extra].concat())
        });
        let wasms = Vec::from_iter(wasms);
        let wasms = Vec::from_iter(wasms.iter().map(|(file, wasm)| (*file, &wasm[..])));
        Happ::from_dna_manifest(notes_happ::DNA_MANIFEST, &wasms).unwrap()
    }

    #[test]
    fn only_an_integrity_zome_changes_what_is_installed() {
        let [plain, coordinator, integrity] = ["", "notes.wasm", "notes_integrity.wasm"].map(notes);
        assert_ne!(plain.digest(), coordinator.digest());
        assert_eq!(
            plain.installed_digest(true),
            coordinator.installed_digest(true)
        );
        assert_ne!(
            plain.installed_digest(true),
            integrity.installed_digest(true)
        );
        assert_ne!(
            plain.installed_digest(false),
            coordinator.installed_digest(false)
        );

        let installed = Happ::from_bytes(&plain.installable(true).unwrap()).unwrap();
        let sizes = |happ: &Happ| {
            Vec::from_iter(happ.zomes("notes").unwrap().iter().map(|it| it.wasm.len()))
        };
        assert_eq!(sizes(&installed), [sizes(&plain)[0], 43]);
    }
}
