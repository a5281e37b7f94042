//! Runs the set-up on new conductors, and captures what it leaves.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::blueprint::{Blueprint, Contents};
use super::files;
use crate::error::{BoxError, Result, StageError};
use crate::plan::Plan;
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
        match plan.networked || troupe.is_spoiled() {
            true => troupe.retire().await,
            false => blueprint.adopt(troupe).await?,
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
    for node in troupe.nodes() {
        node.note_idle().await;
    }
    let heads = troupe.heads().await?;
    Ok((troupe, heads))
}

async fn capture(troupe: &Troupe, folder: &Path, output: &[u8]) -> Result<()> {
    let networked = troupe.plan.networked;
    for node in troupe.nodes() {
        if !node.settles().await || troupe.has_scheduled_functions().await? {
            troupe.spoil();
        }
    }
    if troupe.plan.apart {
        troupe.share_writes().await?;
    } else if networked {
        for agent in 0..troupe.plan.agents.len() {
            troupe.set_online(agent, true).await?;
        }
        troupe.wait_until_agreed(AGREEMENT_LIMIT).await?;
    }
    // Peers go on exchanging receipts long after they agree, and a schedule never stops.
    let mut frozen = Vec::new();
    for node in troupe.nodes() {
        for dna in node.dnas() {
            if networked {
                node.database(&dna).mark_published().await?;
                node.database(&dna).index_for_gossip().await?;
            }
            node.database(&dna).checkpoint().await?;
            frozen.push(node.database(&dna).freeze().await?);
        }
        node.definitions.checkpoint().await?;
    }
    let contents = Contents {
        roster: troupe.roster.clone(),
        heads: troupe.heads().await?,
    };
    tokio::task::block_in_place(|| {
        for (conductor, node) in troupe.nodes().iter().enumerate() {
            files::snapshot(&node.root, &conductor_folder(folder, conductor))?;
        }
        Blueprint::write(folder, &contents, output)
    })
}
