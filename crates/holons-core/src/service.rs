//! The two seams between a transaction and the space that it works on.

use std::sync::Arc;

use holons_model::{
    DanceRequest, DanceResponse, EffectiveDescriptor, HolonError, LoadSet, LocalId, MapString,
    QueryNode, RelationshipName, SavedHolon,
};

use crate::{TransactionContext, TransientReference};

/// Everything that needs the space. The caller checks lifecycles and keeps the caches.
pub trait HolonService: Send + Sync {
    /// Commits the context's Nursery, and gives the response holon.
    fn commit(&self, context: &Arc<TransactionContext>) -> Result<TransientReference, HolonError>;

    /// Loads records, and gives the response holon.
    fn load_holons(
        &self,
        context: &Arc<TransactionContext>,
        load_set: LoadSet,
    ) -> Result<TransientReference, HolonError>;

    /// Ends the lineage of a saved holon.
    fn delete_holon(
        &self,
        context: &Arc<TransactionContext>,
        id: &LocalId,
    ) -> Result<(), HolonError>;

    /// The space holon and the root of each surviving lineage.
    fn get_all_holons(&self, context: &Arc<TransactionContext>)
    -> Result<Vec<LocalId>, HolonError>;

    /// One slot for each id, empty if the holon is missing or deleted.
    fn fetch_holons(
        &self,
        context: &Arc<TransactionContext>,
        ids: &[LocalId],
    ) -> Result<Vec<Option<SavedHolon>>, HolonError>;

    /// The one live head that has the key.
    fn fetch_holon_by_key(
        &self,
        context: &Arc<TransactionContext>,
        key: &MapString,
    ) -> Result<SavedHolon, HolonError>;

    /// One node for each source, with its links of one name or of every name.
    fn fetch_related_holons(
        &self,
        context: &Arc<TransactionContext>,
        sources: &[LocalId],
        name: Option<&RelationshipName>,
    ) -> Result<Vec<QueryNode>, HolonError>;

    /// A saved type with all that it inherits.
    fn fetch_effective_descriptor(
        &self,
        context: &Arc<TransactionContext>,
        descriptor: &LocalId,
    ) -> Result<EffectiveDescriptor, HolonError>;

    /// The names of the inverse links that instances of a saved type can receive.
    fn fetch_inverse_names(
        &self,
        context: &Arc<TransactionContext>,
        descriptor: &LocalId,
    ) -> Result<Vec<RelationshipName>, HolonError>;
}

/// Carries a dance to the guest, and the session state both ways.
pub trait DanceInitiator: Send + Sync {
    /// Performs one dance. A failure to deliver it is a failed response like any other.
    fn initiate_dance(
        &self,
        context: &Arc<TransactionContext>,
        request: DanceRequest,
    ) -> DanceResponse;
}
