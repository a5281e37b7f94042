//! A conductor running on a data folder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use holochain::conductor::{Conductor, ConductorHandle};
use holochain::prelude::{ActionHash, CellId, DnaHash, Record};
use holochain_state::DhtStoreRead;
use kitsune2_api::{DhtArc, DynSpace};
use parking_lot::Mutex;
use tokio::sync::{OnceCell, Semaphore};

use super::config::{Settings, conductor_config};
use super::database::{self, Database};
use super::keys::keystore;
use crate::error::{During, Result, StageError};
use crate::runtime::{self, eventually};

const STOP_LIMIT: Duration = Duration::from_secs(10);
const SETTLE_LIMIT: Duration = Duration::from_secs(2);
/// A third of a second or more, to outlast a workflow that is still running on a busy machine.
const STEADY_SAMPLES: usize = 60;

/// Each start needs a core and 256 MiB for a moment, to unlock its databases.
static STARTS: LazyLock<Semaphore> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    Semaphore::new(cores.clamp(2, 4))
});

pub(crate) struct Node {
    pub conductor: ConductorHandle,
    pub root: PathBuf,
    pub settings: Settings,
    databases: Mutex<HashMap<DnaHash, Database>>,
    /// Holds the code and the definition of each DNA.
    pub definitions: Database,
    /// How many handles to the conductor exist while it does nothing.
    idle_handles: AtomicUsize,
    stopped: OnceCell<()>,
}

impl Node {
    /// Starts a conductor with no app in the empty folder `root`.
    pub async fn create(root: &Path, settings: Settings) -> Result<Arc<Self>> {
        database::seed_key(root)?;
        Self::start(root, settings).await
    }

    /// Starts a conductor on what `root` holds.
    pub async fn start(root: &Path, settings: Settings) -> Result<Arc<Self>> {
        let builder = Conductor::builder()
            .config(conductor_config(root, &settings).await?)
            .with_keystore(keystore().await?)
            .no_print_setup();
        let _turn = STARTS.acquire().await;
        let _work = crate::exit::postpone()?;
        let conductor = Box::pin(builder.test()).await;
        let node = Arc::new(Self {
            conductor: conductor.during("start a conductor")?,
            root: root.to_owned(),
            settings,
            databases: Mutex::default(),
            definitions: Database::open(root, "wasm.db"),
            idle_handles: AtomicUsize::new(usize::MAX),
            stopped: OnceCell::new(),
        });
        crate::exit::stop_at_exit(&node);
        node.hold_everything().await?;
        Ok(node)
    }

    /// Makes each agent an authority for the whole DHT now, as gossip would in time.
    pub async fn hold_everything(&self) -> Result<()> {
        for dna in self.dnas() {
            let space = self.space(&dna).await?;
            let agents = space.local_agent_store().get_all().await;
            for agent in agents.during("list local agents")? {
                agent.set_cur_storage_arc(DhtArc::FULL);
                agent.invoke_cb();
            }
        }
        Ok(())
    }

    /// The DNAs of the running cells.
    pub fn dnas(&self) -> Vec<DnaHash> {
        let cells = self.conductor.running_cell_ids();
        let mut dnas: Vec<_> = cells.iter().map(|cell| cell.dna_hash().clone()).collect();
        dnas.sort();
        dnas.dedup();
        dnas
    }

    pub async fn space(&self, dna: &DnaHash) -> Result<DynSpace> {
        let kitsune = self.conductor.holochain_p2p().test_kitsune();
        let space = kitsune.space_if_exists(dna.to_k2_space()).await;
        space.ok_or_else(|| StageError::conductor("reach the network", "the DNA is not running"))
    }

    pub fn database(&self, dna: &DnaHash) -> Database {
        let mut databases = self.databases.lock();
        let database = databases.entry(dna.clone());
        let open = || Database::dht(&self.root, dna);
        database.or_insert_with(open).clone()
    }

    pub fn store(&self, dna: &DnaHash) -> Result<DhtStoreRead> {
        let store = self.conductor.get_dht_store(dna);
        Ok(store.during("open the DHT store")?.as_read())
    }

    /// The hash of a cell's last action, and how many actions its chain holds.
    pub async fn head(&self, cell: &CellId) -> Result<(ActionHash, u32)> {
        const ACTION: &str = "read the chain head";
        let store = self.store(cell.dna_hash())?;
        let head = store.chain_head_for_author(cell.agent_pubkey()).await;
        let head = head.during(ACTION)?.ok_or("the chain is empty");
        head.map(|head| (head.action, head.seq + 1)).during(ACTION)
    }

    /// A cell's records from position `first` on, without reading those before.
    pub async fn records_from(&self, cell: &CellId, first: u32) -> Result<Vec<Record>> {
        let (dna, author) = (cell.dna_hash(), cell.agent_pubkey());
        let store = self.store(dna)?;
        let mut records = Vec::new();
        for hash in self.database(dna).actions_from(author, first).await? {
            let record = store.retrieve_record(&hash, Some(author)).await;
            let record = record.during("read a record")?.ok_or("it is incomplete");
            records.push(record.during("read a record")?);
        }
        Ok(records)
    }

    /// Learns what [`settles`](Self::settles) waits for. Call it when no zome is running.
    pub async fn note_idle(&self) {
        let (mut lowest, mut steady) = (usize::MAX, 0);
        eventually(SETTLE_LIMIT, || {
            let handles = Arc::strong_count(&self.conductor);
            steady = if handles < lowest { 0 } else { steady + 1 };
            lowest = lowest.min(handles);
            std::future::ready(steady >= STEADY_SAMPLES)
        })
        .await;
        // Too high a count would hide background work, so an earlier, lower one stands.
        self.idle_handles.fetch_min(lowest, Ordering::Relaxed);
    }

    /// Waits for background work such as `post_commit` to end, and says whether it did.
    ///
    /// Holochain does not report such work, but all of it holds a handle to the conductor; so does
    /// a test that kept one.
    pub async fn settles(&self) -> bool {
        eventually(SETTLE_LIMIT, || {
            let handles = Arc::strong_count(&self.conductor);
            let idle = self.idle_handles.fetch_min(handles, Ordering::Relaxed);
            std::future::ready(handles <= idle)
        })
        .await
    }

    /// Stops the conductor. Later calls wait for the first.
    pub async fn stop(&self) {
        let stopping = || async {
            if self.conductor.check_running().is_ok() {
                let _ = tokio::time::timeout(STOP_LIMIT, self.conductor.clone().shutdown()).await;
            }
            let mut databases: Vec<_> = self.databases.lock().values().cloned().collect();
            databases.push(self.definitions.clone());
            for database in databases {
                database.0.close().await;
            }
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
        if self.conductor.check_running().is_ok() {
            let conductor = self.conductor.clone();
            runtime::spawn(async move { conductor.shutdown().await });
        }
    }
}
