//! Works out every link of a commit before anything is written.

use std::collections::{BTreeMap, HashSet};

use holons_core::{Descriptors, HolonGraph, LinkRules, is_schema_fault};
use holons_model::{CoreRelationshipTypeName, HolonError, RelationshipName, StagedState};

use crate::graph::{Edit, Graph, Holon, is_graph_only};
use crate::storage::HolonStore;

/// The links that one entry writes, or why it can write none.
pub(super) struct LinkPlan {
    pub position: usize,
    pub changes: Result<Vec<Change>, HolonError>,
}

pub(super) struct Change {
    pub edit: Edit,
    pub inverse_name: Option<RelationshipName>,
    pub rules: LinkRules,
    /// Those of the added members that only change their place.
    pub moved: HashSet<Holon>,
}

/// Fails if the space cannot be read, or if one call cannot write so much.
pub(super) fn plan_links(
    store: &HolonStore,
    graph: &Graph,
    descriptors: &Descriptors<Graph>,
) -> Result<Vec<LinkPlan>, HolonError> {
    let mut plans = Vec::with_capacity(graph.entries.len());
    let (mut nodes, mut links) = (0, 0);
    for (position, entry) in graph.entries.iter().enumerate() {
        if entry.staged_state == StagedState::ForUpdate || graph.stand_in(position).is_none() {
            continue;
        }
        let changes = match changes(graph, descriptors, position) {
            Err(error) if !is_link_refusal(&error) => return Err(error),
            changes => changes,
        };
        nodes += usize::from(entry.staged_state.writes_node());
        for change in changes.iter().flatten() {
            let directions = 1 + usize::from(change.inverse_name.is_some());
            links += directions
                * (change.edit.added.len() + change.edit.removed.len() + change.moved.len());
        }
        plans.push(LinkPlan { position, changes });
    }
    store.check_capacity(nodes, links)?;
    Ok(plans)
}

fn is_link_refusal(error: &HolonError) -> bool {
    is_schema_fault(error)
        || matches!(
            error,
            HolonError::MissingDescribedBy(_)
                | HolonError::DescriptorDeclarationNotFound(_)
                | HolonError::MissingRequiredRelationship(_)
        )
}

fn changes(
    graph: &Graph,
    descriptors: &Descriptors<Graph>,
    position: usize,
) -> Result<Vec<Change>, HolonError> {
    let entry = &graph.entries[position];
    let holon = Holon::Entry(position);
    let Some(descriptor) = descriptors.described_by(holon)? else {
        if entry.relationships.is_empty() && entry.versioned_source_id.is_none() {
            return Ok(Vec::new());
        }
        let holon = graph.identity(holon);
        return Err(HolonError::MissingDescribedBy(format!(
            "{holon} cannot have links without one"
        )));
    };
    let mut changes = Vec::new();
    let mut add = |edit: Edit, moved| {
        let inverse_name = descriptors.inverse_name(descriptor, edit.name.as_str())?;
        changes.push(Change {
            rules: descriptors.link_rules(holon, edit.name.as_str())?,
            edit,
            inverse_name,
            moved,
        });
        Ok::<_, HolonError>(())
    };
    if is_graph_only(entry) {
        let edits = graph.edits(position).iter();
        let mut edits: BTreeMap<_, _> = edits
            .map(|it| (&it.name, (it.clone(), HashSet::new())))
            .collect();
        for (name, _) in graph.relationships(position) {
            if !edits.get(name).is_some_and(|(edit, _)| edit.replaces)
                && let Some(reordering) = graph.reordering(position, name.as_str())?
                && descriptors.is_ordered(descriptor, name.as_str())?
            {
                let removed = edits
                    .remove(name)
                    .map(|(it, _)| it.removed)
                    .unwrap_or_default();
                let edit = Edit {
                    removed,
                    ..Edit::adding(name, reordering.tail)
                };
                edits.insert(name, (edit, reordering.moved));
            }
        }
        edits
            .into_values()
            .try_for_each(|(edit, moved)| add(edit, moved))?;
        return Ok(changes);
    }
    for (name, members) in graph.relationships(position) {
        if !members.is_empty() {
            add(Edit::adding(name, members.clone()), HashSet::new())?;
        }
    }
    if let Some(source) = &entry.versioned_source_id {
        changes.push(Change {
            edit: Edit::adding(
                &CoreRelationshipTypeName::Predecessor.as_relationship_name(),
                graph.surviving(source)?.into_iter().collect(),
            ),
            rules: LinkRules::default(),
            inverse_name: Some(CoreRelationshipTypeName::Successor.as_relationship_name()),
            moved: HashSet::new(),
        });
    }
    Ok(changes)
}
