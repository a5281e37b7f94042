//! This process's own copy of a template, and the conductors made from it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use futures::future::try_join_all;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::conductors::{self, Conductor, Kind, PoolReturn, Reusable};
use crate::error::{At, During, Result, StageError};
use crate::group::{AgentIds, ConductorGroup, Head, conductor_folder, settings, start_on_a_copy};
use crate::internals::cache::files;
use crate::internals::compiled::all_compiled;
use crate::internals::conductor::{Mark, SavedState};
use crate::internals::process::runtime;
use crate::internals::routing::NetworkState;
use crate::plan::{Plan, Topology};

const CONTENTS: &str = "contents.msgpack";
const OUTPUT: &str = "output.msgpack";
/// Loading a larger state takes about as long as starting a conductor, so one that has it keeps it.
const LARGE_STATE_BYTES: u64 = 2 << 20;

/// What a template says of itself, beside its data.
#[derive(Serialize, Deserialize)]
pub(super) struct Contents {
    pub ids: Arc<AgentIds>,
    pub heads: Arc<[Head]>,
    pub form: Form,
    /// A scripted network's clock and seed, and what it has scheduled.
    pub state: NetworkState,
}

/// How a template holds its conductors.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Form {
    /// The state of each, which any conductor with the same app can load.
    States,
    /// The folder of each.
    Folders,
    /// As that, with a function on a schedule that is paused in the databases.
    FoldersWithSchedule,
}

pub(crate) struct Snapshot {
    id: u64,
    plan: Arc<Plan>,
    folder: TempDir,
    contents: Contents,
    /// What the set-up returned, as MessagePack.
    pub(super) output: Vec<u8>,
}

pub(super) fn state_file(template: &Path, conductor: usize) -> PathBuf {
    template.join(format!("{conductor}.msgpack"))
}

/// Compiles the zomes while the conductors start. Whoever needs one then waits for it, and is told of an error.
pub(super) fn compile_meanwhile(plan: &Arc<Plan>) {
    let plan = plan.clone();
    runtime::spawn(async move { all_compiled(&plan, |it| !it.is_integrity).await.map(drop) });
}

impl Snapshot {
    /// Completes a folder that has the conductors' data.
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

    /// Whether its conductors can be reset. A scheduled function may write at any moment.
    pub(super) fn is_pooled(&self) -> bool {
        self.plan.topology != Topology::Live && self.contents.form != Form::FoldersWithSchedule
    }

    /// Pools the conductors on which the template was built, which saves the first lease a start.
    /// `known` is what the pool knew of them.
    pub(super) async fn adopt(&self, group: ConductorGroup, known: Vec<Reusable>) -> Result<()> {
        let (mut known, mut conductors, all) = (known.into_iter(), Vec::new(), BTreeSet::new());
        for (conductor, node) in group.nodes().iter().enumerate() {
            let kind = self.kind(conductor, &all);
            conductors.push(
                match known.next().filter(|_| self.contents.form == Form::States) {
                    Some(mut reusable) => {
                        reusable.mark.renew(node).await?;
                        Reusable {
                            kind,
                            holds: Some(self.id),
                            ..reusable
                        }
                    }
                    None => self.reusable(kind, Mark::of(node).await?),
                },
            );
        }
        PoolReturn {
            conductors,
            _permit: None,
        }
        .hand_back(group);
        Ok(())
    }

