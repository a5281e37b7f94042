//! Runs the set-up on new conductors, and captures what it leaves.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use futures::future::try_join_all;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::snapshot::{Contents, Snapshot};
use crate::cast::Cast;
use crate::error::{BoxError, Result, StageError, warn};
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
    let (group, heads) = block_on(run(create(plan.clone())))?;
    let cast = Cast::new(group, heads);
    let ending = EndOnDrop(&cast);
    let output = set_up(&cast).map_err(StageError::SetUp)?;
    let output = rmp_serde::to_vec_named(&output).map_err(|e| StageError::SetUp(e.into()))?;
    decode::<T>(&output)?;
    let group = cast.revoke().and_then(|it| Arc::try_unwrap(it).ok());
    drop(ending);
    let group =
        group.ok_or_else(|| StageError::SetUp("it returned while a call was running".into()))?;

    block_on(run(async move {
        let folder = scratch::folder()?;
        capture(&group, folder.path(), &output).await?;
        let snapshot = Snapshot::read(plan.clone(), folder)?;
        if snapshot.is_pooled() && !group.is_unresettable() {
            group.resume_schedules().await?;
            snapshot.adopt(group).await?;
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

/// Stops the conductors if the set-up fails or panics.
struct EndOnDrop<'a>(&'a Cast);

impl Drop for EndOnDrop<'_> {
    fn drop(&mut self) {
        if let Some(group) = self.0.revoke() {
            block_on(async move { group.shut_down().await });
        }
    }
}

async fn create(plan: Arc<Plan>) -> Result<(ConductorGroup, Vec<Head>)> {
    let group = ConductorGroup::create(plan).await?;
    group.wait_until_agreed(AGREEMENT_LIMIT).await?;
    let heads = group.heads().await?;
    Ok((group, heads))
}

async fn capture(group: &ConductorGroup, folder: &Path, output: &[u8]) -> Result<()> {
    for database in group.databases() {
        database.pause_schedule().await?;
    }
    // Each scheduled function runs at most once more, so this ends.
    let (has_schedule, _frozen) = loop {
        let mut before = Vec::new();
        for database in group.databases() {
            before.extend(database.pending().await?);
        }
        bring_to_rest(group).await?;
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
    let contents = Contents {
        ids: group.ids.clone(),
        heads: group.heads().await?.into(),
        has_schedule,
        state: group.router.state.lock().clone(),
    };
    tokio::task::block_in_place(|| {
        for (conductor, node) in group.nodes().iter().enumerate() {
            node.keystore.save()?;
            files::snapshot(&node.root, &conductor_folder(folder, conductor))?;
        }
        Snapshot::write(folder, &contents, output)
    })
}

/// Lets what the set-up began run to its end, and gives every agent the outcome.
async fn bring_to_rest(group: &ConductorGroup) -> Result<()> {
    let nodes = group.nodes();
    try_join_all(nodes.iter().map(|node| node.finish_scheduler_round())).await?;
    if !group.settles(&nodes).await? {
        warn("a callback of the set-up is still running; the template holds its work so far");
        nodes.iter().for_each(|node| node.mark_unresettable());
    }
    try_join_all(nodes.iter().map(|node| node.definitions.checkpoint())).await?;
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
