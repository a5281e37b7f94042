//! Our own connection to a conductor's databases, for what Holochain's API does not offer.
//!
//! The queries follow the schema of the releases in `release.rs`.

use std::collections::BTreeSet;
use std::path::Path;

use holochain::prelude::{
    ActionHash, ActionType, AgentPubKey, DnaHash, Timestamp, WasmHash, ZomeHash,
};
use sqlx::sqlite::{SqliteConnectOptions, SqlitePool, SqlitePoolOptions};

use crate::error::{At, During, Result};
use crate::internals::process::exit;

const FOLDER: &str = "databases";

/// Prepares an empty data folder for a new conductor.
pub(super) fn seed_key(root: &Path) -> Result<()> {
    let _work = exit::postpone()?;
    let folder = root.join(FOLDER);
    std::fs::create_dir_all(&folder).at(&folder)?;
    let file = folder.join("db.key");
    std::fs::write(&file, super::unlock::key_file()).at(&file)
}

/// The names of the DHT databases under `root`: one for each DNA that was ever installed or tried.
pub(super) fn dht_files(root: &Path) -> Result<BTreeSet<String>> {
    let (folder, mut names) = (root.join(FOLDER), BTreeSet::new());
    for entry in std::fs::read_dir(&folder).at(&folder)? {
        names.insert(entry.at(&folder)?.file_name().display().to_string());
    }
    names.retain(|name| name.starts_with("dht-") && name.ends_with(".db"));
    Ok(names)
}

#[derive(Clone)]
pub(crate) struct Database(pub(super) SqlitePool);

impl Database {
    pub(super) fn dht(root: &Path, dna: &DnaHash) -> Self {
        Self::open(root, &format!("dht-{dna}.db"))
    }

    /// Connects on first use.
    pub(super) fn open(root: &Path, file: &str) -> Self {
        let options = SqliteConnectOptions::new()
            .filename(root.join(FOLDER).join(file))
            .pragma("synchronous", "OFF")
            .foreign_keys(false)
            .busy_timeout(std::time::Duration::from_secs(15));
        let pool = SqlitePoolOptions::new()
            .max_connections(1)
            .test_before_acquire(false);
        Self(pool.connect_lazy_with(options))
    }

    /// Folds the write-ahead log into the main file, which makes copies smaller and quicker.
    pub async fn checkpoint(&self) -> Result<()> {
        let query = sqlx::query("PRAGMA wal_checkpoint(TRUNCATE)");
        query.execute(&self.0).await.map(drop).during("checkpoint")
    }

    /// Records that every op has been published and acknowledged, or each copy of the template
    /// would send what was outstanding.
    pub async fn mark_published(&self) -> Result<()> {
        sqlx::query(
            "UPDATE ChainOpPublish SET last_publish_time = ?;
             UPDATE ChainOp SET require_receipt = 0 WHERE require_receipt",
        )
        .bind(Timestamp::now().as_micros())
        .execute(&self.0)
        .await
        .map(drop)
        .during("mark ops as published")
    }

    /// Holochain starts a DNA by scanning its ops twice for each of 512 sectors, through an index
    /// that lacks the columns it reads. This is that index with those columns.
    pub async fn index_for_gossip(&self) -> Result<()> {
        let query = sqlx::query(
            "CREATE INDEX IF NOT EXISTS SweetStage_gossip ON ChainOp(when_integrated,
                 storage_center_loc, op_type, action_hash, basis_hash, serialized_size,
                 locally_validated) WHERE locally_validated = 1",
        );
        query.execute(&self.0).await.map(drop).during("index ops")
    }

    /// The hashes of `author`'s actions, in order.
    pub async fn chain(&self, author: &AgentPubKey) -> Result<Vec<ActionHash>> {
        let sql = "SELECT hash FROM Action WHERE author = ? ORDER BY seq";
        let query = sqlx::query_scalar(sql).bind(author.get_raw_36());
        let hashes: Vec<Vec<u8>> = query.fetch_all(&self.0).await.during("read the chain")?;
        Ok(hashes.into_iter().map(ActionHash::from_raw_36).collect())
    }

    /// `author`'s actions from the one at `position` until `end`, but for those of genesis and `init`.
    pub async fn actions_between(
        &self,
        author: &AgentPubKey,
        position: u32,
        end: Timestamp,
    ) -> Result<Vec<ActionHash>> {
        let query = sqlx::query_scalar(
            "SELECT hash FROM Action WHERE author = ?1 AND seq >= ?2 AND timestamp <= ?3
               AND seq > (SELECT seq FROM Action WHERE author = ?1 AND action_type = ?4)
             ORDER BY seq",
        )
        .bind(author.get_raw_36())
        .bind(position)
        .bind(end.as_micros())
        .bind(i64::from(ActionType::InitZomesComplete));
        let hashes: Vec<Vec<u8>> = query.fetch_all(&self.0).await.during("read the chain")?;
        Ok(hashes.into_iter().map(ActionHash::from_raw_36).collect())
    }

    /// Holochain's own way to learn this loads the whole chain.
    pub async fn has_initialised(&self, author: &AgentPubKey) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM Action WHERE author = ? AND action_type = ?)";
        let query = sqlx::query_scalar(sql)
            .bind(author.get_raw_36())
            .bind(i64::from(ActionType::InitZomesComplete));
        query.fetch_one(&self.0).await.during("read the chain")
    }

    /// A zome's WASM, from the database of definitions.
    pub async fn code(&self, hash: ZomeHash) -> Result<Vec<u8>> {
        let query = sqlx::query_scalar("SELECT code FROM Wasm WHERE hash = ?");
        let code = query.bind(hash.get_raw_39()).fetch_one(&self.0).await;
        code.during("read a zome's code")
    }

    pub async fn has_compiled(&self, hash: &WasmHash) -> Result<bool> {
        let query = sqlx::query_scalar("SELECT EXISTS (SELECT 1 FROM CompiledWasm WHERE hash = ?)");
        let found = query.bind(hash.get_raw_39()).fetch_one(&self.0).await;
        found.during("look for a compiled zome")
    }

    pub async fn put_compiled(&self, hash: &WasmHash, module: &[u8]) -> Result<()> {
        let query = sqlx::query("INSERT INTO CompiledWasm (hash, serialized) VALUES (?, ?)");
        let query = query.bind(hash.get_raw_39()).bind(module);
        let stored = query.execute(&self.0).await;
        stored.map(drop).during("supply a compiled zome")
    }
}
