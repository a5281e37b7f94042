//! What a bundle of any age has in common with all others: gzip around a map of resources.

use std::collections::BTreeMap;
use std::io::Read;

use flate2::read::GzDecoder;
use serde::Deserialize;
use serde_bytes::ByteBuf;

use crate::built_with::BuiltWith;

/// For each bundle, and for all the zomes of a hApp together. Large hApps have a tenth of it.
pub const MAX_UNPACKED_BYTES: u64 = 256 << 20;
/// A `.webhapp` holds a `.happ`, which holds a `.dna`, which holds the zomes.
const MAX_NESTING: usize = 3;

/// Why a bundle's bytes cannot be inflated.
#[derive(Debug, thiserror::Error)]
pub enum InflateError {
    /// They come to more than [`MAX_UNPACKED_BYTES`].
    #[error("it unpacks to more than the limit")]
    TooLarge,
    /// They are cut short, or no gzip.
    #[error(transparent)]
    Damaged(std::io::Error),
}

#[derive(Deserialize)]
struct Contents {
    resources: BTreeMap<String, ByteBuf>,
}

/// The contents of a bundle's file.
pub fn inflate(packed: &[u8]) -> Result<Vec<u8>, InflateError> {
    let mut contents = Vec::new();
    let read = (GzDecoder::new(packed).take(MAX_UNPACKED_BYTES + 1)).read_to_end(&mut contents);
    match read.map_err(InflateError::Damaged)? as u64 > MAX_UNPACKED_BYTES {
        true => Err(InflateError::TooLarge),
        false => Ok(contents),
    }
}

/// The file name of each zome in a bundle's [inflated](inflate) contents, with what built it. A part
/// that cannot be read gives none.
pub fn zomes_in_bundle(contents: &[u8]) -> Vec<(String, Option<BuiltWith>)> {
    zomes_within(contents, MAX_NESTING)
}

fn zomes_within(contents: &[u8], depth: usize) -> Vec<(String, Option<BuiltWith>)> {
    let Ok(Contents { resources }) = rmp_serde::from_slice(contents) else {
        return Vec::new();
    };
    let zomes_of = |(name, bytes): (String, ByteBuf)| match bytes.starts_with(b"\0asm") {
        true => vec![(name, BuiltWith::of(&bytes))],
        false if depth == 1 => Vec::new(),
        false => inflate(&bytes).map_or(Vec::new(), |it| zomes_within(&it, depth - 1)),
    };
    resources.into_iter().flat_map(zomes_of).collect()
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;
    use crate::built_with::tests::module;

    fn bundle(resource: &[u8]) -> Vec<u8> {
        let resources =
            BTreeMap::from([("a", ByteBuf::from(resource)), ("ui", ByteBuf::from("PK"))]);
        let contents = rmp_serde::to_vec_named(&BTreeMap::from([("resources", resources)]));
        let mut packed = flate2::write::GzEncoder::new(Vec::new(), Default::default());
        packed.write_all(&contents.unwrap()).unwrap();
        packed.finish().unwrap()
    }

    #[test]
    fn zomes_are_found_as_deep_as_a_webhapp_has_them() {
        let mut packed = module("/hdk-0.7.0/src");
        for zomes in [1, 1, 1, 0] {
            packed = bundle(&packed);
            let found = zomes_in_bundle(&inflate(&packed).unwrap());
            let found = Vec::from_iter(found.into_iter().map(|it| it.1.unwrap().to_string()));
            assert_eq!(found, vec!["hdk 0.7.0"; zomes]);
        }
        assert!(matches!(
            inflate(&packed[..20]),
            Err(InflateError::Damaged(_))
        ));
    }
}
