//! The two passes that write. An error from here undoes the whole call.

use holons_core::HolonGraph;
use holons_model::{HolonError, LocalId, StagedHolon};

use super::Attempt;
use super::links::LinkWriter;
use super::plan::LinkPlan;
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
            Ok(changes) => writer.write(position, &changes)?,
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
