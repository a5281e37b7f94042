//! Commits, loads and other dances, and the closing of a transaction.

use std::collections::HashSet;
use std::sync::Arc;

use holons_model::{
    CommitStatus, CorePropertyTypeName, CoreRelationshipTypeName, DanceRequest, DanceResponse,
    HolonError, HolonReferenceWire, LoadSet, ResponseBody,
};
use parking_lot::ReentrantMutexGuard;
use tracing::info;

use super::{SessionScope, TransactionContext};
use crate::reference::Place;
use crate::{HolonReference, ReadableHolon, TransientReference};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lifecycle {
    Open,
    Committing,
    Committed,
}

/// A commit or load under way. Dropping it before its result is known leaves the transaction open
/// and the caches empty, since the space may or may not have been written.
struct Attempt<'a> {
    context: &'a Arc<TransactionContext>,
    status: CorePropertyTypeName,
    cache_epoch: u64,
    ending: Option<Lifecycle>,
    _writer: ReentrantMutexGuard<'a, ()>,
}

impl TransactionContext {
    /// Whether no commit or load has completed.
    pub fn is_open(&self) -> bool {
        self.check_open().is_ok()
    }

    /// Gives `TransactionAlreadyCommitted` once the transaction has closed.
    pub fn check_open(&self) -> Result<(), HolonError> {
        match self.state.lock().lifecycle {
            Lifecycle::Committed => Err(HolonError::TransactionAlreadyCommitted(self.name())),
            _ => Ok(()),
        }
    }

    /// Like [`check_open`](Self::check_open), and gives `TransactionCommitInProgress` while a
    /// commit or load runs.
    pub fn check_writable(&self) -> Result<(), HolonError> {
        match self.state.lock().lifecycle {
            Lifecycle::Open => Ok(()),
            Lifecycle::Committing => Err(HolonError::TransactionCommitInProgress(self.name())),
            Lifecycle::Committed => Err(HolonError::TransactionAlreadyCommitted(self.name())),
        }
    }

    /// Saves the Nursery, and gives the response holon. `Complete` closes the transaction.
    pub fn commit(self: &Arc<Self>) -> Result<TransientReference, HolonError> {
        let attempt = self.attempt(CorePropertyTypeName::CommitRequestStatus)?;
        let response = self.space.service.commit(self)?;
        attempt.finish(&(&response).into())?;
        Ok(response)
    }

    /// Saves records, and gives the response holon. `Complete` closes the transaction.
    pub fn load_holons(
        self: &Arc<Self>,
        load_set: LoadSet,
    ) -> Result<TransientReference, HolonError> {
        let attempt = self.attempt(CorePropertyTypeName::LoadCommitStatus)?;
        let response = self.space.service.load_holons(self, load_set)?;
        attempt.finish(&(&response).into())?;
        Ok(response)
    }

    /// Performs any dance, with the effects on the transaction and the caches that it calls for.
    /// A refusal by the guest is a response, not an error.
    pub fn dance(self: &Arc<Self>, request: DanceRequest) -> Result<DanceResponse, HolonError> {
        let status = match request.dance_name.as_str() {
            DanceRequest::COMMIT => CorePropertyTypeName::CommitRequestStatus,
            DanceRequest::LOAD_HOLONS => CorePropertyTypeName::LoadCommitStatus,
            _ if SessionScope::is_read(&request) => {
                self.check_open()?;
                return self.initiate_dance(request);
            }
            _ => {
                let _writer = self.begin_write()?;
                let response = self.initiate_dance(request);
                self.space.clear_caches();
                return response;
            }
        };
        let attempt = self.attempt(status)?;
        let response = self.initiate_dance(request)?;
        if let ResponseBody::HolonReference(wire) = &response.body {
            attempt.finish(&self.bind(wire)?)?;
        }
        Ok(response)
    }

    /// Hands a dance to the initiator and does nothing else, as a [`HolonService`] needs.
    /// Without an initiator it gives `ServiceNotAvailable`.
    ///
    /// [`HolonService`]: crate::HolonService
    pub fn initiate_dance(
        self: &Arc<Self>,
        request: DanceRequest,
    ) -> Result<DanceResponse, HolonError> {
        match &self.space.initiator {
            Some(initiator) => Ok(initiator.initiate_dance(self, request)),
            None => Err(HolonError::ServiceNotAvailable(format!(
                "this context has no DanceInitiator, so it cannot dance {:?}",
                request.dance_name
            ))),
        }
    }

    /// Waits for other edits, but not for a commit.
    pub(super) fn begin_write(&self) -> Result<ReentrantMutexGuard<'_, ()>, HolonError> {
        self.check_writable()?;
        let writer = self.writer.lock();
        self.check_writable()?;
        Ok(writer)
    }

    fn attempt(self: &Arc<Self>, status: CorePropertyTypeName) -> Result<Attempt<'_>, HolonError> {
        let _writer = self.begin_write()?;
        self.state.lock().lifecycle = Lifecycle::Committing;
        Ok(Attempt {
            context: self,
            status,
            cache_epoch: self.space.cache.lock().epoch,
            ending: None,
            _writer,
        })
    }

    fn name(&self) -> String {
        format!("transaction {}", self.tx_id)
    }
}

impl Attempt<'_> {
    fn finish(mut self, response: &HolonReference) -> Result<(), HolonError> {
        let context = self.context;
        let status = response.property_value(self.status)?.ok_or_else(|| {
            HolonError::InvalidWireFormat(format!("the response has no {}", self.status))
        })?;
        let status = status.to_string();
        let name = CoreRelationshipTypeName::SavedHolons.as_relationship_name();
        let saved = context.members_at(Place::from(&response.to_wire()), &name)?;
        let saved: HashSet<_> = saved.into_iter().collect();
        {
            let state = context.state.lock();
            let mut cache = context.space.cache.lock();
            let is_only_write = cache.epoch == self.cache_epoch;
            cache.forget_commit(state.nursery.holons());
            // Linking to what was just saved then needs no dance to see that it exists.
            for holon in state.nursery.holons() {
                if is_only_write
                    && let Some(id) = holon.saved_id()
                    && saved.contains(&HolonReferenceWire::Smart(id.clone()))
                {
                    cache.live_keys.insert(id.clone(), holon.key().cloned());
                }
            }
        }
        info!(tx = context.tx_id.0, "{} is {status}", self.status);
        self.ending = Some(if status == CommitStatus::Complete.as_str() {
            Lifecycle::Committed
        } else {
            Lifecycle::Open
        });
        Ok(())
    }
}

impl Drop for Attempt<'_> {
    fn drop(&mut self) {
        if self.ending.is_none() {
            self.context.space.clear_caches();
        }
        self.context.state.lock().lifecycle = self.ending.unwrap_or(Lifecycle::Open);
    }
}
