//! What an open network does by itself: it delivers writes, and runs scheduled functions.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use holochain::prelude::SCHEDULER_INTERVAL;
use tokio::task::AbortHandle;
use tokio::time::sleep;

use super::shared::Shared;
use crate::call::advance_time;
use crate::error::{Result, StageError};
use crate::internals::process::runtime::spawn;
use crate::internals::routing::Commits;

/// Long enough that a test which reads at once, without waiting for the write, fails here too.
const DELIVERY_DELAY: Duration = Duration::from_millis(200);

/// They end when this is dropped.
pub(super) struct Background([AbortHandle; 2]);

impl Background {
    pub fn start(shared: &Arc<Shared>, commits: Arc<Commits>) -> Self {
        let tasks = [
            spawn(deliver(shared.clone(), commits)),
            spawn(keep_time(shared.clone())),
        ];
        Self(tasks.map(|it| it.abort_handle()))
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.0.iter().for_each(AbortHandle::abort);
    }
}

async fn deliver(shared: Arc<Shared>, commits: Arc<Commits>) {
    let mut has_failed = false;
    loop {
        commits.news.notified().await;
        sleep(DELIVERY_DELAY).await;
        let delivering = shared.perform(|shared, group| async move {
            let _round = shared.round.lock().await;
            match shared.holds_deliveries.load(Ordering::SeqCst) {
                true => Ok(()),
                false => group.deliver_in_passing().await,
            }
        });
        let result = delivering.await;
        // A zome may have disabled a clone meanwhile, so a round is tried twice.
        has_failed = result.is_err() && !has_failed;
        match has_failed {
            true => commits.news.notify_one(),
            false => note_trouble(&shared, result),
        }
    }
}

async fn keep_time(shared: Arc<Shared>) {
    loop {
        sleep(SCHEDULER_INTERVAL).await;
        let running = shared.perform(|shared, group| async move {
            let _clock = shared.clock.lock().await;
            advance_time(group, Duration::ZERO).await.map(drop)
        });
        note_trouble(&shared, running.await);
    }
}

fn note_trouble(shared: &Shared, result: Result<()>) {
    if let Some(error) = result.err().filter(|it| !matches!(it, StageError::Revoked)) {
        shared.trouble.lock().get_or_insert(error);
    }
}
