//! What the handles of one open network share.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::RwLock;
use tokio::task::{AbortHandle, JoinHandle};

use crate::error::{Result, StageError};
use crate::group::ConductorGroup;
use crate::internals::process::runtime::{eventually, run};
use crate::template::PoolReturn;

/// A `post_commit` that takes longer would race with the client on Holochain too.
const FOLLOW_UP_PATIENCE: Duration = Duration::from_secs(1);

pub(super) enum Conductors {
    NoneYet,
    Running(Arc<ConductorGroup>, Mutex<PoolReturn>),
    Ended,
}

pub(super) struct Shared {
    /// All work holds it for reading, so whoever has it for writing may replace the group.
    pub conductors: RwLock<Conductors>,
    /// Held while what the agents hold is compared or delivered.
    pub round: tokio::sync::Mutex<()>,
    /// Held while scheduled functions run.
    pub clock: tokio::sync::Mutex<()>,
    pub holds_deliveries: AtomicBool,
    /// Why work in the background has failed, until the test is told.
    pub trouble: Mutex<Option<StageError>>,
    /// What answered calls have set off, oldest first.
    follow_ups: Mutex<VecDeque<AbortHandle>>,
}

impl Shared {
    pub fn new() -> Arc<Self> {
        Arc::new(Self {
            conductors: RwLock::new(Conductors::NoneYet),
            round: Default::default(),
            clock: Default::default(),
            holds_deliveries: AtomicBool::new(false),
            trouble: Mutex::default(),
            follow_ups: Mutex::default(),
        })
    }

    /// Does `work` on the conductors' runtime. It goes on if the returned future is dropped.
    pub async fn perform<T, F>(
        self: &Arc<Self>,
        work: impl FnOnce(Arc<Self>, Arc<ConductorGroup>) -> F + Send + 'static,
    ) -> Result<T>
    where
        T: Send + 'static,
        F: Future<Output = Result<T>> + Send,
    {
        let shared = self.clone();
        run(async move {
            match &*shared.conductors.read().await {
                Conductors::Running(group, _) => work(shared.clone(), group.clone()).await,
                Conductors::NoneYet => Err(StageError::Invalid("no agent has an app yet".into())),
                Conductors::Ended => Err(StageError::Revoked),
            }
        })
        .await
    }

    pub fn note_follow_up(&self, task: &JoinHandle<()>) {
        let mut tasks = self.follow_ups.lock();
        while tasks.pop_front_if(|it| it.is_finished()).is_some() {}
        tasks.push_back(task.abort_handle());
    }

    /// Waits a little for the callbacks of the calls that have been answered, since they may write.
    pub async fn wait_for_follow_ups(&self) {
        let tasks = self.follow_ups.lock().clone();
        let have_ended = || std::future::ready(tasks.iter().all(AbortHandle::is_finished));
        eventually(FOLLOW_UP_PATIENCE, have_ended).await;
    }
}
