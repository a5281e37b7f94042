//! [`MemoryStorage`]: the storage trait without Holochain.

mod chain;

use std::sync::{Mutex, MutexGuard, PoisonError};

use holons_model::{HolonError, LinkKind, LinkWrite, LocalId, StoredAction, Write};

use self::chain::Chain;
use super::{Storage, StoredLink};

/// Far more than a conductor manages, and little enough to fit in memory.
const MAX_ACTIONS_PER_CALL: usize = 2_000_000;

/// A source chain and DHT in memory, under the same Integrity rules as the zome.
///
/// The same writes in the same order get the same ids. A clone is an independent copy and takes
/// constant time; to share one storage, put it in an `Arc`.
///
/// ```
/// use holons_guest::{HolonStore, MemoryStorage};
///
/// let empty = MemoryStorage::new();
/// let storage = empty.snapshot();
/// storage.atomically(|storage| HolonStore::new(storage).publish_root(Default::default()))?;
///
/// assert_eq!(HolonStore::new(&storage).all_roots()?.len(), 1);
/// assert_eq!(empty.actions_written(), 0);
/// # Ok::<(), holons_model::HolonError>(())
/// ```
#[derive(Default)]
pub struct MemoryStorage {
    state: Mutex<State>,
    one_call_at_a_time: Mutex<()>,
}

#[derive(Default)]
struct State {
    chain: Chain,
    /// Set while a call runs.
    call: Option<Call>,
}

struct Call {
    chain_before: Chain,
    refusal: Option<HolonError>,
}

impl MemoryStorage {
    /// An empty storage.
    pub fn new() -> Self {
        Self::default()
    }

    /// An independent copy, without the writes of a call that is still running.
    pub fn snapshot(&self) -> Self {
        let state = self.state();
        let chain = state
            .call
            .as_ref()
            .map_or(&state.chain, |call| &call.chain_before)
            .clone();
        Self {
            state: Mutex::new(State { chain, call: None }),
            one_call_at_a_time: Mutex::default(),
        }
    }

    /// How many actions the chain holds.
    pub fn actions_written(&self) -> usize {
        self.state().chain.len()
    }

    /// Runs `call` as one zome call: after the calls before it, and all or nothing.
    ///
    /// Nothing is kept if it fails, panics, or makes a write that Integrity refuses, even if it
    /// ignores that refusal. Calls do not nest.
    pub fn atomically<T>(
        &self,
        call: impl FnOnce(&Self) -> Result<T, HolonError>,
    ) -> Result<T, HolonError> {
        let _turn = self
            .one_call_at_a_time
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let _rollback = Rollback::begin(self);
        let output = call(self)?;
        let mut state = self.state();
        if let Some(refusal) = state.call.as_mut().and_then(|call| call.refusal.take()) {
            return Err(refusal);
        }
        state.call = None;
        Ok(output)
    }

    fn write(&self, write: Write<'_>) -> Result<LocalId, HolonError> {
        let mut state = self.state();
        let written = state.chain.append(write);
        if let (Err(refusal), Some(call)) = (&written, &mut state.call) {
            call.refusal.get_or_insert_with(|| refusal.clone());
        }
        written
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Restores the chain when dropped, unless the call has been closed.
struct Rollback<'a>(&'a MemoryStorage);

impl<'a> Rollback<'a> {
    fn begin(storage: &'a MemoryStorage) -> Self {
        let mut state = storage.state();
        state.call = Some(Call {
            chain_before: state.chain.clone(),
            refusal: None,
        });
        Self(storage)
    }
}

impl Drop for Rollback<'_> {
    fn drop(&mut self) {
        let mut state = self.0.state();
        if let Some(call) = state.call.take() {
            state.chain = call.chain_before;
        }
    }
}

impl Clone for MemoryStorage {
    fn clone(&self) -> Self {
        self.snapshot()
    }
}

impl std::fmt::Debug for MemoryStorage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "MemoryStorage({} actions)", self.actions_written())
    }
}

impl Storage for MemoryStorage {
    fn create_node(&self, entry: &[u8]) -> Result<LocalId, HolonError> {
        self.write(Write::Create(entry))
    }

    fn update_node(&self, root: &LocalId, entry: &[u8]) -> Result<LocalId, HolonError> {
        self.write(Write::Update(entry, root))
    }

    fn delete_node(&self, id: &LocalId) -> Result<(), HolonError> {
        self.write(Write::Delete(id)).map(drop)
    }

    fn get_actions(&self, ids: &[LocalId]) -> Result<Vec<Option<StoredAction>>, HolonError> {
        let state = self.state();
        Ok(ids.iter().map(|id| state.chain.live_action(id)).collect())
    }

    fn anchor(&self, path: &str) -> Result<LocalId, HolonError> {
        Ok(chain::anchor(path))
    }

    fn create_link(&self, link: LinkWrite<'_>) -> Result<LocalId, HolonError> {
        self.write(Write::CreateLink(link))
    }

    fn delete_link(&self, link_id: &LocalId) -> Result<(), HolonError> {
        self.write(Write::DeleteLink(link_id)).map(drop)
    }

    fn get_links(
        &self,
        kind: LinkKind,
        base: &LocalId,
        tag_prefix: &[u8],
    ) -> Result<Vec<StoredLink>, HolonError> {
        Ok(self.state().chain.links(kind, base, tag_prefix))
    }

    fn max_actions_per_call(&self) -> usize {
        MAX_ACTIONS_PER_CALL
    }
}
