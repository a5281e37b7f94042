//! Where cases run, and who watches them.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use dance_engine::player::Observer;
use dance_report::{CaseEvent, Lane};
use holons_client::DanceTransport;
use holons_model::ContentSet;
use parking_lot::Mutex;

use crate::exercised::Exercised;
use crate::play::{Executors, StepExecutor};
use crate::space::{BootstrapError, SchemaSource, SharedStorage, SpaceConfig, TestRuntime};

/// Says where cases run. It is a plain value: nothing boots until a case is played.
///
/// ```
/// # use holon_cases as dance_test;
/// use dance_test::prelude::*;
///
/// let bootstrap = Bootstrap::in_memory().without_core();
/// assert!(bootstrap.check().is_ok());
/// assert!(bootstrap.with_package("no such folder").check().is_err());
/// ```
#[derive(Clone)]
pub struct Bootstrap {
    #[doc(hidden)]
    pub space_config: SpaceConfig,
    pub(crate) deadline: Duration,
    pub(crate) executors: Executors,
    pub(crate) observers: Vec<Observer>,
    pub(crate) reads_graph: bool,
    pub(crate) is_strict: bool,
    /// Gathers what the cases that pass have exercised.
    #[doc(hidden)]
    pub exercised: Option<Arc<Mutex<Exercised>>>,
}

impl Bootstrap {
    /// The memory lane, with the bundled Core.
    pub fn in_memory() -> Self {
        Self {
            space_config: SpaceConfig::default(),
            deadline: dance_engine::case_file::DEFAULT_DEADLINE,
            executors: Executors::new(),
            observers: Vec::new(),
            reads_graph: false,
            is_strict: false,
            exercised: None,
        }
    }

    /// A leased conductor, with the bundled Core.
    pub fn conductor() -> Self {
        Self::in_memory().on_lane(Lane::Conductor)
    }

    /// A conductor for each agent, with the bundled Core. A case that names no agents plays as the
    /// first; one that does may name only these.
    ///
    /// In a case the network is scripted: writes arrive at `await_agreement`, and only there. For
    /// [`init_test_runtime`] it is live.
    pub fn network(agents: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let mut bootstrap = Self::conductor();
        bootstrap.space_config.agents = Some(agents.into_iter().map(Into::into).collect());
        bootstrap
    }

    /// Plays each case that has several agents on new conductors that gossip over loopback. The
    /// verdicts are those of a scripted network, and take seconds longer.
    pub fn with_live_network(mut self) -> Self {
        self.space_config.is_live = Some(true);
        self
    }

