//! One conductor's keystore: a Lair server of its own.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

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
    connection: Connection,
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
        let connection = Connection {
            server: Arc::new(Mutex::new(server)),
            store: store.clone(),
            is_closed: Arc::default(),
        };
        let client = MetaLairClient::from_client(LairClient(Arc::new(connection.clone()))).await;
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
        self.connection.renew().await.during("reset the keystore")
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
#[derive(Clone)]
struct Connection {
    server: Arc<Mutex<LairClient>>,
    store: Store,
    is_closed: Arc<AtomicBool>,
}

impl Connection {
    async fn renew(&self) -> LairResult<()> {
        let new = serve(self.store.clone()).await?;
        let old = std::mem::replace(&mut *self.server.lock(), new);
        // One that has broken cannot be shut down, and need not be.
        let _ = old.shutdown().await;
        Ok(())
    }
}

impl AsLairClient for Connection {
    fn get_enc_ctx_key(&self) -> SharedSizedLockedArray<32> {
        self.server.lock().0.get_enc_ctx_key()
    }

    fn get_dec_ctx_key(&self) -> SharedSizedLockedArray<32> {
        self.server.lock().0.get_dec_ctx_key()
    }

    fn shutdown(&self) -> BoxFuture<'static, LairResult<()>> {
        self.is_closed.store(true, Ordering::SeqCst);
        self.server.lock().0.shutdown()
    }

    /// A request of over 8 KiB fails, and breaks the connection for good. A conductor that reaches
    /// Lair through a socket then connects again, so this does too.
    fn request(&self, request: LairApiEnum) -> BoxFuture<'static, LairResult<LairApiEnum>> {
        let (answer, connection) = (self.server.lock().0.request(request), self.clone());
        Box::pin(async move {
            let answer = answer.await;
            if answer.is_err() && !connection.is_closed.load(Ordering::SeqCst) {
                connection.renew().await?;
            }
            answer
        })
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use holochain_keystore::lair_keystore::spawn_lair_keystore_in_proc;

    use super::*;
    use crate::internals::process::runtime::eventually;

    #[tokio::test(flavor = "multi_thread")]
    async fn a_request_that_is_too_long_fails_and_later_ones_succeed_as_with_holochains_keystore() {
        let folder = tempfile::tempdir().unwrap();
        Keystore::create(folder.path(), &[]).await.unwrap();
        let ours = Keystore::open(folder.path()).await.unwrap().client;
        let passphrase = Arc::new(LockedArray::from(b"passphrase".to_vec()).into());
        let config = folder.path().join("lair.yaml");
        let holochains = spawn_lair_keystore_in_proc(&config, passphrase).await;
        for client in [ours, holochains.unwrap()] {
            let key = client.new_sign_keypair_random().await.unwrap();
            let sign = |size| client.sign(key.clone(), vec![0; size].into());
            let error = sign(9000).await.unwrap_err();
            assert_eq!(error.str_kind(), "FrameOverflow");
            let signs = || async { sign(1).await.is_ok() };
            assert!(eventually(Duration::from_secs(60), signs).await);
        }
    }
}
