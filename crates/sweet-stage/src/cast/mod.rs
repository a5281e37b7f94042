//! What a test holds: handles that stop working when their lease ends.

mod agent;
mod clock;
mod clones;
mod incidents;
mod script;
mod serve;
mod signals;
mod zome;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use holochain::prelude::AgentPubKey;
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::task::coop::unconstrained;

pub use agent::Agent;
pub use clones::NewClone;
pub use serve::{Endpoint, Origins};
pub use zome::Zome;

use crate::error::{Result, StageError};
use crate::plan::Plan;
use crate::runtime::{block_on, run};
use crate::troupe::{Head, Roster, Troupe};
use crate::{CallbackFailure, Coordinator};

/// The agents of one lease, or of a set-up.
///
/// Clone it and send it anywhere. When the lease ends, it and every [`Agent`] and [`Zome`] made
/// from it answer `Revoked`, so a thread left over from one test cannot touch the next.
#[derive(Clone)]
pub struct Cast(Arc<Session>);

struct Session {
    plan: Arc<Plan>,
    roster: Arc<Roster>,
    first_heads: Vec<Head>,
    /// Of the conductors' data.
    folder: PathBuf,
    /// Each piece of work holds a clone while it runs, so a sole owner knows that none does.
    troupe: Mutex<Option<Arc<Troupe>>>,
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
    pub(crate) fn new(troupe: Troupe, first_heads: Vec<Head>) -> Self {
        Self(Arc::new(Session {
            plan: troupe.plan.clone(),
            roster: troupe.roster.clone(),
            first_heads,
            folder: troupe.folder().to_owned(),
            troupe: Mutex::new(Some(Arc::new(troupe))),
            ended: watch::Sender::new(false),
            zome_calls: AtomicU64::new(0),
        }))
    }

    /// A zome of the first agent; see [`Agent::zome`].
    pub fn zome(&self, name: &str) -> Zome {
        Agent::new(self.clone(), 0).zome(name)
    }

    /// The agent of this name.
    pub fn agent(&self, name: &str) -> Result<Agent> {
        let names = self.0.plan.agents.iter().map(String::as_str);
        match names.clone().position(|known| known == name) {
            Some(index) => Ok(Agent::new(self.clone(), index)),
            None => Err(StageError::unknown("agent", name, names)),
        }
    }

    /// Every agent, in the order given to [`Stage::agents`](crate::Stage::agents).
    pub fn agents(&self) -> Vec<Agent> {
        let indexes = 0..self.0.plan.agents.len();
        indexes.map(|it| Agent::new(self.clone(), it)).collect()
    }

    /// Adds a coordinator zome for every agent, until the lease ends.
    pub fn add_coordinator(&self, coordinator: Coordinator) -> Result<()> {
        let coordinator = self.0.plan.happ.place(coordinator)?;
        self.block_on(|troupe| async move { troupe.add_coordinator(coordinator).await })
    }

    /// How many calls were made and actions written.
    pub fn counts(&self) -> Result<Counts> {
        let heads = self.block_on(|troupe| async move { troupe.heads().await })?;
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
        self.block_on(|troupe| async move { troupe.settle().await })
    }

    /// Settles, and gives each `post_commit`, `recv_remote_signal` and scheduled function that has
    /// failed since the lease began, up to a thousand. On a live network only the first kind is seen.
    pub fn callback_failures(&self) -> Result<Vec<CallbackFailure>> {
        self.block_on(|troupe| async move {
            troupe.settle().await?;
            Ok(troupe.board.failures.lock().clone())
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
        let waiting = move |troupe: Arc<Troupe>| async move {
            troupe.board.pause();
            troupe.wait_until_agreed(limit).await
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
        W: FnOnce(Arc<Troupe>) -> F,
    {
        let troupe = self.0.troupe.lock().clone();
        let task = troupe.map(|troupe| run(work(troupe)));
        let session = self.0.clone();
        // For the same reason as in `run`.
        unconstrained(async move {
            let task = task.ok_or(StageError::Revoked)?;
            let mut ended = session.ended.subscribe();
            tokio::select! {
                biased;
                _ = ended.wait_for(|ended| *ended) => Err(StageError::Revoked),
                result = task => result,
            }
        })
    }

    pub(crate) fn block_on<T, F>(&self, work: impl FnOnce(Arc<Troupe>) -> F + 'static) -> Result<T>
    where
        T: Send + 'static,
        F: Future<Output = Result<T>> + Send + 'static,
    {
        block_on(self.perform(work))
    }

    /// For work that neither waits nor runs a zome.
    fn troupe(&self) -> Result<Arc<Troupe>> {
        self.0.troupe.lock().clone().ok_or(StageError::Revoked)
    }

    pub(crate) fn name_of(&self, key: &AgentPubKey) -> String {
        self.0.plan.name_of(key, &self.0.roster.keys)
    }

    pub(crate) fn count_call(&self) {
        self.0.zome_calls.fetch_add(1, Ordering::Relaxed);
    }

    /// Ends the session. Only the first caller gets the troupe.
    pub(crate) fn revoke(&self) -> Option<Arc<Troupe>> {
        let troupe = self.0.troupe.lock().take();
        self.0.ended.send_replace(true);
        troupe
    }
}

impl std::fmt::Debug for Cast {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("Cast");
        fields.field("agents", &self.0.plan.agents);
        fields.field("folder", &self.0.folder).finish()
    }
}
