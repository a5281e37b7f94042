//! One receiver's part in a delivery.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use holochain::prelude::DnaHash;
use holochain_types::op::DhtOp;

use super::router::Router;
use super::runner::CellRunner;
use crate::error::{During, Result};
use crate::internals::conductor::Op;

pub(crate) const ACTION: &str = "deliver";
/// Ops arrive oldest first, in batches. Each round of validation takes up all that waits, so in one
/// heap a line of ops that each need the last would cost the square of its length.
const BATCH: usize = 96;

/// A receiver, and one of its DNAs.
pub(crate) type Address = (usize, DnaHash);

pub(crate) async fn open(
    router: &Arc<Router>,
    agent: usize,
    dna: &DnaHash,
) -> Result<Arc<CellRunner>> {
    let (scope, _) = router.new_scope();
    let runner = CellRunner::open(&scope.for_delivery(), agent, &router.cell(agent, dna)).await;
    runner.during(ACTION)
}

/// `load` has each op with its holder. Gives the ops whose authors want a receipt.
pub(crate) async fn receive(
    router: Arc<Router>,
    to: Address,
    mut load: Vec<(usize, Op)>,
) -> Result<Vec<Vec<u8>>> {
    let (agent, dna) = to;
    let runner = open(&router, agent, &dna).await?;
    let mut owed = router.node(agent).database(&dna).owed_receipts().await?;
    // As on a live network: an author asks for a receipt, and gossip does not.
    let is_published = |(holder, op): &&(usize, Op)| op.author == router.keys[*holder].get_raw_36();
    let published = load.iter().filter(is_published);
    owed.extend(published.map(|(_, op)| op.hash.clone()));
    load.sort_by(|(_, a), (_, b)| (a.written_at, &a.hash).cmp(&(b.written_at, &b.hash)));
    for batch in load.chunks(BATCH) {
        let mut ops = Vec::new();
        for held in batch.chunk_by(|(one, _), (other, _)| one == other) {
            let holder = held[0].0;
            let space = router.node(holder).space(&dna).await?;
            let ids = held.iter().map(|(_, op)| op.id()).collect();
            for sent in space.op_store().retrieve_ops(ids).await.during(ACTION)? {
                let op: DhtOp = rmp_serde::from_slice(&sent.op_data).during(ACTION)?;
                let wants_a_receipt = matches!(&op, DhtOp::ChainOp(op)
                    if *op.signed_action().data().author() == router.keys[holder]);
                ops.push((op, wants_a_receipt));
            }
        }
        runner.validate_incoming(ops).await?;
    }
    if load.is_empty() {
        runner.validate_incoming(Vec::new()).await?;
    }
    owed.retain(|_| !router.skips_receipts.load(Ordering::Relaxed));
    Ok(owed)
}
