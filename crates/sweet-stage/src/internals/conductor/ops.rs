//! Which ops a conductor holds, and how far it has judged them.
//!
//! The queries follow the schema of the releases in `release.rs`.

use holochain::prelude::holo_hash::hash_type::AnyLinkable;
use holochain::prelude::{
    ActionHash, AgentPubKey, ChainIntegrityWarrant, DhtOpHash, OpBasis, Timestamp,
    ValidationReceipt, ValidationStatus, WarrantProof,
};
use kitsune2_api::OpId;
use sqlx::AssertSqlSafe;

use super::database::Database;
use crate::error::{During, Result};

const ASIDE: &str = "SweetStage_waiting";
/// Far below SQLite's limit for one statement.
const MOST_PARAMETERS: usize = 500;

/// One piece of an action, as peers exchange it. The hashes are raw, of 36 bytes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Op {
    /// When its author wrote it, in microseconds.
    pub written_at: i64,
    pub hash: Vec<u8>,
    pub basis: Vec<u8>,
    /// Of a warrant, the action that it accuses.
    pub action: Vec<u8>,
    pub author: Vec<u8>,
    pub is_warrant: bool,
}

impl Op {
    pub fn id(&self) -> OpId {
        // Only the basis's location is used, so its type does not matter.
        let basis = OpBasis::from_raw_36_and_type(self.basis.clone(), AnyLinkable::External);
        DhtOpHash::from_raw_36(self.hash.clone()).to_located_k2_op_id(&basis)
    }
}

/// An op that was refused, or is not judged yet.
pub(crate) struct Unaccepted {
    pub action: ActionHash,
    /// Holochain's number for a `ChainOpType`.
    pub kind: i64,
    pub is_refused: bool,
    /// Whether system validation, which comes first, has had all that it needs.
    pub is_past_the_system: bool,
}

