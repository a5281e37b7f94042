//! Tells authors what has become of the ops that they delivered.
//!
//! Holochain's own workflow goes by a flag on each judged op. The conductor's queue runs it too,
//! when a cell starts, finds no peer online, and clears the flag. So the caller says what is owed.

use std::collections::BTreeMap;

use holochain::prelude::{AgentPubKey, ValidationReceipt};
use holochain_keystore::ValidationReceiptExt;
use holochain_p2p::HolochainP2pDnaT;

use super::runner::CellRunner;
use crate::error::{During, Result};

const ACTION: &str = "send validation receipts";

impl CellRunner {
    /// Sends a receipt for each op in `owed` that has been judged, if its author is in reach.
    pub async fn send_receipts(&self, owed: &[Vec<u8>]) -> Result<()> {
        let (database, keystore) = (self.node.database(self.cell.dna_hash()), self.keystore());
        let mut by_author: BTreeMap<AgentPubKey, Vec<_>> = BTreeMap::new();
        let taking = database.take_receipts(owed, self.cell.agent_pubkey());
        for (author, receipt) in taking.await? {
            by_author.entry(author).or_default().push(receipt);
        }
        for (author, receipts) in by_author {
            if self.peer(&author).await.during(ACTION)?.is_none() {
                continue;
            }
            let mut signed = Vec::new();
            for receipt in receipts {
                let signing = ValidationReceipt::sign(receipt, &keystore);
                signed.extend(signing.await.during(ACTION)?);
            }
            let sending = self.send_validation_receipts(author, signed.into());
            self.node.host(sending).await?.during(ACTION)?;
        }
        Ok(())
    }
}
