//! The two passes that write. An error from here undoes the whole call.

use holons_core::HolonGraph;
use holons_model::{HolonError, LocalId, MapString, SmartLink, StagedHolon};

use super::Attempt;
use super::plan::{Change, LinkPlan};
use crate::graph::{Graph, Holon};
use crate::storage::HolonStore;

pub(super) fn write(
    store: &HolonStore,
    graph: &Graph,
    plans: Vec<LinkPlan>,
    attempt: &mut Attempt,
) -> Result<(), HolonError> {
    let mut ids = Vec::with_capacity(graph.entries.len());
    for (position, entry) in graph.entries.iter().enumerate() {
        ids.push(entry.saved_id().cloned());
        match write_node(store, entry) {
            Ok(None) => {}
            Ok(Some(id)) => {
                ids[position] = Some(id.clone());
                attempt.saved.push((position, id));
            }
            Err(refusal @ (HolonError::PvlViolation(_) | HolonError::HolonNotFound(_))) => {
                let holon = graph.identity(Holon::Entry(position));
                tracing::debug!("{holon} was not saved: {refusal}");
                attempt.node_errors.push((position, refusal));
            }
            Err(error) => return Err(error),
        }
    }
    if !attempt.node_errors.is_empty() {
        return Ok(());
    }
    let writer = LinkWriter { store, graph, ids };
    for LinkPlan { position, changes } in plans {
        let source = Holon::Entry(position);
        let refusal = match changes {
            Ok(changes) => writer.write(source, &changes)?,
            Err(refusal) => Some(refusal),
        };
        if let Some(refusal) = refusal {
            tracing::debug!(
                "the links of {} were not saved: {refusal}",
                graph.identity(source)
            );
            attempt.link_errors.push((position, refusal));
        }
    }
    Ok(())
}

/// The id that the entry is now committed as, unless this attempt leaves it alone.
fn write_node(store: &HolonStore, entry: &StagedHolon) -> Result<Option<LocalId>, HolonError> {
    use holons_model::StagedState::{ForCreate, ForUpdateGraphOnly, ForUpdateNewVersion};

    let properties = || entry.property_map.clone();
    Ok(Some(
        match (&entry.staged_state, &entry.versioned_source_id) {
            (ForCreate, _) => store.publish_root(properties())?.saved_id,
            (ForUpdateNewVersion | ForUpdateGraphOnly, Some(source))
                if store.is_deleted(source)? =>
            {
                let cause = format!("{source} was deleted, so it cannot be updated");
                return Err(HolonError::HolonNotFound(cause));
            }
            (ForUpdateNewVersion, Some(source)) => {
                store
                    .publish_version(properties(), std::slice::from_ref(source))?
                    .saved_id
            }
            (ForUpdateGraphOnly, Some(source)) => source.clone(),
            _ => return Ok(None),
        },
    ))
}

/// A NUL ends a name or key in a tag, so neither may hold one.
pub(crate) fn nul_refusal(text: &str) -> Option<HolonError> {
    text.contains('\0').then(|| {
        HolonError::PvlViolation(format!(
            "a link cannot carry {text:?}, which has a NUL character"
        ))
    })
}

struct LinkWriter<'a> {
    store: &'a HolonStore<'a>,
    graph: &'a Graph<'a>,
    /// The saved id of each entry after the first pass.
    ids: Vec<Option<LocalId>>,
}

impl LinkWriter<'_> {
    fn id(&self, holon: Holon) -> Result<LocalId, HolonError> {
        let id = match holon {
            Holon::Entry(position) => self.ids[position].clone(),
            Holon::Saved(_) => self.graph.saved_id(holon),
        };
        id.ok_or_else(|| {
            HolonError::InvalidState(format!("{} has no saved id", self.graph.identity(holon)))
        })
    }

    fn end(&self, holon: Holon) -> Result<(LocalId, Option<MapString>), HolonError> {
        Ok((self.id(holon)?, self.graph.key(holon)?))
    }

    /// Writes all the changes of one source, or none and returns why.
    fn write(&self, source: Holon, changes: &[Change]) -> Result<Option<HolonError>, HolonError> {
        if changes.is_empty() {
            return Ok(None);
        }
        let (source, source_key) = self.end(source)?;
        let mut links = Vec::new();
        let mut outdated = Vec::new();
        for change @ Change {
            edit,
            inverse_name,
            moved,
        } in changes
        {
            for member in edit.added.iter() {
                let (target, target_key) = self.end(*member)?;
                if moved.contains(member) {
                    // A move does not bring back a member that another update has removed.
                    if self
                        .store
                        .links_between(&source, &edit.name, &target)?
                        .is_empty()
                    {
                        continue;
                    }
                    outdated.push((change, target.clone()));
                }
                let name = edit.name.clone();
                links.push(SmartLink::new(
                    source.clone(),
                    name,
                    target.clone(),
                    target_key.as_ref(),
                ));
                if let Some(name) = inverse_name.clone() {
                    links.push(SmartLink::new(
                        target,
                        name,
                        source.clone(),
                        source_key.as_ref(),
                    ));
                }
            }
        }
        let mut texts = links
            .iter()
            .flat_map(|it| [it.relationship_name.as_str(), it.canonical_key.as_str()]);
        if let Some(refusal) = texts.find_map(nul_refusal) {
            return Ok(Some(refusal));
        }
        match self.put(&source, &links, &outdated) {
            Ok(()) => {}
            Err(refusal @ (HolonError::PvlViolation(_) | HolonError::CommitFailure(_))) => {
                return Ok(Some(refusal));
            }
            Err(error) => return Err(error),
        }
        for change in changes {
            for &target in &change.edit.removed {
                self.unlink(&source, change, &self.id(target)?)?;
            }
        }
        Ok(None)
    }

    /// Writes `links` in place of the `outdated` ones, which stay if it cannot.
    fn put(
        &self,
        source: &LocalId,
        links: &[SmartLink],
        outdated: &[(&Change, LocalId)],
    ) -> Result<(), HolonError> {
        if !outdated.is_empty() {
            self.store.check_links(links)?;
        }
        for (change, target) in outdated {
            self.unlink(source, change, target)?;
        }
        self.store.put_links(links).map(drop)
    }

    fn unlink(
        &self,
        source: &LocalId,
        change: &Change,
        target: &LocalId,
    ) -> Result<(), HolonError> {
        self.store.remove_links(source, &change.edit.name, target)?;
        if let Some(name) = &change.inverse_name {
            self.store.remove_links(target, name, source)?;
        }
        Ok(())
    }
}
