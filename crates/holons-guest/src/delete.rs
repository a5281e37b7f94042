//! Delete: work out every lineage that ends, then end them all.

use holons_core::{Descriptors, lineages_to_delete};
use holons_model::{HolonError, LocalId, ResponseBody};

use crate::context::{Failure, GuestContext};
use crate::graph::Graph;

pub(crate) fn delete(context: &GuestContext, id: &LocalId) -> Result<ResponseBody, Failure> {
    let doomed = doomed(context, id)?;
    match context.store.delete_lineages(&doomed) {
        Ok(()) => {
            for id in doomed {
                tracing::info!("deleted the lineage of {id}");
            }
            Ok(ResponseBody::None)
        }
        Err(
            refusal @ (HolonError::HolonNotFound(_)
            | HolonError::DeletionNotAllowed(_)
            | HolonError::LimitExceeded(_)),
        ) => Err(Failure::Refused(refusal)),
        Err(error) => Err(Failure::Aborted(error)),
    }
}

/// A delete takes effect at once, so it sees the space as saved, whatever the Nursery holds.
fn doomed(context: &GuestContext, id: &LocalId) -> Result<Vec<LocalId>, HolonError> {
    let graph = Graph::new(context.store, context.tx_id, &context.space, &mut [])?;
    context.store.root_to_delete(id)?;
    let descriptors = Descriptors::new(&graph);
    let doomed = lineages_to_delete(&descriptors, graph.saved(id), |it| graph.link_names(it))?;
    Ok(doomed
        .into_iter()
        .filter_map(|it| graph.saved_id(it))
        .collect())
}
