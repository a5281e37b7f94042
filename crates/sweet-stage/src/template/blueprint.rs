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
use crate::cache::files;
use crate::conductor::Node;
use crate::error::{At, During, Result, StageError, warn};
use crate::plan::{Plan, Wiring};
use crate::switchboard::NetworkState;
use crate::troupe::{Head, Reset, Roster, Troupe, conductor_folder};
use crate::{exit, runtime, scratch};

const CONTENTS: &str = "contents.msgpack";
const OUTPUT: &str = "output.msgpack";
const SEAT_LIMIT: Duration = Duration::from_secs(600);

/// A blueprint's id, and the agents that do not validate.
type Kind = (u64, BTreeSet<String>);

/// A troupe that is being reset. It comes to nothing if it cannot serve again.
type Returning = JoinHandle<Option<(Troupe, Reset)>>;

static POOL: LazyLock<Pool<Kind, Returning>> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    Pool::new((2 * cores).max(8))
});

/// What a template says of itself, beside its databases.
#[derive(Serialize, Deserialize)]
pub(super) struct Contents {
    pub roster: Arc<Roster>,
    pub heads: Arc<[Head]>,
    /// Whether a function is scheduled. If so, the schedule is paused in the databases.
    pub has_schedule: bool,
    /// A scripted network's clock and seed, and what it has scheduled instead.
    pub state: NetworkState,
}

pub(crate) struct Blueprint {
    id: u64,
    plan: Arc<Plan>,
    folder: TempDir,
    contents: Contents,
    /// What the set-up returned, as MessagePack.
    pub(super) output: Vec<u8>,
}

/// Takes a leased troupe back to the pool.
pub(crate) struct Ticket {
    kind: Kind,
    /// None if the conductor cannot be reset.
    reset: Option<Reset>,
    heads: Arc<[Head]>,
    _seat: Option<OwnedSemaphorePermit>,
}

impl Ticket {
    /// Resets the troupe at once, so that nothing of its lease goes on running in the pool.
    pub fn hand_back(self, troupe: Troupe) {
        let Some(reset) = self.reset else {
            return drop(runtime::spawn(async move { troupe.retire().await }));
        };
        let conductors = troupe.plan.conductor_count();
        let returning = runtime::spawn(reset_or_retire(troupe, reset, self.heads));
        for surplus in POOL.put(self.kind, conductors, returning) {
            runtime::spawn(async move {
                if let Ok(Some((troupe, _))) = surplus.await {
                    troupe.retire().await;
                }
            });
        }
    }
}

async fn reset_or_retire(
    troupe: Troupe,
    reset: Reset,
    heads: Arc<[Head]>,
) -> Option<(Troupe, Reset)> {
    let restored = match reset.apply(&troupe).await {
        // The heads are checked when the spoiled conductors have been replaced.
        Ok(true) if troupe.nodes().iter().any(|node| node.is_spoiled()) => Ok(true),
        Ok(true) => check_heads(&troupe, &heads).await.map(|()| true),
        other => other,
    };
    match restored {
        Ok(true) => return Some((troupe, reset)),
        Err(doubt) if !exit::has_begun() => warn(&format!("a conductor is thrown away: {doubt}")),
        Ok(false) | Err(_) => {}
    }
    runtime::spawn(async move { troupe.retire().await });
    None
}

async fn check_heads(troupe: &Troupe, heads: &[Head]) -> Result<()> {
    if troupe.heads().await? == heads {
        return Ok(());
    }
    let reason = "a chain head is not the template's";
    Err(StageError::conductor("restore the template", reason))
}

impl Blueprint {
    /// Completes a folder of conductor snapshots.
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
    pub(super) async fn adopt(&self, troupe: Troupe) -> Result<()> {
        let reset = Reset::mark(&troupe).await?;
        self.ticket(&BTreeSet::new(), Some(reset), None)
            .hand_back(troupe);
        Ok(())
    }

    fn ticket(
        &self,
        unvalidated: &BTreeSet<String>,
        reset: Option<Reset>,
        seat: Option<OwnedSemaphorePermit>,
    ) -> Ticket {
        Ticket {
            kind: (self.id, unvalidated.clone()),
            reset,
            heads: self.contents.heads.clone(),
            _seat: seat,
        }
    }

    /// Whether its conductors can be reset. A scheduled function may write at any moment.
    pub(super) fn is_pooled(&self) -> bool {
        self.plan.wiring != Wiring::Live && !self.contents.has_schedule
    }

    pub(super) async fn dedicated(&self, unvalidated: &BTreeSet<String>) -> Result<Troupe> {
        let folder = scratch::folder()?;
        tokio::task::block_in_place(|| files::copy(self.path(), folder.path()))?;
        let (plan, roster) = (self.plan.clone(), self.contents.roster.clone());
        let state = self.contents.state.clone();
        let troupe = Troupe::restore(plan, roster, state, folder, unvalidated).await?;
        // A scheduled function is entitled to write as soon as its conductor starts.
        if !self.contents.has_schedule {
            check_heads(&troupe, self.heads()).await?;
        }
        troupe.resume_schedules().await?;
        Ok(troupe)
    }

    pub(super) async fn lease(
        &self,
        unvalidated: &BTreeSet<String>,
    ) -> Result<(Troupe, Option<Ticket>)> {
        if self.plan.wiring == Wiring::Live {
            return Ok((self.dedicated(unvalidated).await?, None));
        }
        let seat = Some(POOL.seat(SEAT_LIMIT).await?);
        let kind = (self.id, unvalidated.clone());
        while let Some(returning) = POOL.take(&kind, Returning::is_finished) {
            if let Ok(Some((troupe, mut reset))) = returning.await {
                self.mend(&troupe, &mut reset).await?;
                return Ok((troupe, Some(self.ticket(unvalidated, Some(reset), seat))));
            }
        }
        let troupe = self.dedicated(unvalidated).await?;
        let reset = match self.is_pooled() {
            true => Some(Reset::mark(&troupe).await?),
            false => None,
        };
        Ok((troupe, Some(self.ticket(unvalidated, reset, seat))))
    }

    /// Starts anew those conductors of a scripted network that its last lease spoiled.
    async fn mend(&self, troupe: &Troupe, reset: &mut Reset) -> Result<()> {
        let spoiled = troupe.nodes().into_iter().enumerate();
        let spoiled = spoiled.filter(|(_, node)| node.is_spoiled());
        let starts = spoiled.map(|(conductor, old)| async move {
            // A new folder, since the old conductor's connections still know their files by name.
            let root = tempfile::tempdir_in(troupe.folder())
                .at(troupe.folder())?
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
            reset.replace(troupe, conductor, node).await?;
        }
        check_heads(troupe, self.heads()).await
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Happ, Stage, block_on};

    #[test]
    fn a_restore_with_another_chain_head_is_refused() {
        let happ = Happ::from_dna_manifest(notes_happ::DNA_MANIFEST, notes_happ::WASMS).unwrap();
        let true_one = Stage::new(happ).template().unwrap().blueprint;
        let copy = scratch::folder().unwrap();
        files::copy(true_one.path(), copy.path()).unwrap();
        let mut altered = Blueprint::read(true_one.plan.clone(), copy).unwrap();
        altered.contents.heads = Arc::new([]);

        let restore = async move { altered.dedicated(&BTreeSet::new()).await.map(drop) };
        let error = block_on(runtime::run(restore)).unwrap_err().to_string();
        assert!(
            error.contains("a chain head is not the template's"),
            "{error}"
        );
    }
}
