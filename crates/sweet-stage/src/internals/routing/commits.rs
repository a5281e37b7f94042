//! Counts the commits of a network's zome calls, for whoever delivers in the background.

use std::sync::atomic::{AtomicU64, Ordering};

use tokio::sync::Notify;

#[derive(Default)]
pub(crate) struct Commits {
    begun: AtomicU64,
    ended: AtomicU64,
    /// Told when there may be something new to deliver.
    pub news: Notify,
}

/// The commit has ended when this is dropped.
pub(super) struct Committing<'a>(&'a Commits);

impl Commits {
    pub(super) fn begin(&self) -> Committing<'_> {
        self.begun.fetch_add(1, Ordering::SeqCst);
        Committing(self)
    }

    /// How many there have been. None while one is under way.
    pub fn count(&self) -> Option<u64> {
        let ended = self.ended.load(Ordering::SeqCst);
        (self.begun.load(Ordering::SeqCst) == ended).then_some(ended)
    }
}

impl Drop for Committing<'_> {
    fn drop(&mut self) {
        self.0.ended.fetch_add(1, Ordering::SeqCst);
        self.0.news.notify_one();
    }
}
