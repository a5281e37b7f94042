//! Tells the kinds of bundle apart, and says briefly why one cannot be read.

use std::collections::BTreeMap;

use holochain::prelude::{AppBundle, DnaBundle};
use mr_bundle::ResourceBytes;
use mr_bundle::error::MrBundleError;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::error::{Result, StageError};
use crate::release::Mismatch;

/// A `.webhapp` holds a `.happ`, which holds a `.dna`, which holds the zomes.
const MAX_NESTING: usize = 3;

pub(crate) enum Unpacked {
    /// With the bytes of its `.happ` file.
    Happ(AppBundle, Vec<u8>),
    Dna(DnaBundle),
}

/// What every bundle of every release has.
#[derive(Deserialize)]
struct Outline {
    manifest: ManifestOutline,
    resources: BTreeMap<String, ResourceBytes>,
}

#[derive(Deserialize)]
struct ManifestOutline {
    roles: Option<IgnoredAny>,
    ui: Option<IgnoredAny>,
    happ: Option<Located>,
}

#[derive(Deserialize)]
struct Located {
    path: String,
}

pub(crate) fn unpack(bytes: &[u8], origin: &str) -> Result<Unpacked> {
    let as_happ = match unpack_happ(bytes, origin) {
        Ok(happ) => return Ok(happ),
        Err(error) => error,
    };
    let Ok(Outline {
        manifest,
        resources,
    }) = mr_bundle::unpack(bytes)
    else {
        let reason = "not a Holochain 0.7 .happ, .dna or .webhapp; it is cut short, or no bundle";
        return Err(StageError::bundle(origin, reason));
    };
    let packed_happ = manifest.happ.and_then(|happ| resources.get(&happ.path));
    match (packed_happ, manifest.ui.or(manifest.roles)) {
        (Some(happ), _) => unpack_happ(happ.as_ref(), origin),
        (None, Some(_)) => Err(as_happ),
        (None, None) => unpack_dna(bytes, origin).map(Unpacked::Dna),
    }
}

pub(crate) fn unpack_dna(bytes: &[u8], origin: &str) -> Result<DnaBundle> {
    let bundle = mr_bundle::unpack::<mr_bundle::Bundle<_>>(bytes);
    Ok(bundle.map_err(|it| refusal(bytes, origin, it))?.into())
}

fn unpack_happ(bytes: &[u8], origin: &str) -> Result<Unpacked> {
    let bundle = mr_bundle::unpack::<mr_bundle::Bundle<_>>(bytes);
    let bundle = bundle.map_err(|it| refusal(bytes, origin, it))?;
    Ok(Unpacked::Happ(bundle.into(), bytes.to_vec()))
}

fn refusal(bytes: &[u8], origin: &str, error: MrBundleError) -> StageError {
    let reason = match (foreign_zome("", bytes, MAX_NESTING), error) {
        (Some(mismatch), _) => mismatch.to_string(),
        // The first field is the name of a Rust type.
        (None, MrBundleError::MsgpackDecodeError(_, cause)) => {
            format!("its manifest is wrong: {cause}")
        }
        (None, other) => other.to_string(),
    };
    StageError::bundle(origin, reason)
}

/// A zome, in a bundle of any age, that is for another line of Holochain.
fn foreign_zome(name: &str, bytes: &[u8], depth: usize) -> Option<Mismatch> {
    if let Some(mismatch) = Mismatch::of(name, bytes) {
        return Some(mismatch).filter(Mismatch::is_fatal);
    }
    #[derive(Deserialize)]
    struct Contents {
        resources: BTreeMap<String, ResourceBytes>,
    }
    let inner = depth.checked_sub(1)?;
    let Contents { resources } = mr_bundle::unpack(bytes).ok()?;
    let mut resources = resources.iter();
    resources.find_map(|(name, bytes)| foreign_zome(name, bytes.as_ref(), inner))
}
