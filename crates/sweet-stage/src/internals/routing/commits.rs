//! Counts the commits of a network's zome calls, for whoever delivers in the background.

use std::sync::atomic::{AtomicU64, Ordering};

use tokio::sync::Notify;

#[derive(Default)]
pub(crate) struct Commits {
    count: AtomicU64,
    /// Told when there may be something new to deliver.
    pub news: Notify,
}

impl Commits {
    pub(super) fn note(&self) {
        self.count.fetch_add(1, Ordering::SeqCst);
        self.news.notify_one();
    }

    pub fn count(&self) -> u64 {
        self.count.load(Ordering::SeqCst)
    }
}