    /// The lane in `DANCE_LANE` and the Core folder in `DANCE_CORE_SCHEMA`. Unset or empty, they
    /// mean a conductor (the memory lane, in a build without one) and the bundled Core.
    pub fn from_env() -> Self {
        let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
        let mut bootstrap = Self::in_memory();
        bootstrap.space_config.is_lane_from_env = true;
        bootstrap.space_config.lane = match variable("DANCE_LANE") {
            Some(lane) => crate::space::parse_lane(&lane.to_string_lossy()),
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
        self.space_config.lane = Ok(lane);
        self
    }

    /// Provisions the Core Schema in this folder. It is read anew for each case.
    pub fn with_core(mut self, folder: impl Into<PathBuf>) -> Self {
        self.space_config.core = Some(SchemaSource::Path(folder.into()));
        self
    }

    /// Provisions the bundled Core Schema: the one in MAP's format of today if the packages are
    /// written for it, and otherwise the one in the older format.
    pub fn with_bundled_core(mut self) -> Self {
        self.space_config.core = Some(SchemaSource::Bundled);
        self
    }

    /// Starts each case from a bare space.
    pub fn without_core(mut self) -> Self {
        self.space_config.core = None;
        self
    }

    /// Also provisions this import file or folder, after Core and earlier packages.
    pub fn with_package(mut self, path: impl Into<PathBuf>) -> Self {
        self.space_config
            .packages
            .push(SchemaSource::Path(path.into()));
        self
    }

    /// As [`with_package`](Self::with_package), for files that are already read.
    pub fn with_package_files(mut self, files: ContentSet) -> Self {
        self.space_config
            .packages
            .push(SchemaSource::Files(Arc::new(files)));
        self
    }

    /// Installs another coordinator zome beside `holons`. Only a conductor can run it.
    pub fn with_coordinator(mut self, name: impl Into<String>, wasm: impl AsRef<[u8]>) -> Self {
        self.space_config
            .coordinators
            .push((name.into(), wasm.as_ref().into()));
        self
    }

    /// Gives each case a new conductor, instead of a running one that is reset.
    pub fn dedicated(mut self) -> Self {
        self.space_config.is_dedicated = true;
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
        self.space_config.transport_wrappers.push(Arc::new(wrap));
        self
    }

    /// Puts a test double between the memory lane's guest and each case's storage. Provisioning
    /// goes round it.
    pub fn wrap_storage(
        mut self,
        wrap: impl Fn(SharedStorage) -> SharedStorage + Send + Sync + 'static,
    ) -> Self {
        self.space_config.storage_wrappers.push(Arc::new(wrap));
        self
    }

    /// Shows `observer` each event of each case, as it happens.
    pub fn on_event(mut self, observer: impl Fn(&CaseEvent) + Send + Sync + 'static) -> Self {
        self.observers.push(Arc::new(observer));
        self
    }

    /// Reads what each case left in its space, for [`CaseReport::graph`](dance_report::CaseReport::graph).
    pub fn with_graph(mut self) -> Self {
        self.reads_graph = true;
        self
    }

    /// Fails a case that has a [warning](dance_report::CaseReport::warnings).
    pub fn strict(mut self) -> Self {
        self.is_strict = true;
        self
    }

    /// The Core that cases run on and its size, in words.
    #[doc(hidden)]
    pub fn core_summary(&self) -> String {
        match self.space_config.prepare().map(|it| it.core()) {
            Ok(Some(core)) => core.to_string(),
            Ok(None) => "no Core".to_owned(),
            Err(_) => "a Core that cannot be read".to_owned(),
        }
    }

    /// The lane that cases run on.
    pub fn lane(&self) -> Result<Lane, BootstrapError> {
        self.space_config.lane.clone()
    }

    /// Refuses what cannot work, and reads and parses every schema file. Nothing boots.
    pub fn check(&self) -> Result<(), BootstrapError> {
        self.space_config.prepare().map(drop)
    }

    /// The same bootstrap with its files read once, for a run of very many cases.
    #[doc(hidden)]
    pub fn pinned(mut self) -> Result<Self, BootstrapError> {
        for source in self
            .space_config
            .core
            .iter_mut()
            .chain(&mut self.space_config.packages)
        {
            *source = source.pinned()?;
        }
        Ok(self)
    }
}

impl fmt::Debug for Bootstrap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bootstrap")
            .field("lane", &self.space_config.lane)
            .field("is_dedicated", &self.space_config.is_dedicated)
            .field("agents", &self.space_config.agents)
            .finish_non_exhaustive()
    }
}

/// Restores a space with Core Schema in place, provisioning it first if no template has it yet,
/// and opens a transaction on it.
///
/// ```
/// # use holon_cases as dance_test;
/// use dance_test::prelude::*;
///
/// let runtime = init_test_runtime(&Bootstrap::in_memory())?;
/// let schema = runtime.context().lookup().get_saved_holon_by_key(&"Schema.HolonType".into())?;
/// assert_eq!(schema.property_value("TypeName")?, Some("Schema".to_base_value()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn init_test_runtime(bootstrap: &Bootstrap) -> Result<TestRuntime, BootstrapError> {
    bootstrap.space_config.open()
}
