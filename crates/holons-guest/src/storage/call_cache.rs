//! What a store remembers of one zome call.

use std::collections::BTreeSet;

use holons_model::{LocalId, RelationshipName, SmartLink, StoredSmartLink};

use super::id_map::{IdMap, IdSet, fingerprint};

/// What this call has read about deleted lineages.
#[derive(Default)]
pub(super) struct Deleted {
    pub(super) roots: Option<IdSet<LocalId>>,
    pub(super) later_versions: Option<IdSet<LocalId>>,
}

/// What followed the root of one lineage.
#[derive(Default)]
pub(crate) struct History {
    /// Oldest first.
    pub(crate) later_versions: Vec<LocalId>,
    pub(super) superseded: IdSet<LocalId>,
}

impl History {
    /// Whether a later version follows `version`.
    pub(crate) fn has_superseded(&self, version: &LocalId) -> bool {
        self.superseded.contains(version)
    }
}

/// The live links that this call has seen, so that a put reads each relationship at most once.
#[derive(Default)]
pub(super) struct KnownLinks {
    pub(super) by_endpoints: IdMap<u64, Vec<StoredSmartLink>>,
    pub(super) relationships_read: BTreeSet<(LocalId, RelationshipName)>,
}

impl KnownLinks {
    pub(super) fn find(&self, link: &SmartLink) -> Option<&StoredSmartLink> {
        let between = self.by_endpoints.get(&endpoints(link))?;
        between
            .iter()
            .find(|known| known.link.has_identity_of(link))
    }

    pub(super) fn add(&mut self, stored: StoredSmartLink) {
        let between = self.by_endpoints.entry(endpoints(&stored.link));
        between
            .or_insert_with(|| Vec::with_capacity(1))
            .push(stored);
    }

    pub(super) fn forget(&mut self, stored: &StoredSmartLink) {
        if let Some(between) = self.by_endpoints.get_mut(&endpoints(&stored.link)) {
            between.retain(|known| known.link_id != stored.link_id);
        }
    }
}

pub(super) fn endpoints(link: &SmartLink) -> u64 {
    fingerprint(&link.source_id.0).rotate_left(17) ^ fingerprint(&link.target_id.0)
}
