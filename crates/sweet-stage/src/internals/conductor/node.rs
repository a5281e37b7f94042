//! A conductor running on a data folder.

use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use futures::future::BoxFuture;
use holochain::conductor::{Conductor, ConductorHandle};
use holochain::prelude::{AgentPubKey, CellId, DnaDefHashed, DnaHash, Signal, Timestamp};
use parking_lot::Mutex;
use rand_chacha::ChaCha20Rng;
use tempfile::TempDir;
use tokio::sync::broadcast::{Sender, WeakSender};
use tokio::sync::{OnceCell, Semaphore, watch};

use super::calls::Calls;
use super::config::{Settings, conductor_config};
use super::database::{self, Database};
use super::keystore::Keystore;
use super::modules::Modules;
use super::threads::{Threads, off_the_worker};
use crate::error::{During, Result, StageError, warn};
use crate::internals::process::runtime::{self, eventually};
use crate::internals::process::{exit, scratch};

/// A zome that ends within this is never disturbed.
const BRIEF_GRACE: Duration = Duration::from_millis(100);
const STOP_LIMIT: Duration = Duration::from_secs(10);
/// Only a callback that never ends should reach it, however busy the machine.
pub(crate) const SETTLE_LIMIT: Duration = Duration::from_secs(30);

static STOPPED: AtomicUsize = AtomicUsize::new(0);

/// Each start keeps a core busy.
static STARTS: LazyLock<Semaphore> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    Semaphore::new(cores.clamp(2, 4))
});

/// How many conductors this process has stopped. Holochain never frees all the memory of one.
pub fn stopped_conductors() -> usize {
    STOPPED.load(Ordering::Relaxed)
}

pub(crate) struct Node {
    pub conductor: ConductorHandle,
    /// Of its data. A conductor that restarts passes it on.
    pub folder: Arc<TempDir>,
    pub settings: Settings,
    pub keystore: Keystore,
    databases: Mutex<HashMap<DnaHash, Database>>,
    /// Holds the code and the definition of each DNA.
    pub definitions: Database,
    /// Holds the apps, the blocks, and what each `init` is given.
    pub(super) own_database: Database,
    /// The channel of each agent's app, since Holochain reads its database to find one.
    channels: Mutex<HashMap<AgentPubKey, WeakSender<Signal>>>,
    pub(in crate::internals) modules: Modules,
    /// Of the cells whose coordinators have been updated: their DNAs before that.
    pub(super) loaded_dnas: Mutex<HashMap<CellId, DnaDefHashed>>,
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
    /// Starts a conductor with no app, in a new folder. It can sign for `agents`.
    pub async fn create(settings: Settings, agents: &[&str]) -> Result<Arc<Self>> {
        let folder = scratch::folder()?;
        database::seed_key(folder.path())?;
        Keystore::create(folder.path(), agents).await?;
        Self::start(Arc::new(folder), settings).await
    }

    /// Starts a conductor on what `folder` holds.
    pub async fn start(folder: Arc<TempDir>, settings: Settings) -> Result<Arc<Self>> {
        super::unencrypted::ensure();
        let root = folder.path();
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
            settings,
            keystore,
            channels: Mutex::default(),
            modules: Modules::new(),
            loaded_dnas: Mutex::default(),
            unresettable: AtomicBool::new(false),
            exposed: AtomicBool::new(false),
            databases: Mutex::default(),
            definitions: Database::open(root, "wasm.db"),
            own_database: Database::open(root, "conductor.db"),
            folder,
            threads,
            stopping: watch::Sender::new(false),
            stopped: OnceCell::new(),
        });
        exit::stop_at_exit(node.clone());
        node.set_full_arcs().await?;
        Ok(node)
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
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

    /// Puts a conductor that keeps the system's time this many microseconds ahead of it.
    pub fn set_lead(&self, micros: i64) {
        if !self.is_stopping() {
            self.threads.clock.set_lead(micros);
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
        let open = || Database::dht(self.root(), dna);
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

    /// As [`stop`](Self::stop), and removes its data.
    pub async fn discard(&self) {
        self.stop().await;
        scratch::remove(self.root());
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
            STOPPED.fetch_add(1, Ordering::Relaxed);
            shut_down(self.conductor.clone(), self.threads, grace).await;
            let mut databases: Vec<_> = self.databases.lock().values().cloned().collect();
            databases.extend([self.definitions.clone(), self.own_database.clone()]);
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
