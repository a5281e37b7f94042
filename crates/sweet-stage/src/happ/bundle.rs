//! Tells the kinds of bundle apart, and says briefly why one cannot be read.

use std::collections::BTreeMap;
use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use happ_release::{InflateError, MAX_UNPACKED_BYTES, Mismatch, zomes_in_bundle};
use holochain::prelude::{AppBundle, DnaBundle};
use mr_bundle::{Bundle, ResourceBytes};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use crate::error::{Result, StageError};
use crate::release::mismatch_of;

const NO_BUNDLE: &str = "not a Holochain 0.7 .happ, .dna or .webhapp; it is cut short, or no bundle. Pack or copy it again";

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
    let contents = inflate(bytes, origin)?;
    let as_happ = match decode::<Bundle<_>>(&contents, origin) {
        Ok(bundle) => return Ok(Unpacked::Happ(bundle.into(), bytes.to_vec())),
        Err(error) => error,
    };
    let Outline {
        manifest,
        resources,
    } = rmp_serde::from_slice(&contents).map_err(|_| StageError::bundle(origin, NO_BUNDLE))?;
    let packed_happ = manifest.happ.and_then(|happ| resources.get(&happ.path));
    match (packed_happ, manifest.ui.or(manifest.roles)) {
        (Some(happ), _) => {
            let bundle = decode::<Bundle<_>>(&inflate(happ.as_ref(), origin)?, origin)?;
            Ok(Unpacked::Happ(bundle.into(), happ.as_ref().to_vec()))
        }
        (None, Some(_)) => Err(as_happ),
        (None, None) => Ok(Unpacked::Dna(
            decode::<Bundle<_>>(&contents, origin)?.into(),
        )),
    }
}

pub(crate) fn unpack_dna(bytes: &[u8], origin: &str) -> Result<DnaBundle> {
    Ok(decode::<Bundle<_>>(&inflate(bytes, origin)?, origin)?.into())
}

/// Packs a bundle without compressing it, which would take longer than most cases do.
pub(crate) fn store(bundle: &impl Serialize, origin: &str) -> Result<Vec<u8>> {
    let mut packed = GzEncoder::new(Vec::new(), Compression::none());
    let contents = rmp_serde::to_vec_named(bundle).map_err(|it| StageError::bundle(origin, it))?;
    let packed = packed.write_all(&contents).and_then(|()| packed.finish());
    packed.map_err(|it| StageError::bundle(origin, it))
}

fn inflate(bytes: &[u8], origin: &str) -> Result<Vec<u8>> {
    happ_release::inflate(bytes).map_err(|error| match error {
        InflateError::TooLarge => too_large(origin),
        InflateError::Damaged(_) => StageError::bundle(origin, NO_BUNDLE),
    })
}

pub(crate) fn too_large(origin: &str) -> StageError {
    let reason = format!(
        "it unpacks to more than the limit of {} MiB; build its zomes with --release, and give \
         the .happ in place of a .webhapp",
        MAX_UNPACKED_BYTES >> 20
    );
    StageError::bundle(origin, reason)
}

fn decode<T: DeserializeOwned>(contents: &[u8], origin: &str) -> Result<T> {
    rmp_serde::from_slice(contents).map_err(|cause| {
        let reason = match foreign_zome_in(contents) {
            Some(mismatch) => mismatch.to_string(),
            None => {
                format!("its manifest is wrong: {cause}; pack it with the `hc` of Holochain 0.7")
            }
        };
        StageError::bundle(origin, reason)
    })
}

/// A zome, in an inflated bundle of any age, that is for another line of Holochain.
fn foreign_zome_in(contents: &[u8]) -> Option<Mismatch> {
    let zomes = zomes_in_bundle(contents).into_iter();
    let mut mismatches = zomes.filter_map(|(name, built_with)| mismatch_of(&name, built_with));
    mismatches.find(Mismatch::is_fatal)
}
