//! Finding holons by key, without reading any other holon.

use holons_model::{HolonError, LinkKind, LinkWrite, LocalId, SavedHolon, key_anchor, key_of};

use super::HolonStore;
use super::id_map::IdSet;

/// A version that has a given key.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KeyHolder {
    /// The version.
    pub version_id: LocalId,
    /// The root of its lineage, which may be the version itself.
    pub lineage_id: LocalId,
}

impl HolonStore<'_> {
    /// Every version of a surviving lineage that has `key`, head or not, oldest first.
    pub fn key_holders(&self, key: &str) -> Result<Vec<KeyHolder>, HolonError> {
        let base = self.storage.anchor(&key_anchor(key))?;
        let mut listed = IdSet::default();
        let mut holders = Vec::new();
        for link in self.storage.get_links(LinkKind::HolonKey, &base, &[])? {
            let version_id = link.target;
            let lineage_id = if link.tag.is_empty() {
                version_id.clone()
            } else {
                LocalId(link.tag)
            };
            if !self.is_lineage_deleted(&lineage_id)? && listed.insert(version_id.clone()) {
                holders.push(KeyHolder {
                    version_id,
                    lineage_id,
                });
            }
        }
        Ok(holders)
    }

    /// The head that has `key`, if there is just one. A head is a version that no other follows.
    pub fn head_by_key(&self, key: &str) -> Result<Option<LocalId>, HolonError> {
        let mut heads = Vec::new();
        for holder in self.key_holders(key)? {
            if !self
                .history(&holder.lineage_id)?
                .has_superseded(&holder.version_id)
            {
                heads.push(holder);
            }
        }
        let lineages: IdSet<_> = heads.iter().map(|head| &head.lineage_id).collect();
        match (lineages.len(), heads.len()) {
            (_, 0 | 1) => Ok(heads.pop().map(|head| head.version_id)),
            (1, count) => Err(HolonError::MultipleLineageHeads(format!(
                "{count} versions have the key {key:?}"
            ))),
            (count, _) => Err(HolonError::DuplicateError(format!(
                "{count} saved holons have the key {key:?}"
            ))),
        }
    }

    pub(super) fn index_key(&self, holon: &SavedHolon) -> Result<(), HolonError> {
        let Some(key) = key_of(&holon.property_map) else {
            return Ok(());
        };
        let link = LinkWrite {
            kind: LinkKind::HolonKey,
            base: &self.storage.anchor(&key_anchor(key.as_str()))?.0,
            target: &holon.saved_id.0,
            tag: holon.original_id.as_ref().map_or(&[], |root| &root.0),
        };
        self.storage.create_link(link).map(drop)
    }
}
