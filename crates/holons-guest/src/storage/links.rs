//! Writing, reading and removing SmartLinks.

use holons_model::{
    DeleteOutcome, HolonError, KeyMatch, LinkKind, LinkWrite, LocalId, PutOutcome,
    RelationshipName, SmartLink, StoredAction, StoredSmartLink,
};

use super::HolonStore;
use super::call_cache::endpoints;
use super::id_map::IdMap;
use super::store::check_id;

impl HolonStore<'_> {
    /// Writes `link`, unless one with its identity is saved.
    pub fn put_link(&self, link: &SmartLink) -> Result<PutOutcome, HolonError> {
        let tag = link.to_tag()?;
        match self.saved_twin(link)? {
            Some(outcome) => Ok(outcome),
            None => self.write_link(link, &tag).map(PutOutcome::Inserted),
        }
    }

    /// Writes those of `links` that are not saved yet, and counts them. If one breaks a rule or
    /// conflicts with another, it writes none.
    pub fn put_links(&self, links: &[SmartLink]) -> Result<usize, HolonError> {
        let missing = self.missing_links(links)?;
        for (link, tag) in &missing {
            self.write_link(link, tag)?;
        }
        Ok(missing.len())
    }

    /// Fails as [`put_links`](Self::put_links) would, and writes nothing.
    pub fn check_links(&self, links: &[SmartLink]) -> Result<(), HolonError> {
        self.missing_links(links).map(drop)
    }

    /// The members of one relationship, oldest first.
    pub fn links(
        &self,
        source: &LocalId,
        name: &RelationshipName,
    ) -> Result<Vec<StoredSmartLink>, HolonError> {
        self.visible_links(source, &SmartLink::tag_prefix(name, None)?)
    }

    /// The members of one relationship whose keys match, oldest first.
    pub fn links_by_key(
        &self,
        source: &LocalId,
        name: &RelationshipName,
        key_match: &KeyMatch,
    ) -> Result<Vec<StoredSmartLink>, HolonError> {
        self.visible_links(source, &SmartLink::tag_prefix(name, Some(key_match))?)
    }

    /// The members of every relationship, oldest first.
    pub fn all_links(&self, source: &LocalId) -> Result<Vec<StoredSmartLink>, HolonError> {
        self.visible_links(source, &[])
    }

    /// Deletes every link of that name from `source` to `target`, and counts them.
    pub fn remove_links(
        &self,
        source: &LocalId,
        name: &RelationshipName,
        target: &LocalId,
    ) -> Result<usize, HolonError> {
        let doomed = self.links_between(source, name, target)?;
        doomed.iter().try_for_each(|stored| self.erase(stored))?;
        Ok(doomed.len())
    }

    /// Every link of that name from `source` to `target`.
    pub(crate) fn links_between(
        &self,
        source: &LocalId,
        name: &RelationshipName,
        target: &LocalId,
    ) -> Result<Vec<StoredSmartLink>, HolonError> {
        self.learn_relationship(source, name)?;
        let member = SmartLink::new(source.clone(), name.clone(), target.clone(), None);
        let between = self
            .known_links
            .borrow()
            .by_endpoints
            .get(&endpoints(&member))
            .cloned();
        let mut links = between.unwrap_or_default();
        links.retain(|StoredSmartLink { link, .. }| {
            (&link.source_id, &link.relationship_name, &link.target_id) == (source, name, target)
        });
        Ok(links)
    }

    /// Deletes one link, and the copies of it that other agents wrote at the same time.
    pub fn delete_link(&self, link_id: &LocalId) -> Result<DeleteOutcome, HolonError> {
        check_id(link_id)?;
        let source = match self
            .storage
            .get_actions(std::slice::from_ref(link_id))?
            .pop()
            .flatten()
        {
            None => return Ok(DeleteOutcome::AlreadyAbsent),
            Some(StoredAction::Link {
                kind: LinkKind::SmartLink,
                base,
            }) => base,
            Some(_) => {
                return Err(HolonError::InvalidParameter(format!(
                    "Unsupported action kind: {link_id} did not write a SmartLink"
                )));
            }
        };
        let live = self.read_links(&source, &[])?;
        let Some(doomed) = live.iter().find(|stored| stored.link_id == *link_id) else {
            return Ok(DeleteOutcome::AlreadyAbsent);
        };
        let mut copies = live
            .iter()
            .filter(|stored| stored.link.has_identity_of(&doomed.link));
        copies.try_for_each(|stored| self.erase(stored))?;
        Ok(DeleteOutcome::Deleted)
    }

    fn missing_links<'l>(
        &self,
        links: &'l [SmartLink],
    ) -> Result<Vec<(&'l SmartLink, Vec<u8>)>, HolonError> {
        let mut planned = IdMap::<u64, Vec<&SmartLink>>::default();
        planned.reserve(links.len());
        let mut missing = Vec::with_capacity(links.len());
        for link in links {
            let tag = link.to_tag()?;
            let between = planned.entry(endpoints(link)).or_default();
            let agrees = match between.iter().find(|earlier| earlier.has_identity_of(link)) {
                Some(earlier) => Some(earlier.agrees_with(link)),
                None => self
                    .saved_twin(link)?
                    .map(|twin| !matches!(twin, PutOutcome::Conflict(_))),
            };
            match agrees {
                Some(true) => {}
                Some(false) => return Err(conflict(link)),
                None => {
                    between.push(link);
                    missing.push((link, tag));
                }
            }
        }
        Ok(missing)
    }

    fn saved_twin(&self, link: &SmartLink) -> Result<Option<PutOutcome>, HolonError> {
        let fresh = self.fresh.borrow();
        if !fresh.contains(&link.source_id) && !fresh.contains(&link.target_id) {
            self.learn_relationship(&link.source_id, &link.relationship_name)?;
        }
        Ok(self.known_links.borrow().find(link).map(|twin| {
            let id = twin.link_id.clone();
            if twin.link.agrees_with(link) {
                PutOutcome::AlreadyPresent(id)
            } else {
                PutOutcome::Conflict(id)
            }
        }))
    }

    fn learn_relationship(
        &self,
        source: &LocalId,
        name: &RelationshipName,
    ) -> Result<(), HolonError> {
        let mut known = self.known_links.borrow_mut();
        let relationship = (source.clone(), name.clone());
        if known.relationships_read.contains(&relationship) {
            return Ok(());
        }
        for stored in self.read_links(source, &SmartLink::tag_prefix(name, None)?)? {
            known.forget(&stored);
            known.add(stored);
        }
        known.relationships_read.insert(relationship);
        Ok(())
    }

    fn write_link(&self, link: &SmartLink, tag: &[u8]) -> Result<LocalId, HolonError> {
        let link_id = self.storage.create_link(LinkWrite {
            kind: LinkKind::SmartLink,
            base: &link.source_id.0,
            target: &link.target_id.0,
            tag,
        })?;
        let stored = StoredSmartLink {
            link_id: link_id.clone(),
            link: link.clone(),
        };
        self.known_links.borrow_mut().add(stored);
        Ok(link_id)
    }

    pub(crate) fn erase(&self, stored: &StoredSmartLink) -> Result<(), HolonError> {
        self.storage.delete_link(&stored.link_id)?;
        self.known_links.borrow_mut().forget(stored);
        Ok(())
    }

    /// Links to surviving lineages. Where two agents wrote one link, the older copy stands.
    fn visible_links(
        &self,
        source: &LocalId,
        prefix: &[u8],
    ) -> Result<Vec<StoredSmartLink>, HolonError> {
        let mut visible: Vec<StoredSmartLink> = Vec::new();
        let mut positions = IdMap::<u64, Vec<usize>>::default();
        for stored in self.read_links(source, prefix)? {
            let between = positions.entry(endpoints(&stored.link)).or_default();
            let is_copy = between
                .iter()
                .any(|&at| visible[at].link.has_identity_of(&stored.link));
            if !is_copy && !self.is_deleted(&stored.link.target_id)? {
                between.push(visible.len());
                visible.push(stored);
            }
        }
        Ok(visible)
    }

    fn read_links(
        &self,
        source: &LocalId,
        prefix: &[u8],
    ) -> Result<Vec<StoredSmartLink>, HolonError> {
        check_id(source)?;
        let mut links = Vec::new();
        for raw in self
            .storage
            .get_links(LinkKind::SmartLink, source, prefix)?
        {
            let link = SmartLink::from_tag(source.clone(), raw.target, &raw.tag)?;
            links.push(StoredSmartLink {
                link_id: raw.link_id,
                link,
            });
        }
        Ok(links)
    }
}

fn conflict(link: &SmartLink) -> HolonError {
    HolonError::CommitFailure(format!(
        "the {} link to {:?} conflicts with one that has another key or other properties",
        link.relationship_name,
        link.canonical_key.as_str()
    ))
}
