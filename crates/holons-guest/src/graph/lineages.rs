//! The versions of a lineage, saved and staged.

use std::collections::{HashMap, HashSet};

use holons_core::SpaceGraph;
use holons_model::{HolonError, StagedState};

use super::{Graph, Holon};

/// The new versions that the Nursery has yet to save.
#[derive(Default)]
pub(super) struct StagedVersions {
    by_root: HashMap<Holon, Vec<Holon>>,
    /// The versions that they were made from.
    sources: HashSet<Holon>,
}

impl Graph<'_> {
    pub(super) fn versions_from(&self, root: Holon) -> Result<Vec<Holon>, HolonError> {
        let mut versions = vec![root];
        if let Some(id) = self.saved_id(root) {
            let history = self.store.history(&id)?;
            versions.extend(history.later_versions.iter().map(|id| self.saved(id)));
            versions.extend(
                self.staged_versions()?
                    .by_root
                    .get(&root)
                    .into_iter()
                    .flatten(),
            );
        }
        Ok(versions)
    }

    pub(super) fn has_successor(&self, holon: Holon) -> Result<bool, HolonError> {
        let (Some(id), Some(root)) = (self.saved_id(holon), self.saved_id(self.lineage(holon)?))
        else {
            return Ok(false);
        };
        Ok(self.staged_versions()?.sources.contains(&holon)
            || self.store.history(&root)?.has_superseded(&id))
    }

    fn staged_versions(&self) -> Result<&StagedVersions, HolonError> {
        if let Some(known) = self.staged_versions.get() {
            return Ok(known);
        }
        let mut staged = StagedVersions::default();
        for (position, entry) in self.entries.iter().enumerate() {
            if let (StagedState::ForUpdateNewVersion, Some(source)) =
                (&entry.staged_state, &entry.versioned_source_id)
                && let Some(source) = self.surviving(source)?
            {
                let versions = staged.by_root.entry(self.lineage(source)?).or_default();
                versions.push(Holon::Entry(position));
                staged.sources.insert(source);
            }
        }
        Ok(self.staged_versions.get_or_init(|| staged))
    }
}
