//! Conductors that wait for their next lease, and the bound on how many are out.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::error::{Result, StageError};

/// How many conductors may idle for each permit, where items are whole networks.
const CONDUCTORS_PER_PERMIT: usize = 2;

pub(crate) struct Pool<K, T> {
    size: usize,
    permits: Arc<Semaphore>,
    /// Oldest first, each with its number of conductors.
    idle: Mutex<VecDeque<(K, usize, T)>>,
}

impl<K: PartialEq, T> Pool<K, T> {
    pub fn new(size: usize) -> Self {
        Self {
            size,
            permits: Arc::new(Semaphore::new(size)),
            idle: Mutex::default(),
        }
    }

    /// Waits for the right to hold a lease.
    pub async fn permit(&self, limit: Duration) -> Result<OwnedSemaphorePermit> {
        match tokio::time::timeout(limit, self.permits.clone().acquire_owned()).await {
            Ok(Ok(permit)) => Ok(permit),
            _ => Err(StageError::PoolExhausted(self.size)),
        }
    }

    /// The most recently returned item of this kind, of those that are ready if any is.
    pub fn take(&self, kind: &K, is_ready: impl Fn(&T) -> bool) -> Option<T> {
        let mut idle = self.idle.lock();
        let of_kind = idle.iter().enumerate().filter(|(_, (it, ..))| it == kind);
        let (index, _) = of_kind.max_by_key(|(_, (.., item))| is_ready(item))?;
        idle.remove(index).map(|(.., item)| item)
    }

    /// Keeps `item`, whatever its size, and gives back the oldest if that makes too many.
    pub fn put(&self, kind: K, conductors: usize, item: T) -> Vec<T> {
        let mut idle = self.idle.lock();
        idle.push_back((kind, conductors, item));
        let is_crowded = |idle: &VecDeque<(K, usize, T)>| {
            let conductors: usize = idle.iter().map(|(_, count, _)| count).sum();
            idle.len() > self.size || conductors > CONDUCTORS_PER_PERMIT * self.size
        };
        let mut surplus = Vec::new();
        while idle.len() > 1 && is_crowded(&idle) {
            surplus.extend(idle.pop_front().map(|(.., item)| item));
        }
        surplus
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn idle_items_are_bounded_and_kept_apart_by_kind() {
        let pool = Pool::new(2);
        assert_eq!(pool.put('a', 1, 1), [0; 0]);
        assert_eq!(pool.put('b', 1, 2), [0; 0]);
        assert_eq!(pool.put('b', 1, 3), [1]);
        assert_eq!(pool.take(&'a', |_| true), None);
        assert_eq!(pool.take(&'b', |_| false), Some(3));
        assert_eq!(pool.put('b', 1, 4), [0; 0]);
        assert_eq!(pool.take(&'b', |item| *item == 2), Some(2));
    }

    #[test]
    fn a_network_counts_as_its_conductors_but_the_newest_is_always_kept() {
        let pool = Pool::new(2);
        assert_eq!(pool.put('a', 2, 1), [0; 0]);
        assert_eq!(pool.put('a', 2, 2), [0; 0]);
        assert_eq!(pool.put('b', 9, 3), [1, 2]);
        assert_eq!(pool.take(&'b', |_| true), Some(3));
    }

    #[tokio::test]
    async fn a_lease_too_many_waits_and_then_fails() {
        let pool = Pool::<(), ()>::new(1);
        let first = pool.permit(Duration::ZERO).await.unwrap();
        let second = pool.permit(Duration::from_millis(1)).await;
        assert!(matches!(second, Err(StageError::PoolExhausted(1))));
        drop(first);
        assert!(pool.permit(Duration::ZERO).await.is_ok());
    }
}
