//! The conductors that wait between leases.
//!
//! One of a scripted network belongs to no template. It has an agent's app, and is loaded with the
//! state of whichever template, or build of the coordinators, wants it next. Any other conductor is
//! started on a template's own files, and serves only that.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use futures::FutureExt;
use tokio::sync::OwnedSemaphorePermit;
use tokio::task::JoinHandle;

use super::identity::installation_of;
use super::pool::Pool;
use crate::error::{Result, StageError, warn};
use crate::group::{ConductorGroup, conductor_with_the_happ};
use crate::internals::cache::Key;
use crate::internals::conductor::{Mark, Node, SavedState};
use crate::internals::process::{exit, runtime};
use crate::plan::Plan;

/// In the place of a template's id: the marked state has no chains.
pub(super) const BEFORE_GENESIS: u64 = u64::MAX;
const PERMIT_LIMIT: Duration = Duration::from_secs(600);

static POOL: LazyLock<Pool<Kind, Returning>> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    Pool::new((2 * cores).max(8))
});

/// Conductors of one kind can stand in for each other.
#[derive(Clone, PartialEq)]
pub(super) enum Kind {
    /// It has the app that has this key.
    WithApp(Key),
    /// It holds this conductor's part of this template, and does or does not validate its writes.
    OfTemplate {
        template: u64,
        conductor: usize,
        validates: bool,
    },
}

impl Kind {
    pub fn with_app(plan: &Plan, agent: usize, unvalidated: &BTreeSet<String>) -> Self {
        Self::WithApp(installation_of(plan, agent, unvalidated))
    }
}

/// What is known of a conductor from one lease to the next.
pub(super) struct Reusable {
    /// Where it goes after this lease.
    pub kind: Kind,
    pub mark: Mark,
    /// The template whose state is marked.
    pub holds: Option<u64>,
    /// Of a conductor that belongs to no template.
    pub before_genesis: SavedState,
}

pub(super) type Conductor = (Arc<Node>, Reusable);

/// A conductor that is being reset. It comes to nothing if it cannot serve again.
struct Returning {
    holds: Option<u64>,
    reset: JoinHandle<Option<Conductor>>,
}

/// Takes a leased group's conductors back to the pool.
pub(crate) struct PoolReturn {
    /// One for each conductor, or none if they cannot be reset.
    pub(super) conductors: Vec<Reusable>,
    pub(super) _permit: Option<OwnedSemaphorePermit>,
}

/// Waits for the right to hold a lease.
pub(super) async fn permit() -> Result<OwnedSemaphorePermit> {
    POOL.permit(PERMIT_LIMIT).await
}

/// An idle conductor of this kind, and best one that holds the template `wanted`.
pub(super) async fn idle(kind: &Kind, wanted: Option<u64>) -> Option<Conductor> {
    while let Some(returning) = POOL.take(kind, |it| (it.holds == wanted, it.reset.is_finished())) {
        if let Ok(Some(conductor)) = returning.reset.await {
            return Some(conductor);
        }
    }
    None
}

/// A new conductor for an agent of a scripted network.
pub(super) async fn new_with_app(
    plan: &Arc<Plan>,
    agent: usize,
    unvalidated: &BTreeSet<String>,
) -> Result<Conductor> {
    let node = conductor_with_the_happ(plan, agent, unvalidated).await?;
    let mark = Mark::of(&node).await?;
    let reusable = Reusable {
        kind: Kind::with_app(plan, agent, unvalidated),
        before_genesis: mark.save_without_chains().await?,
        mark,
        holds: None,
    };
    Ok((node, reusable))
}

/// A conductor of a scripted network that has an agent's app, and whose cells hold nothing.
pub(super) async fn before_genesis(plan: &Arc<Plan>, agent: usize) -> Result<Conductor> {
    let none = BTreeSet::new();
    let (node, mut reusable) =
        match idle(&Kind::with_app(plan, agent, &none), Some(BEFORE_GENESIS)).await {
            Some(found) => found,
            None => {
                plan.progress
                    .tell(&format!("installing the hApp for {}", plan.agents[agent]));
                new_with_app(plan, agent, &none).await?
            }
        };
    if reusable.holds.take() != Some(BEFORE_GENESIS) {
        reusable.mark.load(&node, &reusable.before_genesis).await?;
    }
    Ok((node, reusable))
}

impl PoolReturn {
    /// Takes in the conductors of another group, which have joined this one's.
    pub fn absorb(&mut self, other: Self) {
        self.conductors.extend(other.conductors);
    }

    /// Resets the conductors at once, so that nothing of their lease goes on running in the pool.
    pub fn hand_back(self, group: ConductorGroup) {
        if self.conductors.is_empty() {
            return drop(runtime::spawn(async move { group.shut_down().await }));
        }
        let (nodes, conductors) = (group.nodes(), self.conductors.into_iter().map(Arc::new));
        let conductors = Vec::from_iter(conductors);
        let preparing = runtime::spawn(prepare(group, conductors.clone()));
        let prepared = preparing.map(|it| it.unwrap_or(false)).shared();
        for (node, reusable) in nodes.into_iter().zip(conductors) {
            let (kind, holds, is_lost) = (
                reusable.kind.clone(),
                reusable.holds,
                node.is_unresettable(),
            );
            let reset = runtime::spawn(reset(node, reusable, prepared.clone()));
            let surplus = (!is_lost).then(|| POOL.put(kind, Returning { holds, reset }));
            if let Some(surplus) = surplus.flatten() {
                runtime::spawn(async move {
                    if let Ok(Some((node, _))) = surplus.reset.await {
                        node.discard().await;
                    }
                });
            }
        }
    }
}

async fn prepare(group: ConductorGroup, conductors: Vec<Arc<Reusable>>) -> bool {
    let marks = Vec::from_iter(conductors.iter().map(|it| &it.mark));
    group
        .prepare_reset(&marks)
        .await
        .inspect_err(throw_away)
        .is_ok()
}

async fn reset(
    node: Arc<Node>,
    reusable: Arc<Reusable>,
    prepared: impl Future<Output = bool>,
) -> Option<Conductor> {
    if prepared.await
        && !node.is_unresettable()
        && reusable
            .mark
            .undo(&node)
            .await
            .inspect_err(throw_away)
            .is_ok()
        && let Some(reusable) = Arc::into_inner(reusable)
    {
        return Some((node, reusable));
    }
    runtime::spawn(async move { node.discard().await });
    None
}

pub(super) fn throw_away(error: &StageError) {
    if !exit::has_begun() {
        warn(&format!("a conductor is thrown away: {error}"));
    }
}
