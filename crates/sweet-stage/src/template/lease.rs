//! Owns a test's conductors, and decides what becomes of them afterwards.

use std::ops::Deref;
use std::sync::Arc;

use super::blueprint::Ticket;
use crate::Cast;
use crate::runtime::{block_on, spawn};

/// Conductors in the state of a [`Template`](crate::Template), for one test alone.
///
/// It has all the methods of [`Cast`]. Dropping it, by a panic too, ends the lease at once: an
/// idle pooled conductor goes back to the pool, and any other stops in the background.
#[must_use = "the lease ends when it is dropped"]
pub struct Lease<T = ()> {
    tenancy: Tenancy,
    output: Arc<T>,
}

/// The part of a lease that ends it. It exists from the moment that conductors are supplied, so
/// they are not lost if nobody waits for them any more.
pub(crate) struct Tenancy {
    pub cast: Cast,
    pub ticket: Option<Ticket>,
}

impl<T> Lease<T> {
    pub(crate) fn new(tenancy: Tenancy, output: Arc<T>) -> Self {
        Self { tenancy, output }
    }

    /// What the set-up returned.
    pub fn output(&self) -> &T {
        &self.output
    }

    /// A handle for other threads, which works until the lease ends.
    pub fn cast(&self) -> Cast {
        self.tenancy.cast.clone()
    }

    /// Ends the lease, and waits while its conductors stop, any zome that still runs is ended, and
    /// their data is removed.
    pub fn discard(self) {
        if let Some(troupe) = self.tenancy.cast.revoke() {
            block_on(async move { troupe.retire().await });
        }
    }
}

impl<T> Deref for Lease<T> {
    type Target = Cast;

    fn deref(&self) -> &Cast {
        &self.tenancy.cast
    }
}

impl Drop for Tenancy {
    fn drop(&mut self) {
        let Some(troupe) = self.cast.revoke() else {
            return;
        };
        let troupe = match (Arc::try_unwrap(troupe), self.ticket.take()) {
            (Ok(idle), Some(ticket)) if !idle.is_spoiled() => return ticket.hand_back(idle),
            (Ok(idle), _) => Arc::new(idle),
            (Err(busy), _) => busy,
        };
        spawn(async move { troupe.retire().await });
    }
}

impl<T> std::fmt::Debug for Lease<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Lease").field(&self.tenancy.cast).finish()
    }
}
