//! This process's own copy of a template, and the conductors made from it.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use tokio::sync::OwnedSemaphorePermit;

use super::files;
use super::pool::Pool;
use crate::error::{At, During, Result, StageError};
use crate::plan::Plan;
use crate::troupe::{Head, Reset, Roster, Troupe};
use crate::{runtime, scratch};

const CONTENTS: &str = "contents.msgpack";
const OUTPUT: &str = "output.msgpack";
const SEAT_LIMIT: Duration = Duration::from_secs(600);

/// A blueprint's id, and the agents that do not validate.
type Kind = (u64, BTreeSet<String>);

static POOL: LazyLock<Pool<Kind, (Troupe, Reset)>> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    Pool::new((2 * cores).max(8))
});

/// What a template says of itself, beside its databases.
#[derive(Serialize, Deserialize)]
pub(super) struct Contents {
    pub roster: Arc<Roster>,
    pub heads: Vec<Head>,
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
    reset: Reset,
    _seat: Option<OwnedSemaphorePermit>,
}

impl Ticket {
    pub fn hand_back(self, troupe: Troupe) {
        if let Some((surplus, _)) = POOL.put(self.kind, (troupe, self.reset)) {
            runtime::spawn(async move { surplus.retire().await });
        }
    }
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

    /// Pools the conductor on which the template was built, which saves the first lease a start.
    pub(super) async fn adopt(&self, troupe: Troupe) -> Result<()> {
        let ticket = Ticket {
            kind: (self.id, BTreeSet::new()),
            reset: Reset::mark(&troupe).await?,
            _seat: None,
        };
        ticket.hand_back(troupe);
        Ok(())
    }

    pub(super) async fn dedicated(&self, unvalidated: &BTreeSet<String>) -> Result<Troupe> {
        let folder = scratch::folder()?;
        tokio::task::block_in_place(|| files::copy(self.path(), folder.path()))?;
        let (plan, roster) = (self.plan.clone(), self.contents.roster.clone());
        let troupe = Troupe::restore(plan, roster, folder, unvalidated).await?;
        // A scheduled function is entitled to write as soon as its conductor starts.
        if !troupe.has_scheduled_functions().await? {
            self.check_heads(&troupe).await?;
        }
        Ok(troupe)
    }

    pub(super) async fn lease(
        &self,
        unvalidated: &BTreeSet<String>,
    ) -> Result<(Troupe, Option<Ticket>)> {
        if self.plan.networked {
            return Ok((self.dedicated(unvalidated).await?, None));
        }
        let _seat = Some(POOL.seat(SEAT_LIMIT).await?);
        let kind = (self.id, unvalidated.clone());
        while let Some((troupe, reset)) = POOL.take(&kind) {
            let restored = async {
                reset.apply(&troupe).await?;
                self.check_heads(&troupe).await
            };
            match restored.await {
                Ok(()) => return Ok((troupe, Some(Ticket { kind, reset, _seat }))),
                Err(doubt) => tracing::info!(%doubt, "discarding a pooled conductor"),
            }
            runtime::spawn(async move { troupe.retire().await });
        }
        let troupe = self.dedicated(unvalidated).await?;
        let reset = Reset::mark(&troupe).await?;
        Ok((troupe, Some(Ticket { kind, reset, _seat })))
    }

    async fn check_heads(&self, troupe: &Troupe) -> Result<()> {
        if troupe.heads().await? == self.heads() {
            return Ok(());
        }
        let reason = "a chain head is not the template's";
        Err(StageError::conductor("restore the template", reason))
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
        altered.contents.heads.clear();

        let restore = async move { altered.dedicated(&BTreeSet::new()).await.map(drop) };
        let error = block_on(runtime::run(restore)).unwrap_err().to_string();
        assert!(
            error.contains("a chain head is not the template's"),
            "{error}"
        );
    }
}
