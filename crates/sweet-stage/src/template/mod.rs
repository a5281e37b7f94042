//! Templates: built once, kept on disk, and turned into conductors.

mod async_set_up;
mod build;
mod conductors;
mod identity;
mod lease;
mod newcomer;
mod pool;
mod snapshot;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use async_set_up::set_up_here;
pub(crate) use conductors::PoolReturn;
use futures::future::BoxFuture;
pub(crate) use identity::{SetUpIdentity, key_of};
pub use lease::Lease;
use lease::LeaseGuard;
pub(crate) use lease::end_lease;
pub(crate) use newcomer::newcomer;
use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;
use snapshot::Snapshot;

use crate::cast::Cast;
use crate::error::{BoxError, Result, StageError};
use crate::happ::Happ;
use crate::internals::cache::{Cache, Key};
use crate::internals::process::runtime::{block_on, run};
use crate::plan::Plan;

/// The state that a set-up left, and `T`, what it returned. Cloning is cheap.
pub struct Template<T = ()> {
    snapshot: Arc<Snapshot>,
    unvalidated: BTreeSet<String>,
    output: Arc<T>,
    was_built: bool,
}

impl<T> Template<T> {
    /// What the set-up returned, whichever process ran it.
    pub fn output(&self) -> &T {
        &self.output
    }

    /// Whether the set-up ran to make this value, as opposed to an earlier run being reused.
    pub fn was_built(&self) -> bool {
        self.was_built
    }

    /// Running conductors, reset to the template. A live network, or a conductor whose clock runs a
    /// scheduled function, is always started anew.
    ///
    /// At most eight leases, or two for each core, are out at once; another waits its turn.
    pub fn lease(&self) -> Result<Lease<T>> {
        Ok(self.wrap(block_on(self.supply(true))?))
    }

    /// As [`lease`](Self::lease), without blocking.
    pub async fn lease_async(&self) -> Result<Lease<T>> {
        Ok(self.wrap(self.supply(true).await?))
    }

    /// A new conductor on a copy of the template, which stops when the lease ends.
    pub fn dedicated(&self) -> Result<Lease<T>> {
        Ok(self.wrap(block_on(self.supply(false))?))
    }

    /// As [`dedicated`](Self::dedicated), without blocking.
    pub async fn dedicated_async(&self) -> Result<Lease<T>> {
        Ok(self.wrap(self.supply(false).await?))
    }

    fn supply(&self, pooled: bool) -> BoxFuture<'static, Result<LeaseGuard>> {
        let (snapshot, unvalidated) = (self.snapshot.clone(), self.unvalidated.clone());
        Box::pin(run(async move {
            let (group, pool_return) = match pooled {
                true => snapshot.lease(&unvalidated).await?,
                false => (snapshot.dedicated(&unvalidated).await?, None),
            };
            let cast = Cast::new(group, snapshot.heads().to_vec());
            Ok(LeaseGuard { cast, pool_return })
        }))
    }

    fn wrap(&self, guard: LeaseGuard) -> Lease<T> {
        let output = self.output.clone();
        Lease { guard, output }
    }
}

impl<T> Clone for Template<T> {
    fn clone(&self) -> Self {
        Self {
            snapshot: self.snapshot.clone(),
            unvalidated: self.unvalidated.clone(),
            output: self.output.clone(),
            was_built: self.was_built,
        }
    }
}

impl<T> std::fmt::Debug for Template<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("Template");
        fields.field("was_built", &self.was_built);
        fields.finish_non_exhaustive()
    }
}

/// Finds the template in this process or on disk, or else builds it. Without a key, only builds.
pub(crate) fn obtain<T: Serialize + DeserializeOwned>(
    plan: Plan,
    unvalidated: BTreeSet<String>,
    key: Option<Key>,
    set_up: impl FnOnce(&Cast) -> Result<T, BoxError>,
) -> Result<Template<T>> {
    type Slot = Arc<Mutex<Option<Arc<Snapshot>>>>;
    static LOADED: Mutex<BTreeMap<(PathBuf, Key), (Happ, Slot)>> = Mutex::new(BTreeMap::new());

    let plan = Arc::new(plan);
    let mut was_built = false;
    let build = || {
        was_built = true;
        build::build(plan.clone(), set_up)
    };
    let snapshot = match key {
        None => build()?,
        Some(key) => {
            let place = (plan.cache.folder.clone(), key.clone());
            let slot = {
                let (mut loaded, happ) = (LOADED.lock(), &plan.happ);
                // Or a process that watches a hApp would keep every build of it.
                loaded.retain(|_, (other, _)| !happ.is_a_rebuild_of(other));
                let new = || (happ.clone(), Slot::default());
                loaded.entry(place).or_insert_with(new).1.clone()
            };
            match &mut *slot.lock() {
                Some(loaded) => loaded.clone(),
                none => (none.insert(load_or_build(&plan, &key, build)?)).clone(),
            }
        }
    };
    Ok(Template {
        output: Arc::new(build::decode(&snapshot.output)?),
        snapshot,
        unvalidated,
        was_built,
    })
}

fn load_or_build(
    plan: &Arc<Plan>,
    key: &Key,
    build: impl FnOnce() -> Result<Arc<Snapshot>>,
) -> Result<Arc<Snapshot>> {
    let cache = Cache(plan.cache.clone());
    let read = |copy| Snapshot::read(plan.clone(), copy).map(Arc::new);
    if let Err(error) = cache.prepare() {
        warn_unusable(&error);
        return build();
    }
    if let Some(copy) = cache.load(key)? {
        return read(copy);
    }
    let Ok(_lock) = cache.lock(key).inspect_err(warn_unusable) else {
        return build();
    };
    if let Some(copy) = cache.load(key)? {
        return read(copy);
    }
    let snapshot = build()?;
    if let Err(error) = cache.publish(key, snapshot.path()) {
        warn_unusable(&error);
    }
    Ok(snapshot)
}

fn warn_unusable(error: &StageError) {
    crate::error::warn(&format!(
        "cannot write the template cache ({error}), so the set-up runs again in \
         every process; set DANCE_CACHE_DIR to a folder of your own"
    ));
}
