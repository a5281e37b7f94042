//! The few things that the guest asks of Holochain.

use holons_model::{HolonError, LinkKind, LinkWrite, LocalId, StoredAction};
use serde::{Deserialize, Serialize};

/// A source chain and a DHT, as one zome call sees them.
///
/// A call reads its own writes. A write that breaks an Integrity rule fails the whole call, though
/// perhaps not at once, and a call that fails writes nothing. Implement this over another
/// `Storage` to make a test double.
pub trait Storage {
    /// Writes a `Create` of an encoded node.
    fn create_node(&self, entry: &[u8]) -> Result<LocalId, HolonError>;

    /// Writes an `Update` aimed at `root`.
    fn update_node(&self, root: &LocalId, entry: &[u8]) -> Result<LocalId, HolonError>;

    /// Writes a `Delete` of one version.
    fn delete_node(&self, id: &LocalId) -> Result<(), HolonError>;

    /// One slot for each action hash, empty if there is no such action or its node is deleted.
    fn get_actions(&self, ids: &[LocalId]) -> Result<Vec<Option<StoredAction>>, HolonError>;

    /// The address of a path, for links to start from. It writes nothing.
    fn anchor(&self, path: &str) -> Result<LocalId, HolonError>;

    /// Writes a `CreateLink`.
    fn create_link(&self, link: LinkWrite<'_>) -> Result<LocalId, HolonError>;

    /// Writes a `DeleteLink`.
    fn delete_link(&self, link_id: &LocalId) -> Result<(), HolonError>;

    /// The live links of one type from `base` whose tags start with `tag_prefix`, oldest first.
    fn get_links(
        &self,
        kind: LinkKind,
        base: &LocalId,
        tag_prefix: &[u8],
    ) -> Result<Vec<StoredLink>, HolonError>;

    /// The most actions that one call should be asked to write.
    fn max_actions_per_call(&self) -> usize;
}

/// A live link of any type.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredLink {
    /// The hash of the action that wrote it.
    pub link_id: LocalId,
    /// The address that it points at.
    pub target: LocalId,
    /// Its tag.
    pub tag: Vec<u8>,
}
