//! Finding and counting holons.

use std::sync::Arc;

use holons_model::{CollectionState, HolonError, HolonReferenceWire, MapString, TemporaryId};

use super::TransactionContext;
use crate::pool::{Phase, Pool};
use crate::{HolonCollection, SmartReference, StagedReference, TransientReference};

/// Finds and counts holons, while the transaction is open.
///
/// A base key is a holon's current `Key`, matched exactly. Abandoned and committed entries of the
/// Nursery still match and count.
#[derive(Clone, Copy, Debug)]
pub struct Lookup<'a>(pub(super) &'a Arc<TransactionContext>);

impl Lookup<'_> {
    /// The space holon and the root of each surviving lineage. This always asks the space.
    pub fn get_all_holons(&self) -> Result<HolonCollection, HolonError> {
        self.0.check_open()?;
        let ids = self.0.space.service.get_all_holons(self.0)?;
        let members = ids.into_iter().map(HolonReferenceWire::Smart).collect();
        let members = self.0.attach_all(members);
        Ok(HolonCollection::new(CollectionState::Fetched, members))
    }

    /// The one live head that has the key.
    pub fn get_saved_holon_by_key(&self, key: &MapString) -> Result<SmartReference, HolonError> {
        self.0.check_open()?;
        Ok(self.0.smart_reference(self.0.saved_head(key)?))
    }

    /// The one staged holon that has the key.
    pub fn get_staged_holon_by_base_key(
        &self,
        key: &MapString,
    ) -> Result<StagedReference, HolonError> {
        Ok(self.0.staged(self.only(Phase::Staged, key)?))
    }

    /// The staged holons that have the key, of which there must be some.
    pub fn get_staged_holons_by_base_key(
        &self,
        key: &MapString,
    ) -> Result<Vec<StagedReference>, HolonError> {
        let ids: Vec<_> = self.in_pool(Phase::Staged, |pool| {
            pool.with_key(key).map(|holon| holon.id.clone()).collect()
        })?;
        if ids.is_empty() {
            return Err(not_found(Phase::Staged, key));
        }
        Ok(ids.into_iter().map(|id| self.0.staged(id)).collect())
    }

    /// The staged holon that has the versioned key.
    pub fn get_staged_holon_by_versioned_key(
        &self,
        key: &MapString,
    ) -> Result<StagedReference, HolonError> {
        Ok(self.0.staged(self.versioned(Phase::Staged, key)?))
    }

    /// The one transient holon that has the key.
    pub fn get_transient_holon_by_base_key(
        &self,
        key: &MapString,
    ) -> Result<TransientReference, HolonError> {
        Ok(self.0.transient(self.only(Phase::Transient, key)?))
    }

    /// The transient holon that has the versioned key.
    pub fn get_transient_holon_by_versioned_key(
        &self,
        key: &MapString,
    ) -> Result<TransientReference, HolonError> {
        Ok(self.0.transient(self.versioned(Phase::Transient, key)?))
    }

    /// How many entries the Nursery has.
    pub fn staged_count(&self) -> Result<usize, HolonError> {
        self.in_pool(Phase::Staged, |pool| pool.holons().len())
    }

    /// How many transient holons there are.
    pub fn transient_count(&self) -> Result<usize, HolonError> {
        self.in_pool(Phase::Transient, |pool| pool.holons().len())
    }

    fn in_pool<T>(&self, phase: Phase, read: impl FnOnce(&Pool) -> T) -> Result<T, HolonError> {
        self.0.check_open()?;
        Ok(read(self.0.state.lock().pool(phase)))
    }

    fn only(&self, phase: Phase, key: &MapString) -> Result<TemporaryId, HolonError> {
        self.in_pool(phase, |pool| {
            let mut holders = pool.with_key(key);
            match (holders.len(), holders.next()) {
                (_, None) => Err(not_found(phase, key)),
                (1, Some(holon)) => Ok(holon.id.clone()),
                (count, _) => Err(HolonError::DuplicateError(format!(
                    "{count} {} holons have the key {:?}",
                    phase.as_str(),
                    key.as_str()
                ))),
            }
        })?
    }

    fn versioned(&self, phase: Phase, key: &MapString) -> Result<TemporaryId, HolonError> {
        self.in_pool(phase, |pool| Some(pool.with_versioned_key(key)?.id.clone()))?
            .ok_or_else(|| not_found(phase, key))
    }
}

fn not_found(phase: Phase, key: &MapString) -> HolonError {
    let (phase, key) = (phase.as_str(), key.as_str());
    HolonError::HolonNotFound(format!("no {phase} holon has the key {key:?}"))
}
