//! The second pass of a commit: the links of one entry, and the links back to it.

use std::collections::HashMap;

use holons_core::{HolonGraph, SpaceGraph};
use holons_model::{HolonError, LocalId, RelationshipName, SmartLink};

use super::plan::Change;
use crate::graph::{Graph, Holon};
use crate::storage::{HolonStore, as_repeat, on_behalf_of};

/// A NUL ends a name or key in a tag, so neither may hold one.
pub(crate) fn nul_refusal(text: &str) -> Option<HolonError> {
    text.contains('\0').then(|| {
        HolonError::PvlViolation(format!(
            "a link cannot carry {text:?}, which has a NUL character"
        ))
    })
}

pub(super) struct LinkWriter<'a> {
    pub store: &'a HolonStore<'a>,
    pub graph: &'a Graph<'a>,
    /// The saved id of each entry after the first pass.
    pub ids: Vec<Option<LocalId>>,
}

impl LinkWriter<'_> {
    /// Writes all the changes of the entry at `position`, or none and returns why.
    pub fn write(
        &self,
        position: usize,
        changes: &[Change],
    ) -> Result<Option<HolonError>, HolonError> {
        let source = Holon::Entry(position);
        // The links that are `outdated` make room for new ones.
        let (mut links, mut outdated) = (Vec::new(), Vec::new());
        for change @ Change { edit, rules, .. } in changes {
            if edit.replaces {
                outdated.extend(edit.removed.iter().map(|it| (change, *it)));
            }
            let mut counts: HashMap<Holon, u128> = HashMap::new();
            for &member in edit.added.iter() {
                let link = self.link(source, &edit.name, member)?;
                if change.moved.contains(&member) {
                    // A move does not bring back a member that another update has removed.
                    let (from, to) = (&link.source_id, &link.target_id);
                    if self.store.links_between(from, &edit.name, to)?.is_empty() {
                        continue;
                    }
                    outdated.push((change, member));
                }
                let earlier = match rules.allows_duplicates {
                    true => *counts.entry(member).and_modify(|it| *it += 1).or_default(),
                    false => 0,
                };
                links.push(as_repeat(link, earlier));
                if earlier == 0 {
                    let named = self.graph.named_version(position, &edit.name, member);
                    links.extend(self.link_back(named, change, source)?);
                }
            }
        }
        let mut texts = links
            .iter()
            .flat_map(|it| [it.relationship_name.as_str(), it.canonical_key.as_str()]);
        if let Some(refusal) = texts.find_map(nul_refusal) {
            return Ok(Some(refusal));
        }
        match self.put(source, &links, &outdated) {
            Ok(()) => {}
            Err(refusal @ (HolonError::PvlViolation(_) | HolonError::CommitFailure(_))) => {
                return Ok(Some(refusal));
            }
            Err(error) => return Err(error),
        }
        for change in changes.iter().filter(|it| !it.edit.replaces) {
            for &member in &change.edit.removed {
                self.unlink(source, change, member)?;
            }
        }
        Ok(None)
    }

    fn id(&self, holon: Holon) -> Result<LocalId, HolonError> {
        let id = match holon {
            Holon::Entry(position) => self.ids[position].clone(),
            Holon::Saved(_) => self.graph.saved_id(holon),
        };
        id.ok_or_else(|| {
            HolonError::InvalidState(format!("{} has no saved id", self.graph.identity(holon)))
        })
    }

    fn link(
        &self,
        from: Holon,
        name: &RelationshipName,
        to: Holon,
    ) -> Result<SmartLink, HolonError> {
        let key = self.graph.key(to)?;
        Ok(SmartLink::new(
            self.id(from)?,
            name.clone(),
            self.id(to)?,
            key.as_ref(),
        ))
    }

    fn link_back(
        &self,
        member: Holon,
        change: &Change,
        source: Holon,
    ) -> Result<Option<SmartLink>, HolonError> {
        let Some(name) = &change.inverse_name else {
            return Ok(None);
        };
        if !change.rules.inverse_binds_lineage {
            return self.link(member, name, source).map(Some);
        }
        let link = self.link(member, name, self.graph.lineage(source)?)?;
        Ok(Some(on_behalf_of(link, &self.id(source)?)))
    }

    /// Writes `links` in place of the `outdated` ones, which stay if it cannot.
    fn put(
        &self,
        source: Holon,
        links: &[SmartLink],
        outdated: &[(&Change, Holon)],
    ) -> Result<(), HolonError> {
        if !outdated.is_empty() {
            self.store.check_links(links)?;
        }
        for (change, member) in outdated {
            self.unlink(source, change, *member)?;
        }
        self.store.put_links(links).map(drop)
    }

    fn unlink(&self, source: Holon, change: &Change, member: Holon) -> Result<(), HolonError> {
        let (from, to) = (self.id(source)?, self.id(member)?);
        self.store.remove_links(&from, &change.edit.name, &to)?;
        let versions = match change.rules.binds_lineage {
            true => self.graph.versions(member)?,
            false => vec![member],
        };
        for version in versions {
            let Some(back) = self.link_back(version, change, source)? else {
                continue;
            };
            let (from, name, to) = (&back.source_id, &back.relationship_name, &back.target_id);
            for stored in self.store.links_between(from, name, to)? {
                if !change.rules.inverse_binds_lineage || stored.link.has_identity_of(&back) {
                    self.store.erase(&stored)?;
                }
            }
        }
        Ok(())
    }
}
