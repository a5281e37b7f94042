//! This process's own copy of a template, and the conductors made from it.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use futures::future::try_join_all;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use tokio::sync::OwnedSemaphorePermit;
use tokio::task::JoinHandle;

use super::pool::Pool;
use crate::error::{At, During, Result, StageError, warn};
use crate::group::{AgentIds, ConductorGroup, Head, Reset, conductor_folder};
use crate::internals::cache::files;
use crate::internals::conductor::Node;
use crate::internals::process::{exit, runtime, scratch};
use crate::internals::routing::NetworkState;
use crate::plan::{Plan, Topology};

const CONTENTS: &str = "contents.msgpack";
const OUTPUT: &str = "output.msgpack";
const PERMIT_LIMIT: Duration = Duration::from_secs(600);

/// A snapshot's id, and the agents that do not validate.
type Kind = (u64, BTreeSet<String>);

/// A group that is being reset. It comes to nothing if it cannot serve again.
type Returning = JoinHandle<Option<(ConductorGroup, Reset)>>;

static POOL: LazyLock<Pool<Kind, Returning>> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    Pool::new((2 * cores).max(8))
});

/// What a template says of itself, beside its databases.
#[derive(Serialize, Deserialize)]
pub(super) struct Contents {
    pub ids: Arc<AgentIds>,
    pub heads: Arc<[Head]>,
    /// Whether a function is scheduled. If so, the schedule is paused in the databases.
    pub has_schedule: bool,
    /// A scripted network's clock and seed, and what it has scheduled instead.
    pub state: NetworkState,
}

pub(crate) struct Snapshot {
    id: u64,
    plan: Arc<Plan>,
    folder: TempDir,
    contents: Contents,
    /// What the set-up returned, as MessagePack.
    pub(super) output: Vec<u8>,
}

/// Takes a leased group back to the pool.
pub(crate) struct PoolReturn {
    kind: Kind,
    /// None if the conductor cannot be reset.
    reset: Option<Reset>,
    heads: Arc<[Head]>,
    _permit: Option<OwnedSemaphorePermit>,
}

impl PoolReturn {
    /// Resets the group at once, so that nothing of its lease goes on running in the pool.
    pub fn hand_back(self, group: ConductorGroup) {
        let Some(reset) = self.reset else {
            return drop(runtime::spawn(async move { group.shut_down().await }));
        };
        let conductors = group.plan.conductor_count();
        let returning = runtime::spawn(reset_or_shut_down(group, reset, self.heads));
        for surplus in POOL.put(self.kind, conductors, returning) {
            runtime::spawn(async move {
                if let Ok(Some((group, _))) = surplus.await {
                    group.shut_down().await;
                }
            });
        }
    }
}

async fn reset_or_shut_down(
    group: ConductorGroup,
    reset: Reset,
    heads: Arc<[Head]>,
) -> Option<(ConductorGroup, Reset)> {
    let restored = match reset.apply(&group).await {
        // The heads are checked when the unresettable conductors have been replaced.
        Ok(true) if group.nodes().iter().any(|node| node.is_unresettable()) => Ok(true),
        Ok(true) => check_heads(&group, &heads).await.map(|()| true),
        other => other,
    };
    match restored {
        Ok(true) => return Some((group, reset)),
        Err(error) if !exit::has_begun() => warn(&format!("a conductor is thrown away: {error}")),
        Ok(false) | Err(_) => {}
    }
    runtime::spawn(async move { group.shut_down().await });
    None
}

async fn check_heads(group: &ConductorGroup, heads: &[Head]) -> Result<()> {
    if group.heads().await? == heads {
        return Ok(());
    }
    let reason = "a chain head is not the template's";
    Err(StageError::conductor("restore the template", reason))
}

impl Snapshot {
    /// Completes a folder of copies of conductors' data.
    pub(super) fn write(folder: &Path, contents: &Contents, output: &[u8]) -> Result<()> {
        let contents = rmp_serde::to_vec_named(contents).during("describe the template")?;
        std::fs::write(folder.join(CONTENTS), contents).at(folder)?;
        std::fs::write(folder.join(OUTPUT), output).at(folder)?;
        files::seal(folder)
    }

