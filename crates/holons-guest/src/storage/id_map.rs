//! Maps keyed by ids. An id is a hash already, and hashing it again is most of the cost of a
//! large commit in a dev build.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasherDefault, Hasher};

pub(super) type BuildIdHasher = BuildHasherDefault<IdHasher>;
pub(super) type IdMap<K, V> = HashMap<K, V, BuildIdHasher>;
pub(super) type IdSet<K> = HashSet<K, BuildIdHasher>;

/// Eight bytes from the hashed part of an id.
pub(super) fn fingerprint(id: &[u8]) -> u64 {
    match id {
        [_, _, _, a, b, c, d, e, f, g, h, ..] => {
            u64::from_le_bytes([*a, *b, *c, *d, *e, *f, *g, *h])
        }
        _ => 0,
    }
}

#[derive(Clone, Default)]
pub(super) struct IdHasher(u64);

impl Hasher for IdHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0 ^= fingerprint(bytes);
    }

    fn write_u64(&mut self, fingerprint: u64) {
        self.0 ^= fingerprint;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
