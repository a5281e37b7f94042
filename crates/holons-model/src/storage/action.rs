//! Actions and link types, free of Holochain's own types.

use serde::{Deserialize, Serialize};

use crate::LocalId;

pub(super) const HASH_LENGTH: usize = 39;

/// Whether `bytes` have the length and the prefix of a Holochain action hash.
pub fn is_action_hash(bytes: &[u8]) -> bool {
    bytes.len() == HASH_LENGTH && matches!(bytes, [0x84, 0x29, 0x24, ..])
}

named_enum! {
    /// The link types of the integrity zome, in the order of their indexes there.
    #[non_exhaustive]
    LinkKind {
        /// From one anchor to every lineage root.
        AllHolonNodes,
        /// From one anchor to the space holon.
        LocalHolonSpace,
        /// From a version to a member of one of its relationships.
        SmartLink,
        /// From the [anchor of a key](key_anchor) to each version that has the key. The tag is
        /// the version's lineage root, and empty for a root.
        HolonKey,
        /// From one anchor to the root of every deleted lineage.
        DeletedLineage,
        /// From one anchor to every version that is not a root, once for each predecessor. The
        /// tag is the lineage root, then the predecessor.
        HolonVersion,
    }
}

impl LinkKind {
    /// The path that every link of this type starts from, for the types that have just one.
    pub fn anchor(self) -> Option<&'static str> {
        match self {
            Self::AllHolonNodes => Some("all_holon_nodes"),
            Self::LocalHolonSpace => Some("local_holon_space"),
            Self::DeletedLineage => Some("deleted_lineages"),
            Self::HolonVersion => Some("holon_versions"),
            Self::SmartLink | Self::HolonKey => None,
        }
    }
}

/// The path that the versions with this key are linked from.
pub fn key_anchor(key: &str) -> String {
    format!("holon_key:{key}")
}

/// What an action hash stands for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StoredAction {
    /// The `Create` or an `Update` of a node.
    Node {
        /// The action that an `Update` is aimed at.
        root: Option<LocalId>,
        /// The encoded [`HolonNode`](crate::HolonNode).
        #[serde(with = "serde_bytes")]
        entry: Vec<u8>,
    },
    /// A `CreateLink`.
    Link {
        /// Its type.
        kind: LinkKind,
        /// The address that it starts from.
        base: LocalId,
    },
    /// Any other action.
    Other,
}
