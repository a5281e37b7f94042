//! Where a case runs, and what is in its space before the first step.

#[cfg(feature = "conductor")]
mod conductor;
mod error;
mod memory;
mod network;
#[cfg(feature = "conductor")]
mod peers;
mod prepared;
mod provision;
mod runtime;
mod seats;
mod space;

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use holons_client::DanceTransport;
use holons_guest::Storage;
use holons_model::ContentSet;
use serde::{Deserialize, Serialize};

pub use error::BootstrapError;
pub(crate) use network::{Lack, Lacked, MAX_AGENTS, Network, roster_fault};
pub(crate) use prepared::{Prepared, SchemaSource, bundled_core};
pub use provision::LoadFigures;
pub(crate) use provision::{Provisioned, committed_ids};
pub use runtime::{TestRuntime, init_test_runtime};
pub(crate) use space::{CallFailure, Space};

use crate::play::StepExecutor;
use crate::report::CaseEvent;

const DEFAULT_DEADLINE: Duration = Duration::from_secs(120);

type TransportWrapper =
    Arc<dyn Fn(Arc<dyn DanceTransport>) -> Arc<dyn DanceTransport> + Send + Sync>;
type StorageWrapper = Arc<dyn Fn(SharedStorage) -> SharedStorage + Send + Sync>;
type Observer = Arc<dyn Fn(&CaseEvent) + Send + Sync>;

/// The storage under the memory lane's guest.
pub type SharedStorage = Arc<dyn Storage + Send + Sync>;

/// What the guest runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Lane {
    /// Native code over storage in this process.
    Memory,
    /// WASM zomes in a real conductor.
    Conductor,
}

impl fmt::Display for Lane {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Memory => "memory",
            Self::Conductor => "conductor",
        })
    }
}

impl FromStr for Lane {
    type Err = BootstrapError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.trim().to_ascii_lowercase().as_str() {
            "memory" => Ok(Self::Memory),
            "conductor" => Ok(Self::Conductor),
            _ => Err(BootstrapError::UnknownLane(text.to_owned())),
        }
    }
}

/// Says where cases run. It is a plain value: nothing boots until a case is played.
///
/// ```
/// use dance_test::prelude::*;
///
/// let bootstrap = Bootstrap::in_memory().without_core();
/// assert!(bootstrap.check().is_ok());
/// assert!(bootstrap.with_package("no such folder").check().is_err());
/// ```
#[derive(Clone)]
pub struct Bootstrap {
    lane: Result<Lane, BootstrapError>,
    /// A lane that the environment chose may drop what only the other can give.
    is_lane_from_env: bool,
    pub(crate) core: Option<SchemaSource>,
    pub(crate) packages: Vec<SchemaSource>,
    pub(crate) coordinators: Vec<(String, Arc<[u8]>)>,
    is_dedicated: bool,
    /// With these, the conductor lane is a network.
    pub(crate) agents: Option<Vec<String>>,
    unvalidated: Vec<String>,
    /// Unless it is chosen, a case's network is scripted and any other is live.
    is_live: Option<bool>,
    pub(crate) deadline: Duration,
    pub(crate) executors: BTreeMap<String, Arc<dyn StepExecutor>>,
    transport_wrappers: Vec<TransportWrapper>,
    storage_wrappers: Vec<StorageWrapper>,
    pub(crate) observers: Vec<Observer>,
    pub(crate) reads_graph: bool,
}

impl Bootstrap {
    /// The memory lane, with the bundled Core.
    pub fn in_memory() -> Self {
        Self {
            lane: Ok(Lane::Memory),
            is_lane_from_env: false,
            core: Some(SchemaSource::Files(bundled_core())),
            packages: Vec::new(),
            coordinators: Vec::new(),
            is_dedicated: false,
            agents: None,
            unvalidated: Vec::new(),
            is_live: None,
            deadline: DEFAULT_DEADLINE,
            executors: BTreeMap::new(),
            transport_wrappers: Vec::new(),
            storage_wrappers: Vec::new(),
            observers: Vec::new(),
            reads_graph: false,
        }
    }

    /// A leased conductor, with the bundled Core.
    pub fn conductor() -> Self {
        Self::in_memory().on_lane(Lane::Conductor)
    }

    /// The lane in `DANCE_LANE` and the Core folder in `DANCE_CORE_SCHEMA`. Unset or empty, they
    /// mean a conductor (the memory lane, in a build without one) and the bundled Core.
    pub fn from_env() -> Self {
        let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
        let mut bootstrap = Self::in_memory();
        bootstrap.is_lane_from_env = true;
        bootstrap.lane = match variable("DANCE_LANE") {
            Some(lane) => lane.to_string_lossy().parse(),
            None if cfg!(feature = "conductor") => Ok(Lane::Conductor),
            None => Ok(Lane::Memory),
        };
        match variable("DANCE_CORE_SCHEMA") {
            Some(folder) => bootstrap.with_core(folder),
            None => bootstrap,
        }
    }

    /// Runs on this lane instead.
    pub fn on_lane(mut self, lane: Lane) -> Self {
        self.lane = Ok(lane);
        self
    }

    /// Provisions the Core Schema in this folder. It is read anew for each case.
    pub fn with_core(mut self, folder: impl Into<PathBuf>) -> Self {
        self.core = Some(SchemaSource::Path(folder.into()));
        self
    }

    /// Provisions the bundled Core Schema.
    pub fn with_bundled_core(mut self) -> Self {
        self.core = Some(SchemaSource::Files(bundled_core()));
        self
    }

