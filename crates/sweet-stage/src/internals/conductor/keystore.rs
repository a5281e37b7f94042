//! One conductor's keystore: a Lair server of its own.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use futures::future::BoxFuture;
use holochain_keystore::MetaLairClient;
use lair_keystore_api::dependencies::sodoken::LockedArray;
use lair_keystore_api::in_proc_keystore::InProcKeystore;
use lair_keystore_api::lair_client::client_traits::AsLairClient;
use lair_keystore_api::prelude::{
    LairApiEnum, LairClient, LairEntry, LairResult, LairServerConfigInner, LairStore,
    LairStoreFactory, PwHashLimits, SharedSizedLockedArray,
};
use parking_lot::Mutex;

use super::secrets::{Store, locked};
use crate::error::{At, During, Result};
use crate::internals::keys::seed_of;

const FILE: &str = "keystore.msgpack";

pub(crate) struct Keystore {
    pub client: MetaLairClient,
    connection: Arc<Connection>,
    store: Store,
    file: PathBuf,
}

impl Keystore {
    /// Prepares an empty data folder with the keys of these agents, and of no other.
    pub(super) async fn create(root: &Path, agents: &[&str]) -> Result<()> {
        const ACTION: &str = "store an agent's key";
        let store = Store::of(Vec::new()).during(ACTION)?;
        for name in agents {
            let (seed, tag) = (locked(seed_of(name)), format!("agent {name}"));
            let lair = LairStore(Arc::new(store.clone()));
            let inserted = lair.insert_seed(seed.during(ACTION)?, tag.into(), false);
            inserted.await.during(ACTION)?;
        }
        store.save(&root.join(FILE))
    }

    pub(super) async fn open(root: &Path) -> Result<Self> {
        const ACTION: &str = "start the keystore";
        let file = root.join(FILE);
        let entries = rmp_serde::from_slice(&std::fs::read(&file).at(&file)?).during(ACTION)?;
        let store = Store::of(entries).during(ACTION)?;
        let server = serve(store.clone()).await.during(ACTION)?;
        let connection = Arc::new(Connection(Mutex::new(server)));
        let client = MetaLairClient::from_client(LairClient(connection.clone())).await;
        Ok(Self {
            client: client.during(ACTION)?,
            connection,
            store,
            file,
        })
    }

    /// Writes the entries beside the conductor's databases.
    pub fn save(&self) -> Result<()> {
        self.store.save(&self.file)
    }

    /// Lair only ever adds entries, so their number marks a state.
    pub fn mark(&self) -> usize {
        self.store.entries.lock().len()
    }

    /// The entries that have been added since `mark`.
    pub(super) fn added_since(&self, mark: usize) -> Vec<LairEntry> {
        self.store
            .entries
            .lock()
            .iter()
            .skip(mark)
            .cloned()
            .collect()
    }

    pub(super) fn add(&self, entries: &[LairEntry]) {
        self.store.entries.lock().extend_from_slice(entries);
    }

    pub async fn forget_since(&self, mark: usize) -> Result<()> {
        if self.mark() == mark {
            return Ok(());
        }
        self.store.entries.lock().truncate(mark);
        // A server remembers each secret that it has used, so another takes over.
        let new = serve(self.store.clone()).await;
        let new = new.during("reset the keystore")?;
        let old = std::mem::replace(&mut *self.connection.0.lock(), new);
        old.shutdown().await.during("reset the keystore")
    }
}

async fn serve(store: Store) -> LairResult<LairClient> {
    let passphrase = Arc::new(LockedArray::from(b"passphrase".to_vec()).into());
    let config = || LairServerConfigInner::new("/", Arc::clone(&passphrase));
    let config = PwHashLimits::Minimum.with_exec(config).await?;
    let factory = LairStoreFactory(Arc::new(store));
    let server = InProcKeystore::new(config.into(), factory, passphrase).await?;
    server.new_client().await
}

/// Leads to the present server.
struct Connection(Mutex<LairClient>);

impl AsLairClient for Connection {
    fn get_enc_ctx_key(&self) -> SharedSizedLockedArray<32> {
        self.0.lock().0.get_enc_ctx_key()
    }

    fn get_dec_ctx_key(&self) -> SharedSizedLockedArray<32> {
        self.0.lock().0.get_dec_ctx_key()
    }

    fn shutdown(&self) -> BoxFuture<'static, LairResult<()>> {
        self.0.lock().0.shutdown()
    }

    fn request(&self, request: LairApiEnum) -> BoxFuture<'static, LairResult<LairApiEnum>> {
        self.0.lock().0.request(request)
    }
}
