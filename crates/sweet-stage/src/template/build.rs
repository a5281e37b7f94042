//! Runs the set-up on new conductors, and captures what it leaves.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use futures::future::try_join_all;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::conductors::{PoolReturn, Reusable, before_genesis};
use super::lease::LeaseGuard;
use super::snapshot::{Contents, Form, Snapshot, compile_meanwhile, state_file};
use crate::cast::Cast;
use crate::error::{At, BoxError, During, Result, StageError, warn};
use crate::group::{ConductorGroup, Head, conductor_folder};
use crate::internals::cache::files;
use crate::internals::process::runtime::{block_on, run};
use crate::internals::process::scratch;
use crate::plan::{Plan, Topology};

/// Each peer validates all that the set-up wrote.
const AGREEMENT_LIMIT: Duration = Duration::from_secs(900);

pub(super) fn build<T: Serialize + DeserializeOwned>(
    plan: Arc<Plan>,
    set_up: impl FnOnce(&Cast) -> Result<T, BoxError>,
) -> Result<Arc<Snapshot>> {
    let (group, conductors, heads) = block_on(run(create(plan.clone())))?;
    let cast = Cast::new(group, heads);
    let mut ending = EndOnDrop(LeaseGuard {
        cast: cast.clone(),
        pool_return: Some(PoolReturn {
            conductors,
            _permit: None,
        }),
    });
    let output = set_up(&cast).map_err(StageError::SetUp)?;
    let output = rmp_serde::to_vec_named(&output).map_err(|e| StageError::SetUp(e.into()))?;
    decode::<T>(&output)?;
    let group = cast.revoke().and_then(|it| Arc::try_unwrap(it).ok());
    let conductors = ending
        .0
        .pool_return
        .take()
        .map_or(Vec::new(), |it| it.conductors);
    let group =
        group.ok_or_else(|| StageError::SetUp("it returned while a call was running".into()))?;

    block_on(run(async move {
        let folder = scratch::folder()?;
        let (form, heads) = match save_states(&group, &conductors, folder.path()).await? {
            true => (Form::States, group.heads().await?),
            false => copy_folders(&group, folder.path()).await?,
        };
        let contents = Contents {
            ids: group.ids.clone(),
            heads: heads.into(),
            form,
            state: group.router.state.lock().clone(),
        };
        tokio::task::block_in_place(|| Snapshot::write(folder.path(), &contents, &output))?;
        let snapshot = Snapshot::read(plan.clone(), folder)?;
        if snapshot.is_pooled() && !group.is_unresettable() {
            if form != Form::States {
                group.resume_schedules().await?;
            }
            snapshot.adopt(group, conductors).await?;
        } else {
            group.shut_down().await;
        }
        Ok(Arc::new(snapshot))
    }))
}

pub(super) fn decode<T: DeserializeOwned>(output: &[u8]) -> Result<T> {
    rmp_serde::from_slice(output).map_err(|error| {
        let kind = std::any::type_name::<T>();
        StageError::SetUp(format!("its result cannot be read back as {kind}: {error}").into())
    })
}

/// If the set-up fails or panics, stops those conductors that do not go back to the pool.
struct EndOnDrop(LeaseGuard);

impl Drop for EndOnDrop {
    fn drop(&mut self) {
        let is_pooled = (self.0.pool_return.as_ref()).is_some_and(|it| !it.conductors.is_empty());
        if let Some(group) = (!is_pooled).then(|| self.0.cast.revoke()).flatten() {
            block_on(async move { group.shut_down().await });
        }
    }
}

