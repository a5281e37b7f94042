//! The transactions that a runtime keeps alive.

use std::collections::BTreeMap;
use std::sync::Arc;

use holons_core::{HolonSpaceManager, TransactionContext};
use holons_model::{HolonError, TxId};
use parking_lot::Mutex;
use tracing::debug;

/// Holds one space's transactions, open or closed, until they are released.
#[derive(Debug)]
pub struct RuntimeSession {
    space_manager: Arc<HolonSpaceManager>,
    transactions: Mutex<BTreeMap<TxId, Arc<TransactionContext>>>,
}

impl RuntimeSession {
    /// A session with no transaction yet.
    pub fn new(space_manager: Arc<HolonSpaceManager>) -> Self {
        Self {
            space_manager,
            transactions: Mutex::default(),
        }
    }

    /// The manager of the session's space.
    pub fn space_manager(&self) -> &Arc<HolonSpaceManager> {
        &self.space_manager
    }

    /// Opens a transaction, and holds it.
    pub fn begin_transaction(&self) -> Arc<TransactionContext> {
        let context = self.space_manager.open_transaction();
        debug!(tx = context.tx_id().0, "began a transaction");
        self.transactions
            .lock()
            .insert(context.tx_id(), context.clone());
        context
    }

    /// A transaction that it holds.
    pub fn transaction(&self, tx_id: TxId) -> Result<Arc<TransactionContext>, HolonError> {
        let context = self.transactions.lock().get(&tx_id).cloned();
        context.ok_or_else(|| {
            HolonError::InvalidParameter(format!("this session has no transaction {tx_id}"))
        })
    }

    /// Lets go of a transaction, which is freed once no reference into it remains.
    pub fn release(&self, tx_id: TxId) {
        self.transactions.lock().remove(&tx_id);
    }
}
