//! The loader: stages flat records, resolves their keys, fills in defaults and commits.

mod edges;
mod report;
mod stage;

use holons_core::{Descriptors, is_schema_fault};
use holons_model::{CommitStatus, HolonError, LoadSet, LoadStatus, ResponseBody, SessionStateWire};
use report::Report;

use crate::commit::{self, Attempt};
use crate::context::{Failure, FreshIds, GuestContext};
use crate::graph::{Graph, Holon};
use crate::ingress::{MAX_HOLONS_PER_DANCE, MAX_REFERENCES_PER_DANCE, within_limit};
use crate::storage::HolonStore;

/// Refuses a load that one call cannot take, before even the space holon is written.
pub(crate) fn check_size(
    store: &HolonStore,
    set: &LoadSet,
    session: &SessionStateWire,
) -> Result<(), HolonError> {
    let records = || set.bundles.iter().flat_map(|bundle| &bundle.records);
    let holons = records().count();
    let relationships = records().flat_map(|record| &record.relationships);
    let edges = relationships.map(|it| it.targets.len()).sum();
    let staged = holons + session.staged_holons.holons.len();
    within_limit("holons to stage", staged, MAX_HOLONS_PER_DANCE)?;
    within_limit("edges to load", edges, MAX_REFERENCES_PER_DANCE)?;
    store.check_capacity(holons, 2 * edges)
}

pub(crate) fn load(context: &mut GuestContext, set: LoadSet) -> Result<ResponseBody, Failure> {
    let first = context.session.staged_holons.holons.len();
    let mut report = Report::new(&set, first);
    let nursery = &context.session.staged_holons.holons;
    let mut ids = FreshIds::new("staged", nursery.iter().map(|entry| &entry.id));
    let attempt = stage_and_commit(context, set, &mut ids, &mut report);

    let nursery = &mut context.session.staged_holons;
    if let Ok(Some(attempt)) = &attempt {
        report.record(attempt, &nursery.holons);
    }
    match attempt {
        Ok(Some(attempt)) if !attempt.saved.is_empty() => attempt.apply(&mut nursery.holons),
        unwritten => {
            nursery.holons.truncate(first);
            unwritten?;
        }
    }
    Ok(ResponseBody::HolonReference(
        report.into_response(context.transients()),
    ))
}

/// Returns no attempt if the load is empty or has errors.
fn stage_and_commit(
    context: &mut GuestContext,
    set: LoadSet,
    ids: &mut FreshIds,
    report: &mut Report,
) -> Result<Option<Attempt>, Failure> {
    let store = context.store;
    let mut staged = stage::stage_records(store, set, ids, report)?;
    if staged.entries.is_empty() || staged.has_key_errors {
        return Ok(None);
    }
    edges::resolve_edges(store, context.tx_id, &mut staged, report)?;
    if report.has_errors() {
        return Ok(None);
    }
    let entries = &mut context.session.staged_holons.holons;
    let first = entries.len();
    entries.append(&mut staged.entries);
    let mut graph = Graph::new(store, context.tx_id, &context.space, entries)?;
    graph.trust_unused(std::mem::take(&mut staged.unused_keys));
    drop(staged);
    report.links += graph.repeats_from(first);
    fill_defaults(&mut graph, first)?;
    stage::preflight(&graph.entries[first..], report);
    if report.has_errors() {
        return Ok(None);
    }
    commit::attempt(store, &graph).map(Some)
}

/// All defaults are worked out before any is written, so the order of records does not matter.
fn fill_defaults(graph: &mut Graph, first: usize) -> Result<(), HolonError> {
    let descriptors = Descriptors::new(&*graph);
    let mut all = Vec::new();
    for (position, entry) in graph.entries.iter().enumerate().skip(first) {
        let Some(descriptor) = descriptors.described_by(Holon::Entry(position))? else {
            continue;
        };
        match descriptors.missing_defaults(descriptor, &entry.property_map) {
            Ok(defaults) => all.push((position, defaults)),
            // Validation reports a malformed descriptor, along with everything else.
            Err(fault) if is_schema_fault(&fault) => {}
            Err(error) => return Err(error),
        }
    }
    for (position, defaults) in all {
        graph.entries[position].property_map.extend(defaults);
    }
    Ok(())
}

fn load_status(status: CommitStatus) -> LoadStatus {
    match status {
        CommitStatus::Complete => LoadStatus::Complete,
        CommitStatus::Incomplete => LoadStatus::Incomplete,
        CommitStatus::Rejected => LoadStatus::Rejected,
    }
}