    pub(super) async fn dedicated(&self, unvalidated: &BTreeSet<String>) -> Result<ConductorGroup> {
        if self.contents.form == Form::States {
            return Ok(self.assemble(unvalidated, false).await?.0);
        }
        let (plan, ids) = (self.plan.clone(), self.contents.ids.clone());
        let state = self.contents.state.clone();
        let group = ConductorGroup::restore(plan, ids, state, self.path(), unvalidated).await?;
        group.load_zomes().await?;
        // A scheduled function is entitled to write as soon as its conductor starts.
        if self.contents.form != Form::FoldersWithSchedule {
            self.check_heads(&group).await?;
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
        let _permit = Some(conductors::permit().await?);
        let (group, conductors) = match self.is_pooled() {
            true => self.assemble(unvalidated, true).await?,
            false => (self.dedicated(unvalidated).await?, Vec::new()),
        };
        Ok((
            group,
            Some(PoolReturn {
                conductors,
                _permit,
            }),
        ))
    }

    /// With `takes_idle`, of conductors from the pool where it has any.
    async fn assemble(
        &self,
        unvalidated: &BTreeSet<String>,
        mut takes_idle: bool,
    ) -> Result<(ConductorGroup, Vec<Reusable>)> {
        loop {
            let each = (0..self.plan.conductor_count())
                .map(|it| self.conductor(it, unvalidated, takes_idle));
            let (nodes, known) = try_join_all(Vec::from_iter(each))
                .await?
                .into_iter()
                .unzip();
            let (ids, state) = (self.contents.ids.clone(), self.contents.state.clone());
            let group = ConductorGroup::of(self.plan.clone(), ids, state, nodes, None)?;
            group.load_zomes().await?;
            match self.check_heads(&group).await {
                Err(error) if takes_idle => conductors::throw_away(&error),
                checked => return checked.map(|()| (group, known)),
            }
            group.shut_down().await;
            takes_idle = false;
        }
    }

    /// One that is in this template's state.
    async fn conductor(
        &self,
        conductor: usize,
        unvalidated: &BTreeSet<String>,
        takes_idle: bool,
    ) -> Result<Conductor> {
        let (plan, kind) = (&self.plan, self.kind(conductor, unvalidated));
        let idle = async |kind: &Kind| match takes_idle {
            true => conductors::idle(kind, Some(self.id)).await,
            false => None,
        };
        let (node, mut reusable) = match (idle(&kind).await, self.contents.form) {
            (Some(found), _) => found,
            (None, Form::States) => match idle(&Kind::with_app(plan, conductor, unvalidated)).await
            {
                Some(found) => found,
                None => {
                    compile_meanwhile(plan);
                    conductors::new_with_app(plan, conductor, unvalidated).await?
                }
            },
            (None, Form::Folders | Form::FoldersWithSchedule) => {
                let settings = settings(plan, conductor, &None, unvalidated);
                let node =
                    start_on_a_copy(conductor_folder(self.path(), conductor), settings).await?;
                for dna in node.dnas() {
                    node.database(&dna).resume_schedule().await?;
                }
                let reusable = self.reusable(kind.clone(), Mark::of(&node).await?);
                (node, reusable)
            }
        };
        if reusable.holds != Some(self.id) {
            let file = state_file(self.path(), conductor);
            let state = rmp_serde::from_slice(&std::fs::read(&file).at(&file)?);
            let state: SavedState = state.during("read the template")?;
            reusable.mark.load(&node, &state).await?;
        }
        Ok((
            node,
            Reusable {
                kind,
                holds: Some(self.id),
                ..reusable
            },
        ))
    }

    /// Of the conductors that hold this template.
    fn kind(&self, conductor: usize, unvalidated: &BTreeSet<String>) -> Kind {
        let size =
            || std::fs::metadata(state_file(self.path(), conductor)).map_or(0, |it| it.len());
        match self.contents.form == Form::States && size() < LARGE_STATE_BYTES {
            true => Kind::with_app(&self.plan, conductor, unvalidated),
            false => Kind::OfTemplate {
                template: self.id,
                conductor,
                validates: !unvalidated.contains(&self.plan.agents[conductor]),
            },
        }
    }

    /// For a conductor that was started on the template's files.
    fn reusable(&self, kind: Kind, mark: Mark) -> Reusable {
        Reusable {
            kind,
            mark,
            holds: Some(self.id),
            before_genesis: SavedState::default(),
        }
    }

    async fn check_heads(&self, group: &ConductorGroup) -> Result<()> {
        if group.heads().await? == self.heads() {
            return Ok(());
        }
        let reason = "a chain head is not the template's";
        Err(StageError::conductor("restore the template", reason))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::internals::process::scratch;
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