impl Database {
    /// The hashes of the actions that this conductor validated and refused.
    pub async fn refused_actions(&self) -> Result<Vec<ActionHash>> {
        let query = sqlx::query_scalar(
            "SELECT hash FROM Action WHERE hash IN (SELECT action_hash FROM ChainOp
                 WHERE validation_status = 2 AND locally_validated = 1)
             ORDER BY timestamp, seq, hash",
        );
        let hashes: Vec<Vec<u8>> = query.fetch_all(&self.0).await.during("read refusals")?;
        Ok(hashes.into_iter().map(ActionHash::from_raw_36).collect())
    }

    /// The ops and warrants judged since `since`, but for private entries, which never leave their author.
    pub async fn shared_ops_since(&self, since: Timestamp) -> Result<Vec<Op>> {
        type Row = (i64, Vec<u8>, Vec<u8>, Vec<u8>, Vec<u8>);
        let query = sqlx::query_as(
            "SELECT timestamp, ChainOp.hash, basis_hash, action_hash, author
             FROM ChainOp JOIN Action ON Action.hash = action_hash
             WHERE locally_validated = 1 AND when_integrated >= ?
               AND (op_type != 2 OR private_entry = 0)",
        );
        let rows = query.bind(since.as_micros()).fetch_all(&self.0).await;
        let rows: Vec<Row> = rows.during("read ops")?;
        let op = |(written_at, hash, basis, action, author), is_warrant| Op {
            written_at,
            hash,
            basis,
            action,
            author,
            is_warrant,
        };
        let mut ops = Vec::from_iter(rows.into_iter().map(|row| op(row, false)));

        let query = sqlx::query_as(
            "SELECT timestamp, hash, warrantee, proof, author FROM Warrant JOIN WarrantOp USING (hash)
             WHERE when_integrated >= ? AND validation_status = 1",
        );
        let rows = query.bind(since.as_micros()).fetch_all(&self.0).await;
        let rows: Vec<Row> = rows.during("read warrants")?;
        for (written_at, hash, basis, proof, author) in rows {
            let action = accusation(&proof)?.0.get_raw_36().to_vec();
            ops.push(op((written_at, hash, basis, action, author), true));
        }
        Ok(ops)
    }

    /// The hashes of the warrants that have arrived and wait to be judged.
    pub async fn waiting_warrants(&self) -> Result<Vec<Vec<u8>>> {
        let query = sqlx::query_scalar("SELECT hash FROM LimboWarrantOp");
        query.fetch_all(&self.0).await.during("read waiting ops")
    }

    /// The hashes of the ops that have arrived and wait to be judged, and of their actions.
    pub async fn waiting_ops(&self) -> Result<Vec<(Vec<u8>, Vec<u8>)>> {
        let query = sqlx::query_as("SELECT hash, action_hash FROM LimboChainOp");
        query.fetch_all(&self.0).await.during("read waiting ops")
    }

    /// The hashes of the waiting ops whose authors want a receipt.
    pub async fn owed_receipts(&self) -> Result<Vec<Vec<u8>>> {
        let query = sqlx::query_scalar("SELECT hash FROM LimboChainOp WHERE require_receipt");
        query.fetch_all(&self.0).await.during("read waiting ops")
    }

    /// The author and the receipt of each of `ops` that is judged. None is owed afterwards.
    pub async fn take_receipts(
        &self,
        ops: &[Vec<u8>],
        validator: &AgentPubKey,
    ) -> Result<Vec<(AgentPubKey, ValidationReceipt)>> {
        let mut rows: Vec<(Vec<u8>, Vec<u8>, bool, i64)> = Vec::new();
        for part in ops.chunks(MOST_PARAMETERS) {
            let script = format!(
                "UPDATE ChainOp SET require_receipt = 0 WHERE locally_validated = 1 AND hash IN ({})
                 RETURNING (SELECT author FROM Action WHERE Action.hash = action_hash),
                     hash, validation_status = 2, when_integrated",
                vec!["?"; part.len()].join(",")
            );
            let query = sqlx::query_as(AssertSqlSafe(script)).persistent(false);
            let query = part.iter().fold(query, |query, op| query.bind(op));
            rows.extend(query.fetch_all(&self.0).await.during("read verdicts")?);
        }
        let receipt = |(author, op, is_refused, moment)| {
            let receipt = ValidationReceipt {
                dht_op_hash: DhtOpHash::from_raw_36(op),
                validation_status: match is_refused {
                    true => ValidationStatus::Rejected,
                    false => ValidationStatus::Valid,
                },
                validators: vec![validator.clone()],
                when_integrated: Timestamp::from_micros(moment),
            };
            (AgentPubKey::from_raw_36(author), receipt)
        };
        Ok(rows.into_iter().map(receipt).collect())
    }

    /// Hides the waiting ops from a conductor that is about to start. It would otherwise keep
    /// trying them on its own, at times that no test chose.
    pub async fn set_aside_waiting_ops(&self) -> Result<()> {
        self.move_ops("LimboChainOp", ASIDE).await
    }

    pub async fn take_back_waiting_ops(&self) -> Result<()> {
        self.move_ops(ASIDE, "LimboChainOp").await
    }

    async fn move_ops(&self, from: &str, to: &str) -> Result<()> {
        let script = format!(
            "CREATE TABLE IF NOT EXISTS {ASIDE} AS SELECT * FROM LimboChainOp WHERE 0;
             INSERT INTO {to} SELECT * FROM {from};
             DELETE FROM {from};"
        );
        let moved = sqlx::raw_sql(AssertSqlSafe(script)).execute(&self.0).await;
        moved.map(drop).during("move the waiting ops")
    }

    /// How many steps of validation and integration are still to be taken.
    pub async fn steps_left(&self) -> Result<i64> {
        let query = sqlx::query_scalar(
            "SELECT (SELECT 3 * count(*) - count(sys_validation_status)
                         - count(app_validation_status) FROM LimboChainOp)
                  + (SELECT 2 * count(*) - count(sys_validation_status) FROM LimboWarrantOp)",
        );
        query.fetch_one(&self.0).await.during("read waiting ops")
    }

    /// The ops that wait, and those refused since `since`.
    pub async fn unaccepted_since(&self, since: Timestamp) -> Result<Vec<Unaccepted>> {
        let query = sqlx::query_as(
            "SELECT action_hash, op_type, false, sys_validation_status NOTNULL FROM LimboChainOp
             UNION ALL SELECT action_hash, op_type, true, true FROM ChainOp
                 WHERE locally_validated = 1 AND when_integrated >= ? AND validation_status = 2
             ORDER BY 2",
        );
        let rows = query.bind(since.as_micros()).fetch_all(&self.0).await;
        let rows: Vec<(Vec<u8>, i64, bool, bool)> = rows.during("read verdicts")?;
        let op = |(action, kind, is_refused, is_past_the_system)| Unaccepted {
            action: ActionHash::from_raw_36(action),
            kind,
            is_refused,
            is_past_the_system,
        };
        Ok(rows.into_iter().map(op).collect())
    }

    /// Why an action was refused, as a warrant has it. Holochain cuts a long reason short.
    pub async fn warrant_reason(
        &self,
        author: &AgentPubKey,
        hash: &ActionHash,
    ) -> Result<Option<String>> {
        let query =
            sqlx::query_scalar("SELECT proof FROM Warrant WHERE warrantee = ? ORDER BY hash");
        let proofs = query.bind(author.get_raw_36()).fetch_all(&self.0).await;
        let proofs: Vec<Vec<u8>> = proofs.during("read a warrant")?;
        for proof in proofs {
            if let (action, Some(reason)) = accusation(&proof)?
                && action == *hash
            {
                return Ok(Some(reason));
            }
        }
        Ok(None)
    }
}

/// The action that a warrant's proof names, and why it is invalid, unless it forks a chain.
fn accusation(proof: &[u8]) -> Result<(ActionHash, Option<String>)> {
    let WarrantProof::ChainIntegrity(warrant) =
        rmp_serde::from_slice(proof).during("read a warrant")?;
    Ok(match warrant {
        ChainIntegrityWarrant::InvalidChainOp { action, reason, .. } => (action.0, Some(reason)),
        ChainIntegrityWarrant::ChainFork { action_pair, .. } => (action_pair.0.0, None),
    })
}
