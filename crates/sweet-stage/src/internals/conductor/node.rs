//! A conductor running on a data folder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use futures::future::BoxFuture;
use holochain::conductor::{Conductor, ConductorHandle};
use holochain::prelude::{AgentPubKey, CellId, DnaHash, Signal, Timestamp};
use parking_lot::Mutex;
use rand_chacha::ChaCha20Rng;
use tokio::sync::broadcast::{Sender, WeakSender};
use tokio::sync::{OnceCell, Semaphore, watch};

use super::calls::Calls;
use super::config::{Settings, conductor_config};
use super::database::{self, Database};
use super::keystore::Keystore;
use super::modules::Modules;
use super::threads::{Threads, off_the_worker};
use crate::error::{During, Result, StageError, warn};
use crate::internals::process::exit;
use crate::internals::process::runtime::{self, eventually};

/// A zome that ends within this is never disturbed.
const BRIEF_GRACE: Duration = Duration::from_millis(100);
const STOP_LIMIT: Duration = Duration::from_secs(10);
/// Only a callback that never ends should reach it, however busy the machine.
pub(crate) const SETTLE_LIMIT: Duration = Duration::from_secs(30);

/// Each start needs a core and 256 MiB for a moment, to unlock its databases.
static STARTS: LazyLock<Semaphore> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    Semaphore::new(cores.clamp(2, 4))
});

pub(crate) struct Node {
    pub conductor: ConductorHandle,
    pub root: PathBuf,
    pub settings: Settings,
    pub keystore: Keystore,
    databases: Mutex<HashMap<DnaHash, Database>>,
    /// Holds the code and the definition of each DNA.
    pub definitions: Database,
    /// The channel of each agent's app, since Holochain reads its database to find one.
    channels: Mutex<HashMap<AgentPubKey, WeakSender<Signal>>>,
    pub(in crate::internals) modules: Modules,
    unresettable: AtomicBool,
    exposed: AtomicBool,
    threads: &'static Threads,
    stopping: watch::Sender<bool>,
    stopped: OnceCell<()>,
}

impl exit::Running for Node {
    fn halt(&self) -> BoxFuture<'_, ()> {
        Box::pin(self.stop())
    }
}

impl Node {
    /// Starts a conductor with no app in the empty folder `root`. It can sign for `agents`.
    pub async fn create(root: &Path, settings: Settings, agents: &[&str]) -> Result<Arc<Self>> {
        database::seed_key(root)?;
        Keystore::create(root, agents).await?;
        Self::start(root, settings).await
    }

    /// Starts a conductor on what `root` holds.
    pub async fn start(root: &Path, settings: Settings) -> Result<Arc<Self>> {
        let config = conductor_config(root, &settings).await?;
        let _turn = STARTS.acquire().await;
        let _work = exit::postpone()?;
        let threads = Threads::claim()?;
        let starting = async {
            let keystore = Keystore::open(root).await?;
            let builder = Conductor::builder().config(config).no_print_setup();
            let conductor = builder.with_keystore(keystore.client.clone()).test().await;
            Ok::<_, StageError>((conductor.during("start a conductor")?, keystore))
        };
        let started = off_the_worker(threads.host(Box::pin(starting))).await;
        let (conductor, keystore) = started.inspect_err(|_| threads.release())?;
        let node = Arc::new(Self {
            conductor,
            root: root.to_owned(),
            settings,
            keystore,
            channels: Mutex::default(),
            modules: Modules::new(),
            unresettable: AtomicBool::new(false),
            exposed: AtomicBool::new(false),
            databases: Mutex::default(),
            definitions: Database::open(root, "wasm.db"),
            threads,
            stopping: watch::Sender::new(false),
            stopped: OnceCell::new(),
        });
        exit::stop_at_exit(node.clone());
        node.set_full_arcs().await?;
        Ok(node)
    }