/// Also gives what the pool knows of a scripted network's conductors.
async fn create(plan: Arc<Plan>) -> Result<(ConductorGroup, Vec<Reusable>, Vec<Head>)> {
    let (group, known) = match plan.topology {
        Topology::Shared | Topology::Live => (ConductorGroup::create(plan).await?, Vec::new()),
        Topology::Scripted => {
            compile_meanwhile(&plan);
            let each = (0..plan.agents.len()).map(|agent| before_genesis(&plan, agent));
            let (nodes, known) = try_join_all(Vec::from_iter(each))
                .await?
                .into_iter()
                .unzip();
            (ConductorGroup::from_genesis(plan, nodes).await?, known)
        }
    };
    group.wait_until_agreed(AGREEMENT_LIMIT).await?;
    let heads = group.heads().await?;
    Ok((group, known, heads))
}

/// Gives false, and saves nothing, if the network is not scripted or its set-up has changed an app.
async fn save_states(group: &ConductorGroup, known: &[Reusable], folder: &Path) -> Result<bool> {
    let nodes = group.nodes();
    if known.is_empty() || nodes.iter().any(|node| node.is_unresettable()) {
        return Ok(false);
    }
    bring_to_rest(group).await?;
    let each = nodes.iter().zip(known).map(|(node, it)| it.mark.save(node));
    let states: Option<Vec<_>> = try_join_all(Vec::from_iter(each))
        .await?
        .into_iter()
        .collect();
    for (conductor, state) in states.iter().flatten().enumerate() {
        let bytes = rmp_serde::to_vec_named(state).during("describe the template")?;
        std::fs::write(state_file(folder, conductor), bytes).at(folder)?;
    }
    Ok(states.is_some())
}

async fn copy_folders(group: &ConductorGroup, folder: &Path) -> Result<(Form, Vec<Head>)> {
    let nodes = group.nodes();
    for database in group.databases() {
        database.pause_schedule().await?;
    }
    // Each scheduled function runs at most once more, so this ends.
    let (has_schedule, _frozen) = loop {
        let mut before = Vec::new();
        for database in group.databases() {
            before.extend(database.pending().await?);
        }
        try_join_all(nodes.iter().map(|node| node.finish_scheduler_round())).await?;
        bring_to_rest(group).await?;
        try_join_all(nodes.iter().map(|node| node.definitions.checkpoint())).await?;
        let has_schedule = group.has_scheduled_functions().await?;
        // Peers go on exchanging receipts long after they agree.
        let (mut frozen, mut after) = (Vec::new(), Vec::new());
        for database in group.databases() {
            database.checkpoint().await?;
            let lock = database.freeze().await?;
            after.extend_from_slice(&lock.pending);
            frozen.push(lock);
        }
        if before == after {
            break (has_schedule, frozen);
        }
    };
    for (conductor, node) in nodes.iter().enumerate() {
        node.keystore.save()?;
        let copy = conductor_folder(folder, conductor);
        tokio::task::block_in_place(|| files::snapshot(node.root(), &copy))?;
    }
    let form = if has_schedule {
        Form::FoldersWithSchedule
    } else {
        Form::Folders
    };
    Ok((form, group.heads().await?))
}

/// Lets what the set-up began run to its end, and gives every agent the outcome.
async fn bring_to_rest(group: &ConductorGroup) -> Result<()> {
    let nodes = group.nodes();
    if !group.settles(&nodes).await? {
        warn("a callback of the set-up is still running; the template holds its work so far");
        nodes.iter().for_each(|node| node.mark_unresettable());
    }
    match group.plan.topology {
        Topology::Shared => return Ok(()),
        Topology::Live | Topology::Scripted if group.plan.apart => group.share_writes().await?,
        Topology::Live => {
            for agent in 0..group.plan.agents.len() {
                group.set_online(agent, true).await?;
            }
            group.wait_until_agreed(AGREEMENT_LIMIT).await?;
        }
        Topology::Scripted => {
            group.heal()?;
            if !group.plan.undelivered {
                group.wait_until_agreed(AGREEMENT_LIMIT).await?;
            }
        }
    }
    if group.plan.topology == Topology::Scripted {
        return Ok(());
    }
    for database in group.databases() {
        database.mark_published().await?;
        database.index_for_gossip().await?;
    }
    Ok(())
}
