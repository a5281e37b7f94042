//! One receiver's part in a delivery.

use std::sync::Arc;

use holochain::prelude::DnaHash;
use holochain_types::op::DhtOp;

use crate::conductor::Op;
use crate::error::{During, Result};
use crate::switchboard::{Port, Switchboard};

pub(super) const ACTION: &str = "deliver";
/// Ops arrive oldest first, in parcels. Each round of validation takes up all that waits, so in one
/// heap a line of ops that each need the last would cost the square of its length.
const PARCEL: usize = 96;

/// A receiver, and one of its DNAs.
pub(super) type Address = (usize, DnaHash);

pub(super) async fn open(
    board: &Arc<Switchboard>,
    agent: usize,
    dna: &DnaHash,
) -> Result<Arc<Port>> {
    let (errand, _) = board.errand();
    let port = Port::open(&errand.for_intake(), agent, &board.cell(agent, dna)).await;
    port.during(ACTION)
}

/// `load` has each op with its holder. Gives the ops whose authors want a receipt.
pub(super) async fn receive(
    board: Arc<Switchboard>,
    to: Address,
    mut load: Vec<(usize, Op)>,
) -> Result<Vec<Vec<u8>>> {
    let (agent, dna) = to;
    let port = open(&board, agent, &dna).await?;
    let mut owed = board.node(agent).database(&dna).owed_receipts().await?;
    // As on a live network: an author asks for a receipt, and gossip does not.
    let is_published = |(holder, op): &&(usize, Op)| op.author == board.keys[*holder].get_raw_36();
    owed.extend(
        load.iter()
            .filter(is_published)
            .map(|(_, op)| op.hash.clone()),
    );
    load.sort_by(|(_, a), (_, b)| (a.written_at, &a.hash).cmp(&(b.written_at, &b.hash)));
    for parcel in load.chunks(PARCEL) {
        let mut ops = Vec::new();
        for held in parcel.chunk_by(|(one, _), (other, _)| one == other) {
            let holder = held[0].0;
            let space = board.node(holder).space(&dna).await?;
            let ids = held.iter().map(|(_, op)| op.id()).collect();
            for sent in space.op_store().retrieve_ops(ids).await.during(ACTION)? {
                let op: DhtOp = rmp_serde::from_slice(&sent.op_data).during(ACTION)?;
                let wants_a_receipt = matches!(&op, DhtOp::ChainOp(op)
                    if *op.signed_action().data().author() == board.keys[holder]);
                ops.push((op, wants_a_receipt));
            }
        }
        port.take_in(ops).await?;
    }
    if load.is_empty() {
        port.take_in(Vec::new()).await?;
    }
    Ok(owed)
}
