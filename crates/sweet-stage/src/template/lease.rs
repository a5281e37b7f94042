//! Owns a test's conductors, and decides what becomes of them afterwards.

use std::ops::Deref;
use std::sync::Arc;

use super::conductors::PoolReturn;
use crate::cast::Cast;
use crate::group::ConductorGroup;
use crate::internals::process::runtime::{block_on, spawn};

/// Conductors in the state of a [`Template`](crate::Template), for one test alone.
///
/// It has all the methods of [`Cast`]. Dropping it, by a panic too, ends the lease at once: an
/// idle pooled conductor goes back to the pool, and any other stops in the background.
#[must_use = "the lease ends when it is dropped"]
pub struct Lease<T = ()> {
    pub(super) guard: LeaseGuard,
    pub(super) output: Arc<T>,
}

/// The part of a lease that ends it. It exists from the moment that conductors are supplied, so
/// they are not lost if nobody waits for them any more.
pub(crate) struct LeaseGuard {
    pub cast: Cast,
    pub pool_return: Option<PoolReturn>,
}

impl<T> Lease<T> {
    /// What the set-up returned.
    pub fn output(&self) -> &T {
        &self.output
    }

    /// A handle for other threads, which works until the lease ends.
    pub fn cast(&self) -> Cast {
        self.guard.cast.clone()
    }

    /// Ends the lease, and waits while its conductors stop, any zome that still runs is ended, and
    /// their data is removed.
    pub fn discard(self) {
        if let Some(group) = self.guard.cast.revoke() {
            block_on(async move { group.shut_down().await });
        }
    }
}

impl<T> Deref for Lease<T> {
    type Target = Cast;

    fn deref(&self) -> &Cast {
        &self.guard.cast
    }
}

impl Drop for LeaseGuard {
    fn drop(&mut self) {
        if let Some(group) = self.cast.revoke() {
            end_lease(group, self.pool_return.take());
        }
    }
}

/// The conductors go back to the pool if nothing else holds them, and otherwise stop.
pub(crate) fn end_lease(group: Arc<ConductorGroup>, pool_return: Option<PoolReturn>) {
    let group = match (Arc::try_unwrap(group), pool_return) {
        (Ok(idle), Some(pool_return)) if !idle.is_unresettable() => {
            return pool_return.hand_back(idle);
        }
        (Ok(idle), _) => Arc::new(idle),
        (Err(busy), _) => busy,
    };
    spawn(async move { group.shut_down().await });
}

impl<T> std::fmt::Debug for Lease<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Lease").field(&self.guard.cast).finish()
    }
}
