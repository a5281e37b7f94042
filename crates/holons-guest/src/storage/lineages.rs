//! Which lineages survive, and which of their versions are heads.
//!
//! A delete marks only the root. A reader joins the marks with the index of versions, so a version
//! that another agent wrote before hearing of the delete is hidden too.

use std::rc::Rc;

use holons_model::{HolonError, LinkKind, LocalId};

use super::HolonStore;
use super::call_cache::{Deleted, History};
use super::id_map::IdSet;

/// Its mark, and the delete of a node.
const ACTIONS_PER_DELETE: usize = 2;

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
        self.delete_lineages(std::slice::from_ref(id))
    }

    /// Ends the distinct lineages that `ids` are versions of. If one cannot end, none does.
    pub(crate) fn delete_lineages(&self, ids: &[LocalId]) -> Result<(), HolonError> {
        let roots = ids.iter().map(|id| self.root_to_delete(id));
        let roots = roots.collect::<Result<Vec<_>, _>>()?;
        if self.space_id()?.is_some_and(|space| roots.contains(&space)) {
            return Err(HolonError::DeletionNotAllowed(
                "the space holon cannot be deleted".into(),
            ));
        }
        let most = self.storage.max_actions_per_call() / ACTIONS_PER_DELETE;
        if ids.len() > most {
            return Err(HolonError::LimitExceeded(format!(
                "the delete would end {} lineages, and one zome call ends at most {most}",
                ids.len()
            )));
        }
        for (id, root) in ids.iter().zip(&roots) {
            self.add_to_index(LinkKind::DeletedLineage, root, &[])?;
            self.storage.delete_node(id)?;
        }
        self.deleted.take();
        Ok(())
    }

    /// The root of the lineage of `id`, which must be there to be deleted.
    pub(crate) fn root_to_delete(&self, id: &LocalId) -> Result<LocalId, HolonError> {
        let holon = self.get(id)?.ok_or_else(|| {
            HolonError::HolonNotFound(format!("{id} was never saved, or is already deleted"))
        })?;
        Ok(holon.lineage_id().clone())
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
        self.histories.borrow_mut().remove(root);
        let mut indexed = IdSet::default();
        for predecessor in predecessors.iter().filter(|id| indexed.insert(*id)) {
            let tag = [root.0.as_slice(), &predecessor.0].concat();
            self.add_to_index(LinkKind::HolonVersion, version, &tag)?;
        }
        Ok(())
    }

    /// The versions of one lineage, read once in a call.
    pub(crate) fn history(&self, root: &LocalId) -> Result<Rc<History>, HolonError> {
        if let Some(known) = self.histories.borrow().get(root) {
            return Ok(known.clone());
        }
        let (mut history, mut listed) = (History::default(), IdSet::default());
        for link in self.read_index(LinkKind::HolonVersion, &root.0)? {
            let predecessor = link.tag.strip_prefix(root.0.as_slice());
            history
                .superseded
                .extend(predecessor.map(|id| LocalId(id.to_vec())));
            if listed.insert(link.target.clone()) {
                history.later_versions.push(link.target);
            }
        }
        let history = Rc::new(history);
        self.histories
            .borrow_mut()
            .insert(root.clone(), history.clone());
        Ok(history)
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
