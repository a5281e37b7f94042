//! Which lineages survive, and which of their versions are heads.
//!
//! A delete marks only the root. A reader joins the marks with the index of versions, so a version
//! that another agent wrote before hearing of the delete is hidden too.

use holons_model::{HolonError, LinkKind, LocalId};

use super::HolonStore;
use super::id_map::IdSet;
use super::seen::Deleted;

impl HolonStore<'_> {
    /// The root of every surviving lineage, the space holon's included, oldest first.
    pub fn all_roots(&self) -> Result<Vec<LocalId>, HolonError> {
        let mut listed = IdSet::default();
        let mut roots = Vec::new();
        for link in self.read_index(LinkKind::AllHolonNodes, &[])? {
            if !self.is_lineage_deleted(&link.target)? && listed.insert(link.target.clone()) {
                roots.push(link.target);
            }
        }
        Ok(roots)
    }

    /// Whether `id` is a version of a deleted lineage. An id that never existed is not.
    pub fn is_deleted(&self, id: &LocalId) -> Result<bool, HolonError> {
        if self.is_lineage_deleted(id)? {
            return Ok(true);
        }
        let Deleted {
            roots,
            later_versions,
        } = &mut *self.deleted.borrow_mut();
        let Some(roots) = roots.as_ref().filter(|roots| !roots.is_empty()) else {
            return Ok(false);
        };
        let versions = match later_versions {
            Some(versions) => versions,
            unread => unread.insert(self.versions_of(roots)?),
        };
        Ok(versions.contains(id))
    }

    /// Ends the lineage that `id` is a version of.
    pub fn delete_lineage(&self, id: &LocalId) -> Result<(), HolonError> {
        let holon = self.get(id)?.ok_or_else(|| {
            HolonError::HolonNotFound(format!("{id} was never saved, or is already deleted"))
        })?;
        let root = holon.lineage_id();
        if self.space_id()?.as_ref() == Some(root) {
            return Err(HolonError::DeletionNotAllowed(
                "the space holon cannot be deleted".into(),
            ));
        }
        self.add_to_index(LinkKind::DeletedLineage, root, &[])?;
        self.storage.delete_node(id)?;
        self.deleted.take();
        Ok(())
    }

    pub(super) fn is_lineage_deleted(&self, root: &LocalId) -> Result<bool, HolonError> {
        let mut deleted = self.deleted.borrow_mut();
        let roots = match &mut deleted.roots {
            Some(roots) => roots,
            unread => {
                let marks = self.read_index(LinkKind::DeletedLineage, &[])?;
                unread.insert(marks.into_iter().map(|mark| mark.target).collect())
            }
        };
        Ok(roots.contains(root))
    }

    pub(super) fn index_version(
        &self,
        version: &LocalId,
        root: &LocalId,
        predecessors: &[LocalId],
    ) -> Result<(), HolonError> {
        let mut indexed = IdSet::default();
        for predecessor in predecessors.iter().filter(|id| indexed.insert(*id)) {
            let tag = [root.0.as_slice(), &predecessor.0].concat();
            self.add_to_index(LinkKind::HolonVersion, version, &tag)?;
        }
        Ok(())
    }

    /// The versions of one lineage that a later version follows.
    pub(super) fn superseded(&self, root: &LocalId) -> Result<IdSet<LocalId>, HolonError> {
        let links = self.read_index(LinkKind::HolonVersion, &root.0)?;
        let predecessors = links
            .iter()
            .filter_map(|link| link.tag.strip_prefix(root.0.as_slice()));
        Ok(predecessors.map(|id| LocalId(id.to_vec())).collect())
    }

    fn versions_of(&self, roots: &IdSet<LocalId>) -> Result<IdSet<LocalId>, HolonError> {
        let mut versions = IdSet::default();
        for mut link in self.read_index(LinkKind::HolonVersion, &[])? {
            link.tag.truncate(link.target.0.len());
            if roots.contains(&LocalId(link.tag)) {
                versions.insert(link.target);
            }
        }
        Ok(versions)
    }
}
