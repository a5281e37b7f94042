//! The transactions that a runtime keeps alive.

use std::collections::BTreeMap;
use std::sync::Arc;

use holons_core::{HolonSpaceManager, TransactionContext};
use holons_model::{HolonError, TxId};
use parking_lot::Mutex;
use tracing::debug;

/// Holds one space's transactions, active and archived, until it is dropped.
#[derive(Debug)]
pub struct RuntimeSession {
    space_manager: Arc<HolonSpaceManager>,
    transactions: Mutex<BTreeMap<TxId, Held>>,
}

#[derive(Debug)]
struct Held {
    context: Arc<TransactionContext>,
    is_archived: bool,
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

    /// Opens a transaction, and holds it as active.
    pub fn begin_transaction(&self) -> Arc<TransactionContext> {
        let context = self.space_manager.open_transaction();
        debug!(tx = context.tx_id().0, "began a transaction");
        let held = Held {
            context: context.clone(),
            is_archived: false,
        };
        self.transactions.lock().insert(context.tx_id(), held);
        context
    }

    /// An active or archived transaction.
    pub fn transaction(&self, tx_id: TxId) -> Result<Arc<TransactionContext>, HolonError> {
        let transactions = self.transactions.lock();
        let context = transactions.get(&tx_id).map(|held| held.context.clone());
        context.ok_or_else(|| {
            HolonError::InvalidParameter(format!("this session has no transaction {tx_id}"))
        })
    }

    /// The transactions that are not archived, oldest first.
    pub fn active_transactions(&self) -> Vec<TxId> {
        let transactions = self.transactions.lock();
        let active = transactions.iter().filter(|(_, held)| !held.is_archived);
        active.map(|(tx_id, _)| *tx_id).collect()
    }

    /// Takes a transaction off the active list. It is still found, and is no more or less open.
    /// An unknown id is ignored.
    pub fn archive(&self, tx_id: TxId) {
        if let Some(held) = self.transactions.lock().get_mut(&tx_id) {
            held.is_archived = true;
        }
    }

    /// Lets go of a transaction, which is freed once no reference into it remains.
    pub fn release(&self, tx_id: TxId) {
        self.transactions.lock().remove(&tx_id);
    }
}
