//! What a test holds: handles that stop working when their lease ends.

mod agent;
mod clock;
mod clones;
mod forging;
mod incidents;
mod script;
mod serve;
mod signals;
mod upgrade;
mod watching;
mod zome;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

pub use agent::Agent;
pub use clones::NewClone;
use holochain::prelude::AgentPubKey;
use parking_lot::Mutex;
pub use serve::{Endpoint, Origins};
use tokio::sync::watch;
use tokio::task::coop::unconstrained;
pub use zome::{BegunCall, Zome};

use crate::data::CallbackFailure;
use crate::error::{Result, StageError};
use crate::group::{AgentIds, ConductorGroup, Head};
use crate::happ::Coordinator;
use crate::internals::process::runtime::{block_on, run};
use crate::plan::Plan;

/// The agents of one lease, or of a set-up.
///
/// Clone it and send it anywhere. When the lease ends, it and every [`Agent`] and [`Zome`] made
/// from it answer `Revoked`, so a thread left over from one test cannot touch the next.
#[derive(Clone)]
pub struct Cast(Arc<Shared>);

struct Shared {
    plan: Arc<Plan>,
    ids: Arc<AgentIds>,
    first_heads: Vec<Head>,
    /// Of the first conductor's data.
    folder: PathBuf,
    /// Each piece of work holds a clone while it runs, so a sole owner knows that none does.
    group: Mutex<Option<Arc<ConductorGroup>>>,
    ended: watch::Sender<bool>,
    zome_calls: AtomicU64,
}

/// What has happened since a lease or a set-up began.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Calls made through a [`Zome`], whether or not they succeeded.
    pub zome_calls: u64,
    /// Actions added to the chains of all agents, roles and clones.
    pub actions: u64,
}

impl Cast {
    pub(crate) fn new(group: ConductorGroup, first_heads: Vec<Head>) -> Self {
        Self(Arc::new(Shared {
            plan: group.plan.clone(),
            ids: group.ids.clone(),
            first_heads,
            folder: group.node(0).root().to_owned(),
            group: Mutex::new(Some(Arc::new(group))),
            ended: watch::Sender::new(false),
            zome_calls: AtomicU64::new(0),
        }))
    }

    /// Adds a coordinator zome for every agent, until the lease ends.
    pub fn add_coordinator(&self, coordinator: Coordinator) -> Result<()> {
        let coordinator = self.0.plan.happ.resolve_coordinator(coordinator)?;
        self.block_on(|group| async move { group.add_coordinator(coordinator).await })
    }

    /// How many calls were made and actions written.
    pub fn counts(&self) -> Result<Counts> {
        let heads = self.block_on(|group| async move { group.heads().await })?;
        let total = |heads: &[Head]| heads.iter().map(|it| u64::from(it.length)).sum::<u64>();
        Ok(Counts {
            zome_calls: self.0.zome_calls.load(Ordering::Relaxed),
            actions: total(&heads).saturating_sub(total(&self.0.first_heads)),
        })
    }

    /// Waits until no call, `post_commit` or remote signal is running or on its way, and fails if
    /// that takes 30 seconds. On a scripted network each call does this for what it sets off.
    ///
    /// On a live network it does not see a signal that a peer sends in answer to one.
    pub fn settle(&self) -> Result<()> {
        self.block_on(|group| async move { group.settle().await })
    }

    /// Settles, and gives each `post_commit`, `recv_remote_signal` and scheduled function that has
    /// failed since the lease began, up to a thousand. On a live network only the first kind is seen.
    pub fn callback_failures(&self) -> Result<Vec<CallbackFailure>> {
        self.block_on(|group| async move {
            group.settle().await?;
            Ok(group.router.failures.lock().clone())
        })
    }

    /// Waits until each online agent has accepted or refused every public action that any of them
    /// holds. Agents that share a conductor always agree.
    ///
    /// After `limit`, [`StageError::NoAgreement`] says who lacks what. On a scripted network this
    /// [delivers everything](Self::deliver_all), and then passes or fails whatever the limit.
    pub fn wait_until_agreed(&self, limit: Duration) -> Result<()> {
        let cast = self.clone();
        block_on(async move { cast.wait_until_agreed_async(limit).await })
    }

    /// As [`wait_until_agreed`](Self::wait_until_agreed), without blocking.
    pub async fn wait_until_agreed_async(&self, limit: Duration) -> Result<()> {
        let waiting = move |group: Arc<ConductorGroup>| async move {
            group.router.pause();
            group.wait_until_agreed(limit).await
        };
        self.perform(waiting).await
    }

    /// Starts `work` on the conductors' runtime. It goes on if the returned future is dropped, but
    /// nobody waits for it past the end of the lease.
    pub(crate) fn perform<T, F, W>(
        &self,
        work: W,
    ) -> impl Future<Output = Result<T>> + Send + use<T, F, W>
    where
        T: Send + 'static,
        F: Future<Output = Result<T>> + Send + 'static,
        W: FnOnce(Arc<ConductorGroup>) -> F,
    {
        let group = self.0.group.lock().clone();
        let task = group.map(|group| run(work(group)));
        let shared = self.0.clone();
        // For the same reason as in `run`.
        unconstrained(async move {
            let task = task.ok_or(StageError::Revoked)?;
            let mut ended = shared.ended.subscribe();
            tokio::select! {
                biased;
                _ = ended.wait_for(|ended| *ended) => Err(StageError::Revoked),
                result = task => result,
            }
        })
    }

    pub(crate) fn block_on<T, F>(
        &self,
        work: impl FnOnce(Arc<ConductorGroup>) -> F + 'static,
    ) -> Result<T>
    where
        T: Send + 'static,
        F: Future<Output = Result<T>> + Send + 'static,
    {
        block_on(self.perform(work))
    }

    /// For work that neither waits nor runs a zome.
    fn group(&self) -> Result<Arc<ConductorGroup>> {
        self.0.group.lock().clone().ok_or(StageError::Revoked)
    }

    pub(crate) fn name_of(&self, key: &AgentPubKey) -> String {
        self.0.plan.name_of(key, &self.0.ids.keys)
    }

    pub(crate) fn count_call(&self) {
        self.0.zome_calls.fetch_add(1, Ordering::Relaxed);
    }

    /// Ends the lease or the set-up. Only the first caller gets the group.
    pub(crate) fn revoke(&self) -> Option<Arc<ConductorGroup>> {
        let group = self.0.group.lock().take();
        self.0.ended.send_replace(true);
        group
    }
}

impl std::fmt::Debug for Cast {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("Cast");
        fields.field("agents", &self.0.plan.agents);
        fields.field("folder", &self.0.folder).finish()
    }
}