    pub(super) fn read(plan: Arc<Plan>, folder: TempDir) -> Result<Self> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let read = |name| std::fs::read(folder.path().join(name)).at(folder.path());
        Ok(Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            plan,
            contents: rmp_serde::from_slice(&read(CONTENTS)?).during("read the template")?,
            output: read(OUTPUT)?,
            folder,
        })
    }

    pub(super) fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn heads(&self) -> &[Head] {
        &self.contents.heads
    }

    /// Pools the conductors on which the template was built, which saves the first lease a start.
    pub(super) async fn adopt(&self, group: ConductorGroup) -> Result<()> {
        let reset = Reset::mark(&group).await?;
        self.pool_return(&BTreeSet::new(), Some(reset), None)
            .hand_back(group);
        Ok(())
    }

    fn pool_return(
        &self,
        unvalidated: &BTreeSet<String>,
        reset: Option<Reset>,
        permit: Option<OwnedSemaphorePermit>,
    ) -> PoolReturn {
        PoolReturn {
            kind: (self.id, unvalidated.clone()),
            reset,
            heads: self.contents.heads.clone(),
            _permit: permit,
        }
    }

    /// Whether its conductors can be reset. A scheduled function may write at any moment.
    pub(super) fn is_pooled(&self) -> bool {
        self.plan.topology != Topology::Live && !self.contents.has_schedule
    }

    pub(super) async fn dedicated(&self, unvalidated: &BTreeSet<String>) -> Result<ConductorGroup> {
        let folder = scratch::folder()?;
        tokio::task::block_in_place(|| files::copy(self.path(), folder.path()))?;
        let (plan, ids) = (self.plan.clone(), self.contents.ids.clone());
        let state = self.contents.state.clone();
        let group = ConductorGroup::restore(plan, ids, state, folder, unvalidated).await?;
        // A scheduled function is entitled to write as soon as its conductor starts.
        if !self.contents.has_schedule {
            check_heads(&group, self.heads()).await?;
        }
        group.resume_schedules().await?;
        Ok(group)
    }

    pub(super) async fn lease(
        &self,
        unvalidated: &BTreeSet<String>,
    ) -> Result<(ConductorGroup, Option<PoolReturn>)> {
        if self.plan.topology == Topology::Live {
            return Ok((self.dedicated(unvalidated).await?, None));
        }
        let permit = Some(POOL.permit(PERMIT_LIMIT).await?);
        let kind = (self.id, unvalidated.clone());
        while let Some(returning) = POOL.take(&kind, Returning::is_finished) {
            if let Ok(Some((group, mut reset))) = returning.await {
                self.replace_unresettable(&group, &mut reset).await?;
                return Ok((
                    group,
                    Some(self.pool_return(unvalidated, Some(reset), permit)),
                ));
            }
        }
        let group = self.dedicated(unvalidated).await?;
        let reset = match self.is_pooled() {
            true => Some(Reset::mark(&group).await?),
            false => None,
        };
        Ok((group, Some(self.pool_return(unvalidated, reset, permit))))
    }

    /// Starts anew those conductors of a scripted network that its last lease left unresettable.
    async fn replace_unresettable(&self, group: &ConductorGroup, reset: &mut Reset) -> Result<()> {
        let unresettable = group.nodes().into_iter().enumerate();
        let unresettable = unresettable.filter(|(_, node)| node.is_unresettable());
        let starts = unresettable.map(|(conductor, old)| async move {
            // A new folder, since the old conductor's connections still know their files by name.
            let root = tempfile::tempdir_in(group.folder())
                .at(group.folder())?
                .keep();
            let original = conductor_folder(self.path(), conductor);
            tokio::task::block_in_place(|| files::copy(&original, &root))?;
            let node = Node::start(&root, old.settings.clone()).await?;
            Ok::<_, StageError>((conductor, node))
        });
        let started = try_join_all(starts.collect::<Vec<_>>()).await?;
        if started.is_empty() {
            return Ok(());
        }
        for (conductor, node) in started {
            reset.replace(group, conductor, node).await?;
        }
        check_heads(group, self.heads()).await
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Happ, Stage, block_on};

    #[test]
    fn a_restore_with_another_chain_head_is_refused() {
        let happ = Happ::from_dna_manifest(notes_happ::DNA_MANIFEST, notes_happ::WASMS).unwrap();
        let true_one = Stage::new(happ).template().unwrap().snapshot;
        let copy = scratch::folder().unwrap();
        files::copy(true_one.path(), copy.path()).unwrap();
        let mut altered = Snapshot::read(true_one.plan.clone(), copy).unwrap();
        altered.contents.heads = Arc::new([]);

        let restore = async move { altered.dedicated(&BTreeSet::new()).await.map(drop) };
        let error = block_on(runtime::run(restore)).unwrap_err().to_string();
        assert!(
            error.contains("a chain head is not the template's"),
            "{error}"
        );
    }
}