    /// Starts each case from a bare space.
    pub fn without_core(mut self) -> Self {
        self.core = None;
        self
    }

    /// Also provisions this import file or folder, after Core and earlier packages.
    pub fn with_package(mut self, path: impl Into<PathBuf>) -> Self {
        self.packages.push(SchemaSource::Path(path.into()));
        self
    }

    /// As [`with_package`](Self::with_package), for files that are already read.
    pub fn with_package_files(mut self, files: ContentSet) -> Self {
        self.packages.push(SchemaSource::Files(Arc::new(files)));
        self
    }

    /// Installs another coordinator zome beside `holons`. Only a conductor can run it.
    pub fn with_coordinator(mut self, name: impl Into<String>, wasm: impl AsRef<[u8]>) -> Self {
        self.coordinators.push((name.into(), wasm.as_ref().into()));
        self
    }

    /// Gives each case a new conductor, instead of a running one that is reset.
    pub fn dedicated(mut self) -> Self {
        self.is_dedicated = true;
        self
    }

    /// Gives the steps of each case this long, unless the case says otherwise. The default is two
    /// minutes, from the moment that the space is ready.
    pub fn with_deadline(mut self, deadline: Duration) -> Self {
        self.deadline = deadline;
        self
    }

    /// Plays custom steps of this name with `executor`.
    pub fn with_step(
        mut self,
        name: impl Into<String>,
        executor: impl StepExecutor + 'static,
    ) -> Self {
        self.executors.insert(name.into(), Arc::new(executor));
        self
    }

    /// Puts a test double between each case's client and the guest. Provisioning goes round it.
    pub fn wrap_transport(
        mut self,
        wrap: impl Fn(Arc<dyn DanceTransport>) -> Arc<dyn DanceTransport> + Send + Sync + 'static,
    ) -> Self {
        self.transport_wrappers.push(Arc::new(wrap));
        self
    }

    /// Puts a test double between the memory lane's guest and each case's storage. Provisioning
    /// goes round it.
    pub fn wrap_storage(
        mut self,
        wrap: impl Fn(SharedStorage) -> SharedStorage + Send + Sync + 'static,
    ) -> Self {
        self.storage_wrappers.push(Arc::new(wrap));
        self
    }

    /// Shows `observer` each event of each case, as it happens.
    pub fn on_event(mut self, observer: impl Fn(&CaseEvent) + Send + Sync + 'static) -> Self {
        self.observers.push(Arc::new(observer));
        self
    }

    /// Reads what each case left in its space, for [`CaseReport::graph`](crate::CaseReport::graph).
    pub fn with_graph(mut self) -> Self {
        self.reads_graph = true;
        self
    }

    /// The lane that cases run on.
    pub fn lane(&self) -> Result<Lane, BootstrapError> {
        self.lane.clone()
    }

    /// Refuses what cannot work, and reads and parses every schema file. Nothing boots.
    pub fn check(&self) -> Result<(), BootstrapError> {
        self.prepare().map(drop)
    }

    /// The same bootstrap with its files read once, for a run of very many cases.
    pub fn pinned(mut self) -> Result<Self, BootstrapError> {
        for source in self.core.iter_mut().chain(&mut self.packages) {
            *source = SchemaSource::Files(source.read()?);
        }
        Ok(self)
    }

    pub(crate) fn prepare(&self) -> Result<Arc<Prepared>, BootstrapError> {
        match self.conflict(self.lane()?) {
            Some(why) => Err(BootstrapError::Impossible(why)),
            None => Prepared::of(self),
        }
    }

    fn conflict(&self, lane: Lane) -> Option<String> {
        let chose_memory = lane == Lane::Memory && !self.is_lane_from_env;
        let conflicts = [
            (
                lane != Lane::Memory && !cfg!(feature = "conductor"),
                "this build has no conductor; use the memory lane, or build with the feature `conductor`",
            ),
            (
                chose_memory && !self.coordinators.is_empty(),
                "the memory lane cannot run a coordinator zome",
            ),
            (
                lane == Lane::Memory && self.agents.is_some(),
                "the memory lane has no network",
            ),
            (
                chose_memory && self.is_dedicated,
                "the memory lane has no conductor to dedicate",
            ),
            (
                lane != Lane::Memory && !self.storage_wrappers.is_empty(),
                "only the memory lane's storage can be wrapped",
            ),
            (
                self.core.is_none() && !self.packages.is_empty(),
                "a schema package needs a Core Schema to load on",
            ),
        ];
        let conflict = conflicts
            .into_iter()
            .find_map(|(applies, why)| applies.then(|| why.to_owned()));
        conflict
            .or_else(|| self.coordinator_conflict())
            .or_else(|| roster_fault(self.agents.as_ref()?))
    }

    fn coordinator_conflict(&self) -> Option<String> {
        let mut names = vec![holons_happ::COORDINATOR_ZOME, holons_happ::INTEGRITY_ZOME];
        self.coordinators.iter().find_map(|(name, wasm)| {
            if names.contains(&name.as_str()) {
                return Some(format!("two zomes are called {name:?}"));
            }
            names.push(name);
            (!wasm.starts_with(b"\0asm")).then(|| format!("the coordinator {name:?} is not WASM"))
        })
    }
}

impl fmt::Debug for Bootstrap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bootstrap")
            .field("lane", &self.lane)
            .field("is_dedicated", &self.is_dedicated)
            .field("agents", &self.agents)
            .finish_non_exhaustive()
    }
}