    /// Does `work`, which may run zomes, so that they end when this conductor stops.
    pub async fn host<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        let mut stopping = self.stopping.subscribe();
        tokio::select! {
            biased;
            _ = stopping.wait_for(|stopping| *stopping) => Err(StageError::Revoked),
            result = self.threads.host(work) => Ok(result),
        }
    }

    /// As [`host`](Self::host), for work that may start a DNA.
    pub async fn host_start<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        off_the_worker(self.host(work)).await
    }

    /// Runs `work`, which blocks, on a thread of this conductor.
    pub fn spawn_blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> tokio::task::JoinHandle<T> {
        self.threads.runtime.spawn_blocking(work)
    }

    /// The time that this conductor sees.
    pub fn now(&self) -> Timestamp {
        self.threads.clock.now()
    }

    /// A conductor with clients keeps the system's time, by which they sign their calls.
    pub fn set_time(&self, time: Option<Timestamp>) {
        // The threads of one that has stopped may be another's by now.
        if !self.is_stopping() {
            self.threads.clock.set(time.filter(|_| !self.is_exposed()));
        }
    }

    /// While `work` runs, the keystore draws from `stream`.
    pub fn with_entropy<T>(&self, stream: ChaCha20Rng, work: impl FnOnce() -> T) -> T {
        self.threads.entropy.seeded(stream, work)
    }

    pub fn is_stopping(&self) -> bool {
        *self.stopping.borrow()
    }

    /// The DNAs of the running cells.
    pub fn dnas(&self) -> Vec<DnaHash> {
        let cells = self.conductor.running_cell_ids();
        let mut dnas: Vec<_> = cells.iter().map(|cell| cell.dna_hash().clone()).collect();
        dnas.sort();
        dnas.dedup();
        dnas
    }

    pub fn database(&self, dna: &DnaHash) -> Database {
        let mut databases = self.databases.lock();
        let database = databases.entry(dna.clone());
        let open = || Database::dht(&self.root, dna);
        database.or_insert_with(open).clone()
    }

    /// The conductor's own channel for the signals of the app that has `cell`.
    pub async fn channel(&self, cell: &CellId) -> Result<Sender<Signal>> {
        let agent = cell.agent_pubkey();
        if let Some(known) = self.channels.lock().get(agent).and_then(|it| it.upgrade()) {
            return Ok(known);
        }
        let sender = self.conductor.get_signal_tx(cell).await;
        let sender = sender.during("find the app's signals")?;
        let weak = sender.downgrade();
        self.channels.lock().insert(agent.clone(), weak);
        Ok(sender)
    }

    /// Makes the conductor forget the blocks that it has made since [`last_block`](Self::last_block).
    pub async fn lift_blocks_after(&self, last: i64) -> Result<()> {
        let sql = "DELETE FROM BlockSpan WHERE id > ? RETURNING id";
        database::query_blocks(&self.root, sql, last)
            .await
            .map(drop)
    }

    pub async fn last_block(&self) -> Result<i64> {
        let sql = "SELECT id FROM BlockSpan WHERE id > ?";
        let ids = database::query_blocks(&self.root, sql, 0).await?;
        Ok(ids.into_iter().max().unwrap_or(0))
    }

    /// Notes a change that no reset undoes.
    pub fn mark_unresettable(&self) {
        self.unresettable.store(true, Ordering::Relaxed);
    }

    pub fn is_unresettable(&self) -> bool {
        self.unresettable.load(Ordering::Relaxed)
    }

    /// Notes that the test has the conductor's own handle, or a client its websockets.
    pub fn expose(&self) {
        self.mark_unresettable();
        self.exposed.store(true, Ordering::Relaxed);
        self.set_time(None);
    }

    pub fn is_exposed(&self) -> bool {
        self.exposed.load(Ordering::Relaxed)
    }

    /// Whether no zome call or callback is running or queued.
    pub async fn is_at_rest(&self) -> Result<bool> {
        Ok(Calls::on(&self.conductor).await?.have_ended())
    }

    /// Waits until no zome call or callback is running or queued, and says whether that came.
    pub async fn settles(&self) -> Result<bool> {
        let calls = Calls::on(&self.conductor).await?;
        Ok(eventually(SETTLE_LIMIT, || std::future::ready(calls.have_ended())).await)
    }

    /// Stops the conductor for good, and any zome that it still runs.
    pub async fn stop(&self) {
        self.stop_after(BRIEF_GRACE).await;
    }

    /// Stops the conductor and lets its zomes finish, since another will start on its files.
    pub async fn stop_in_order(&self) {
        self.stop_after(STOP_LIMIT).await;
    }

    /// Later calls wait for the first.
    async fn stop_after(&self, grace: Duration) {
        let stopping = || async {
            self.stopping.send_replace(true);
            shut_down(self.conductor.clone(), self.threads, grace).await;
            let mut databases: Vec<_> = self.databases.lock().values().cloned().collect();
            databases.push(self.definitions.clone());
            for database in databases {
                database.0.close().await;
            }
            let _ = self.keystore.client.shutdown().await;
            self.modules.clear();
            // glibc keeps the large buffers through which compiled zomes were read.
            #[cfg(all(target_os = "linux", target_env = "gnu"))]
            // SAFETY: `malloc_trim` has no preconditions.
            unsafe {
                libc::malloc_trim(0);
            }
        };
        self.stopped.get_or_init(stopping).await;
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        if !self.is_stopping() {
            runtime::spawn(shut_down(self.conductor.clone(), self.threads, BRIEF_GRACE));
        }
    }
}

/// Returns once no zome call runs. Whatever else occupies the threads, nobody waits for.
async fn shut_down(conductor: ConductorHandle, threads: &'static Threads, grace: Duration) {
    let calls = Calls::on(&conductor).await.unwrap_or_default();
    let calls = Arc::new(calls.once_the_cells_are_gone());
    let is_closed = Arc::new(AtomicBool::new(false));
    let is_over = {
        let (calls, is_closed) = (calls.clone(), is_closed.clone());
        move || is_closed.load(Ordering::SeqCst) && calls.have_ended()
    };
    // Holochain waits for a running `post_commit`, so zomes are ended meanwhile as well as after.
    tokio::task::spawn_blocking(move || {
        if !threads.drain(grace, is_over) {
            warn("a zome of a stopped conductor is still running, and could not be ended");
        }
    });
    if conductor.check_running().is_ok() {
        let _ = tokio::time::timeout(grace + STOP_LIMIT, conductor.shutdown()).await;
    }
    is_closed.store(true, Ordering::SeqCst);
    let has_ended = || std::future::ready(calls.have_ended() || threads.are_idle());
    eventually(grace + STOP_LIMIT, has_ended).await;
}
