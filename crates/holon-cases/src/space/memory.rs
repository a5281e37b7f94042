//! The memory lane: the guest as native code, over a copy of the provisioned storage.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use dance_source::suggest;
use holons_guest::{MemoryStorage, ZOME_FUNCTIONS, call_zome_function};
use holons_happ::COORDINATOR_ZOME;
use holons_model::HolonError;

use super::backend::SpaceTransport;
use super::provision::provision;
use super::{
    BootstrapError, CallFailure, Prepared, Provisioned, SharedStorage, Space, SpaceConfig,
    StorageWrapper,
};

pub(super) struct MemorySpace {
    storage: Arc<MemoryStorage>,
    /// What the guest sees: the storage inside any test doubles.
    wrapped: SharedStorage,
    actions_at_start: usize,
    calls: AtomicU64,
}

pub(super) fn restore(
    config: &SpaceConfig,
    prepared: &Prepared,
) -> Result<(Arc<dyn Space>, Arc<Provisioned>), BootstrapError> {
    let template = prepared.memory.get_or_init(|| {
        let space = Arc::new(MemorySpace::over(MemoryStorage::new(), &[]));
        let provisioned = provision(Arc::new(SpaceTransport(space.clone())), prepared)?;
        Ok((space.storage.snapshot(), Arc::new(provisioned)))
    });
    let (storage, provisioned) = template.as_ref().map_err(Clone::clone)?;
    Ok((
        Arc::new(MemorySpace::over(
            storage.snapshot(),
            &config.storage_wrappers,
        )),
        provisioned.clone(),
    ))
}

impl MemorySpace {
    pub(super) fn over(storage: MemoryStorage, wrappers: &[StorageWrapper]) -> Self {
        let storage = Arc::new(storage);
        Self {
            wrapped: wrappers
                .iter()
                .fold(storage.clone(), |inner: SharedStorage, wrap| wrap(inner)),
            actions_at_start: storage.actions_written(),
            calls: AtomicU64::new(0),
            storage,
        }
    }
}

impl Space for MemorySpace {
    fn call(&self, zome: &str, function: &str, input: Vec<u8>) -> Result<Vec<u8>, CallFailure> {
        self.calls.fetch_add(1, Ordering::Relaxed);
        if zome != COORDINATOR_ZOME {
            return Err(CallFailure::Undelivered(format!(
                "the memory lane has no zome {zome:?}"
            )));
        }
        if !ZOME_FUNCTIONS.contains(&function) {
            let nearest = suggest(function, ZOME_FUNCTIONS.iter().copied());
            let hint = nearest
                .map(|name| format!("; did you mean {name:?}?"))
                .unwrap_or_default();
            return Err(CallFailure::Undelivered(format!(
                "zome {zome:?} has no function {function:?}{hint}"
            )));
        }
        let output = self
            .storage
            .atomically(|_| call_zome_function(&*self.wrapped, function, &input));
        output.map_err(|error| CallFailure::Refused(error.to_string()))
    }

    fn calls(&self) -> u64 {
        self.calls.load(Ordering::Relaxed)
    }

    fn actions_written(&self) -> Result<u64, HolonError> {
        Ok((self.storage.actions_written() - self.actions_at_start) as u64)
    }
}
