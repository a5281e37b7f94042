//! What a transaction knows about types.

use std::sync::Arc;

use holons_model::{EffectiveDescriptor, HolonError, LocalId, RelationshipName, StagedState};

use super::TransactionContext;
use super::graph::TransactionGraph;
use crate::reference::Place;
use crate::space::SavedLinks;
use crate::{Descriptors, HolonReference};

impl TransactionContext {
    /// The type `descriptor` with all that it inherits.
    ///
    /// A saved type takes one dance, and is then cached until schema content is written. A
    /// transient or staged one is read as it is now.
    pub fn effective_descriptor(
        self: &Arc<Self>,
        descriptor: &HolonReference,
    ) -> Result<Arc<EffectiveDescriptor>, HolonError> {
        self.descriptor_at(self.place_of(descriptor, &"the type")?)
    }

    pub(super) fn descriptor_at(
        self: &Arc<Self>,
        descriptor: Place<'_>,
    ) -> Result<Arc<EffectiveDescriptor>, HolonError> {
        if let Some(id) = self.unchanged_saved_id(descriptor)? {
            return self.saved_descriptor(&id);
        }
        let graph = TransactionGraph::new(self);
        let effective = Descriptors::new(&graph).effective(graph.handle(self.wire(descriptor)))?;
        Ok(Arc::new(effective))
    }

    /// Whether `name` is an inverse link that instances of the type can receive.
    pub(super) fn receives_inverse(
        self: &Arc<Self>,
        descriptor: Place<'_>,
        name: &RelationshipName,
    ) -> Result<bool, HolonError> {
        if let Some(id) = self.unchanged_saved_id(descriptor)? {
            return Ok(self.saved_inverse_names(&id)?.contains(name));
        }
        let graph = TransactionGraph::new(self);
        let names = Descriptors::new(&graph).inverse_names(graph.handle(self.wire(descriptor)))?;
        Ok(names.contains(name))
    }

    /// The links that a saved holon wrote itself, `Predecessor` aside.
    ///
    /// A link does not record its direction, so the holon's type decides. An undescribed holon
    /// has written none.
    pub(super) fn forward_links(self: &Arc<Self>, id: &LocalId) -> Result<SavedLinks, HolonError> {
        let links = self.saved_links(id)?;
        let mut forward = SavedLinks::new();
        let Some(descriptor) = links.get("DescribedBy").and_then(|types| types.first()) else {
            return Ok(forward);
        };
        for (name, members) in links.iter() {
            let is_forward = match name.as_str() {
                "DescribedBy" => true,
                "Predecessor" | "Successor" | "Instances" => false,
                _ => {
                    let effective = self.saved_descriptor(descriptor)?;
                    effective.relationship(name.as_str()).is_some()
                        || effective.allows_additional_relationships
                            && !self.saved_inverse_names(descriptor)?.contains(name)
                }
            };
            if is_forward {
                forward.insert(name.clone(), members.clone());
            }
        }
        Ok(forward)
    }

    fn unchanged_saved_id(&self, place: Place<'_>) -> Result<Option<LocalId>, HolonError> {
        match place {
            Place::Saved(id) => Ok(Some(id.clone())),
            Place::Pooled(phase, id) => self.read(phase, id, |holon| {
                let is_untouched = holon.state == StagedState::ForUpdate;
                holon.source.clone().filter(|_| is_untouched)
            }),
        }
    }
}
