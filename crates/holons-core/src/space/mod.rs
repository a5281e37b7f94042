//! One client's view of one space.

mod cache;
mod saved;

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use cache::Cache;
pub(crate) use cache::SavedLinks;
use holons_model::{HolonError, LocalId, TxId};
use parking_lot::Mutex;

use crate::{DanceInitiator, HolonService, TransactionContext};

/// Owns what the transactions of one space share: the service, the initiator and the caches.
///
/// A read sees every commit, load and delete made through this manager. To see what others have
/// written since it last read, call [`clear_caches`](Self::clear_caches).
pub struct HolonSpaceManager {
    pub(crate) service: Arc<dyn HolonService>,
    pub(crate) initiator: Option<Arc<dyn DanceInitiator>>,
    pub(crate) cache: Mutex<Cache>,
    space_id: OnceLock<LocalId>,
    /// How many transactions it has opened.
    opened: AtomicU64,
}

impl HolonSpaceManager {
    /// A manager that can dance if it has an `initiator`. Without a `space_id` it learns the id
    /// from the first reply that carries one.
    pub fn new(
        service: Arc<dyn HolonService>,
        initiator: Option<Arc<dyn DanceInitiator>>,
        space_id: Option<LocalId>,
    ) -> Arc<Self> {
        Arc::new(Self {
            service,
            initiator,
            cache: Mutex::default(),
            space_id: space_id.map(OnceLock::from).unwrap_or_default(),
            opened: AtomicU64::new(0),
        })
    }

    /// Opens a transaction. Several may be open together.
    pub fn open_transaction(self: &Arc<Self>) -> Arc<TransactionContext> {
        let tx_id = TxId(self.opened.fetch_add(1, Ordering::Relaxed) + 1);
        Arc::new(TransactionContext::new(tx_id, self.clone()))
    }

    /// The space holon, once it is known.
    pub fn space_holon_id(&self) -> Option<LocalId> {
        self.space_id.get().cloned()
    }

    /// Forgets everything that was read from the space.
    pub fn clear_caches(&self) {
        self.cache.lock().clear();
    }

    pub(crate) fn learn_space_id(&self, id: LocalId) -> Result<(), HolonError> {
        match self.space_id.get_or_init(|| id.clone()) {
            known if *known == id => Ok(()),
            known => Err(HolonError::InvalidState(format!(
                "the reply is from the space {id}, but this client's is {known}"
            ))),
        }
    }
}

impl fmt::Debug for HolonSpaceManager {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HolonSpaceManager")
            .field("space_id", &self.space_id.get())
            .field("can_dance", &self.initiator.is_some())
            .finish_non_exhaustive()
    }
}
