//! All that a DNA's hash is made from.

use std::collections::BTreeMap;

use happ_release::BuildFacts;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::app::sources::{resolved, sources_of, workspace_of};
use crate::app::{App, AppError, Zome};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Makeup {
    pub seed: String,
    /// As MessagePack.
    pub properties: Vec<u8>,
    pub zomes: Vec<IntegrityZome>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct IntegrityZome {
    pub name: String,
    /// Of its WASM.
    pub hash: String,
    pub dependencies: Vec<String>,
    pub build: BuildFacts,
    /// By its path in the project: a digest of each source file. It is empty unless those are at hand.
    pub sources: BTreeMap<String, String>,
}

impl Makeup {
    /// Side by side, since each reads all the code of its integrity zomes.
    pub fn of_both(old: &App, new: &App, role: &str) -> [Result<Self, AppError>; 2] {
        std::thread::scope(|scope| {
            let threads = [old, new].map(|app| scope.spawn(move || Self::of(app, role)));
            threads.map(|it| {
                it.join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        })
    }

    pub fn of(app: &App, role: &str) -> Result<Self, AppError> {
        let dna = app.happ.dna(role)?;
        let zomes = dna
            .integrity_zomes
            .iter()
            .zip(app.integrity_zomes(role))
            .map(|((name, definition), zome)| {
                let dependencies = definition.as_any_zome_def().dependencies().iter();
                IntegrityZome {
                    name: name.to_string(),
                    hash: definition.zome_hash().to_string(),
                    dependencies: dependencies.map(ToString::to_string).collect(),
                    build: BuildFacts::of(&zome.code.wasm),
                    sources: sources(app, zome).unwrap_or_default(),
                }
            });
        Ok(Self {
            seed: dna.modifiers.network_seed.clone(),
            properties: dna.modifiers.properties.bytes().clone(),
            zomes: zomes.collect(),
        })
    }
}

fn sources(app: &App, zome: &Zome) -> Option<BTreeMap<String, String>> {
    let wasm = app.file_of(zome)?;
    let project = workspace_of(wasm)?;
    let each = sources_of(wasm).into_iter().map(|file| {
        let mut text = std::fs::read(&file).ok()?;
        // The compiler reads either kind of line ending alike.
        text.retain(|it| *it != b'\r');
        let path = pathdiff::diff_paths(resolved(&file), &project)?;
        Some((
            path.display().to_string(),
            format!("{:x}", Sha256::digest(text)),
        ))
    });
    each.collect()
}
