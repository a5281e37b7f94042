//! Runs the set-up on new conductors, and captures what it leaves.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use futures::future::try_join_all;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::blueprint::{Blueprint, Contents};
use crate::cache::files;
use crate::conductor::{Database, Pending, pending};
use crate::error::{BoxError, Result, StageError, warn};
use crate::plan::{Plan, Wiring};
use crate::runtime::{block_on, run};
use crate::troupe::{Troupe, conductor_folder};
use crate::{Cast, scratch};

/// Each peer validates all that the set-up wrote.
const AGREEMENT_LIMIT: Duration = Duration::from_secs(900);

pub(super) fn build<T: Serialize + DeserializeOwned>(
    plan: Arc<Plan>,
    set_up: impl FnOnce(&Cast) -> Result<T, BoxError>,
) -> Result<Arc<Blueprint>> {
    let (troupe, heads) = block_on(run(create(plan.clone())))?;
    let cast = Cast::new(troupe, heads);
    let ending = EndOnDrop(&cast);
    let output = set_up(&cast).map_err(StageError::SetUp)?;
    let output = rmp_serde::to_vec_named(&output).map_err(|e| StageError::SetUp(e.into()))?;
    decode::<T>(&output)?;
    let troupe = cast.revoke().and_then(|it| Arc::try_unwrap(it).ok());
    drop(ending);
    let troupe =
        troupe.ok_or_else(|| StageError::SetUp("it returned while a call was running".into()))?;

    block_on(run(async move {
        let folder = scratch::folder()?;
        capture(&troupe, folder.path(), &output).await?;
        let blueprint = Blueprint::read(plan.clone(), folder)?;
        if blueprint.is_pooled() && !troupe.is_spoiled() {
            troupe.resume_schedules().await?;
            blueprint.adopt(troupe).await?;
        } else {
            troupe.retire().await;
        }
        Ok(Arc::new(blueprint))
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
        if let Some(troupe) = self.0.revoke() {
            block_on(async move { troupe.retire().await });
        }
    }
}

async fn create(plan: Arc<Plan>) -> Result<(Troupe, Vec<crate::troupe::Head>)> {
    let troupe = Troupe::create(plan).await?;
    troupe.wait_until_agreed(AGREEMENT_LIMIT).await?;
    let heads = troupe.heads().await?;
    Ok((troupe, heads))
}

async fn capture(troupe: &Troupe, folder: &Path, output: &[u8]) -> Result<()> {
    for database in troupe.databases() {
        database.pause_schedule().await?;
    }
    // Each scheduled function runs at most once more, so this ends.
    let (has_schedule, _frozen) = loop {
        let before = pending_in(&troupe.databases()).await?;
        bring_to_rest(troupe).await?;
        let has_schedule = troupe.has_scheduled_functions().await?;
        // Peers go on exchanging receipts long after they agree.
        let (mut frozen, mut after) = (Vec::new(), Vec::new());
        for database in troupe.databases() {
            database.checkpoint().await?;
            let mut lock = database.freeze().await?;
            after.extend(pending(&mut *lock).await?);
            frozen.push(lock);
        }
        if before == after {
            break (has_schedule, frozen);
        }
    };
    let contents = Contents {
        roster: troupe.roster.clone(),
        heads: troupe.heads().await?.into(),
        has_schedule,
        state: troupe.board.state.lock().clone(),
    };
    tokio::task::block_in_place(|| {
        for (conductor, node) in troupe.nodes().iter().enumerate() {
            node.keystore.save()?;
            files::snapshot(&node.root, &conductor_folder(folder, conductor))?;
        }
        Blueprint::write(folder, &contents, output)
    })
}

async fn pending_in(databases: &[Database]) -> Result<Pending> {
    let mut all = Vec::new();
    for database in databases {
        all.extend(pending(&database.0).await?);
    }
    Ok(all)
}

/// Lets what the set-up began run to its end, and gives every agent the outcome.
async fn bring_to_rest(troupe: &Troupe) -> Result<()> {
    let nodes = troupe.nodes();
    try_join_all(nodes.iter().map(|node| node.finish_scheduler_round())).await?;
    if !troupe.settles(&nodes).await? {
        warn("a callback of the set-up is still running; the template holds its work so far");
        nodes.iter().for_each(|node| node.spoil());
    }
    try_join_all(nodes.iter().map(|node| node.definitions.checkpoint())).await?;
    match troupe.plan.wiring {
        Wiring::Shared => return Ok(()),
        Wiring::Live | Wiring::Scripted if troupe.plan.apart => troupe.share_writes().await?,
        Wiring::Live => {
            for agent in 0..troupe.plan.agents.len() {
                troupe.set_online(agent, true).await?;
            }
            troupe.wait_until_agreed(AGREEMENT_LIMIT).await?;
        }
        Wiring::Scripted => {
            troupe.heal()?;
            if !troupe.plan.undelivered {
                troupe.wait_until_agreed(AGREEMENT_LIMIT).await?;
            }
        }
    }
    if troupe.plan.wiring == Wiring::Scripted {
        return Ok(());
    }
    for database in troupe.databases() {
        database.mark_published().await?;
        database.index_for_gossip().await?;
    }
    Ok(())
}
