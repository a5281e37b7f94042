//! The identities of holons and transactions.

use std::fmt;

use serde::{Deserialize, Serialize};

/// One saved version of a holon: the 39 bytes of the hash of the action that wrote it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LocalId(#[serde(with = "serde_bytes")] pub Vec<u8>);

/// A saved holon, and the space that holds it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum HolonId {
    /// In this space.
    Local(LocalId),
}

/// A transient or staged holon: any text that is unique in its pool.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TemporaryId(pub String);

/// A transaction. Each space manager counts from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TxId(pub u64);

impl HolonId {
    /// The id within the holon's own space.
    pub fn local_id(&self) -> &LocalId {
        let Self::Local(id) = self;
        id
    }
}

impl From<LocalId> for HolonId {
    fn from(id: LocalId) -> Self {
        Self::Local(id)
    }
}

pub(crate) fn write_hex(bytes: &[u8], f: &mut fmt::Formatter<'_>) -> fmt::Result {
    bytes.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
}

impl fmt::Display for LocalId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_hex(&self.0, f)
    }
}

impl fmt::Debug for LocalId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "LocalId({self})")
    }
}

impl fmt::Display for HolonId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.local_id().fmt(f)
    }
}

display_as_inner!(TemporaryId, TxId);
