//! The register of a space's transactions.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};

use holons_model::TxId;
use parking_lot::Mutex;

use crate::{HolonSpaceManager, TransactionContext};

/// Numbers a space's transactions from 1, and finds them without keeping them alive.
#[derive(Debug, Default)]
pub struct TransactionManager {
    opened: AtomicU64,
    contexts: Mutex<HashMap<TxId, Weak<TransactionContext>>>,
}

impl TransactionManager {
    /// The transaction with that id, if anything still holds it.
    pub fn transaction(&self, tx_id: TxId) -> Option<Arc<TransactionContext>> {
        self.contexts.lock().get(&tx_id)?.upgrade()
    }

    pub(crate) fn open(&self, space: &Arc<HolonSpaceManager>) -> Arc<TransactionContext> {
        let tx_id = TxId(self.opened.fetch_add(1, Ordering::Relaxed) + 1);
        let context = Arc::new(TransactionContext::new(tx_id, space.clone()));
        self.contexts.lock().insert(tx_id, Arc::downgrade(&context));
        context
    }

    pub(super) fn forget(&self, tx_id: TxId) {
        self.contexts.lock().remove(&tx_id);
    }
}
