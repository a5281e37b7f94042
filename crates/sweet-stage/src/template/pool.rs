//! Conductors that wait for their next lease, and the bound on how many are out.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::error::{Result, StageError};

/// How many conductors may idle for each permit.
const CONDUCTORS_PER_PERMIT: usize = 2;

pub(crate) struct Pool<K, T> {
    size: usize,
    permits: Arc<Semaphore>,
    /// Oldest first.
    idle: Mutex<VecDeque<(K, T)>>,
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

    /// The best item of this kind by `rank`, and of equals the most recently returned.
    pub fn take<R: Ord>(&self, kind: &K, rank: impl Fn(&T) -> R) -> Option<T> {
        let mut idle = self.idle.lock();
        let of_kind = idle.iter().enumerate().filter(|(_, (it, _))| it == kind);
        let (index, _) = of_kind.max_by_key(|(_, (_, item))| rank(item))?;
        idle.remove(index).map(|(_, item)| item)
    }

    /// Keeps `item`, and gives back the oldest if that makes too many.
    pub fn put(&self, kind: K, item: T) -> Option<T> {
        let mut idle = self.idle.lock();
        idle.push_back((kind, item));
        let is_crowded = idle.len() > CONDUCTORS_PER_PERMIT * self.size;
        is_crowded
            .then(|| idle.pop_front())
            .flatten()
            .map(|(_, item)| item)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn idle_items_are_bounded_and_kept_apart_by_kind() {
        let pool = Pool::new(1);
        assert_eq!(pool.put('a', 1), None);
        assert_eq!(pool.put('b', 2), None);
        assert_eq!(pool.put('b', 3), Some(1));
        assert_eq!(pool.take(&'a', |_| true), None);
        assert_eq!(pool.take(&'b', |_| false), Some(3));
        assert_eq!(pool.put('b', 4), None);
        assert_eq!(pool.take(&'b', |item| *item == 2), Some(2));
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
