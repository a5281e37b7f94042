//! Commit: validate every live entry, then write the nodes, then the links.

mod links;
mod plan;
mod write;

use holons_core::{Descriptors, Validator};
use holons_model::{
    CommitStatus, CorePropertyTypeName as Property, CoreRelationshipTypeName as Relationship,
    Finding, HolonError, HolonReferenceWire, LocalId, RelationshipsWire, ResponseBody, StagedHolon,
    StagedState, TxId, ValidationState,
};
pub(crate) use links::nul_refusal;

use crate::context::{Failure, GuestContext, Properties};
use crate::graph::{Graph, Holon};
use crate::storage::HolonStore;

/// What one attempt made of the Nursery, by position. The entries do not show it until `apply`.
#[derive(Default)]
pub(crate) struct Attempt {
    pub assessments: Vec<(usize, ValidationState, Vec<Finding>)>,
    pub saved: Vec<(usize, LocalId)>,
    pub node_errors: Vec<(usize, HolonError)>,
    pub link_errors: Vec<(usize, HolonError)>,
}

impl Attempt {
    pub fn violation_count(&self) -> usize {
        self.assessments.iter().map(|(.., found)| found.len()).sum()
    }

    pub fn status(&self) -> CommitStatus {
        if self.violation_count() > 0 {
            CommitStatus::Rejected
        } else if self.node_errors.is_empty() && self.link_errors.is_empty() {
            CommitStatus::Complete
        } else {
            CommitStatus::Incomplete
        }
    }

    pub fn apply(self, entries: &mut [StagedHolon]) {
        for (position, state, findings) in self.assessments {
            entries[position].validation_state = state;
            entries[position].findings = findings;
        }
        for (position, id) in self.saved {
            entries[position].staged_state = StagedState::Committed(id);
        }
        for (position, error) in self.node_errors.into_iter().chain(self.link_errors) {
            entries[position].errors.push(error);
        }
    }
}

/// Validates the graph's entries and, if there is no finding, writes them.
pub(crate) fn attempt(store: &HolonStore, graph: &Graph) -> Result<Attempt, Failure> {
    let descriptors = Descriptors::new(graph);
    let validator = Validator::new(&descriptors);
    let mut attempt = Attempt::default();
    for (position, entry) in graph.entries.iter().enumerate() {
        if entry.staged_state.is_live() {
            let (state, findings) = match graph.has_ended(position)? {
                true => (ValidationState::ValidationRequired, Vec::new()),
                false => validator.assess(Holon::Entry(position), entry)?,
            };
            attempt.assessments.push((position, state, findings));
        }
    }
    if attempt.violation_count() == 0 {
        let plans = plan::plan_links(store, graph, &descriptors)?;
        write::write(store, graph, plans, &mut attempt).map_err(Failure::Aborted)?;
    }
    tracing::info!(
        "commit {}: {} attempted, {} saved, {} findings, {} errors",
        attempt.status(),
        attempt.assessments.len(),
        attempt.saved.len(),
        attempt.violation_count(),
        attempt.node_errors.len() + attempt.link_errors.len(),
    );
    Ok(attempt)
}

pub(crate) fn commit(context: &mut GuestContext) -> Result<ResponseBody, Failure> {
    let entries = &mut context.session.staged_holons.holons;
    let graph = Graph::new(context.store, context.tx_id, &context.space, entries)?;
    let attempt = attempt(context.store, &graph)?;

    let mut properties = Properties::keyed("Commit Response");
    properties.set(Property::CommitRequestStatus, attempt.status().as_str());
    properties.count(Property::CommitsAttempted, attempt.assessments.len());
    properties.count(
        Property::ValidationViolationCount,
        attempt.violation_count(),
    );
    let relationships = outcomes(&attempt, entries, context.tx_id);
    attempt.apply(entries);
    let response = context.transients().add(properties, relationships);
    Ok(ResponseBody::HolonReference(response))
}

fn outcomes(attempt: &Attempt, entries: &[StagedHolon], tx_id: TxId) -> RelationshipsWire {
    let staged = |position: usize| HolonReferenceWire::Staged {
        tx_id,
        id: entries[position].id.clone(),
    };
    let saved = attempt
        .saved
        .iter()
        .map(|(_, id)| HolonReferenceWire::Smart(id.clone()));
    let mut abandoned: Vec<_> = (0..entries.len())
        .filter(|&position| entries[position].staged_state == StagedState::Abandoned)
        .chain(attempt.node_errors.iter().map(|(position, _)| *position))
        .collect();
    abandoned.sort_unstable();
    let rejected = attempt
        .assessments
        .iter()
        .filter(|(.., found)| !found.is_empty());
    let mut relationships = RelationshipsWire::new();
    for (name, members) in [
        (Relationship::SavedHolons, saved.collect()),
        (
            Relationship::AbandonedHolons,
            abandoned.into_iter().map(staged).collect(),
        ),
        (
            Relationship::RejectedHolons,
            rejected.map(|it| staged(it.0)).collect(),
        ),
    ] {
        relationships.insert(name.as_relationship_name(), members);
    }
    relationships
}
