//! Where a case runs, and what is in its space before the first step.

mod backend;
mod bundled;
mod clients;
#[cfg(feature = "conductor")]
mod conductor;
mod error;
mod memory;
mod missing;
#[cfg(feature = "conductor")]
mod peers;
mod prepared;
mod provision;
mod provisioned;
mod runtime;
mod switch_agent;

use std::sync::Arc;

pub(crate) use backend::{CallFailure, Network, Space};
pub(crate) use bundled::core_for_case;
pub use bundled::{core_for, is_bundled};
#[cfg(feature = "conductor")]
pub use conductor::{probes_coordinator, production_happ};
use dance_report::Lane;
use dance_source::agent_list_faults;
pub use error::BootstrapError;
use holons_client::DanceTransport;
use holons_guest::Storage;
pub(crate) use missing::{ActionSummary, MissingAction};
pub(crate) use prepared::Prepared;
pub use prepared::{SchemaSource, core_used};
pub(crate) use provision::committed_ids;
pub use provisioned::LoadFigures;
pub(crate) use provisioned::Provisioned;
pub use runtime::TestRuntime;

use crate::planning::DancesTestCase;

type TransportWrapper =
    Arc<dyn Fn(Arc<dyn DanceTransport>) -> Arc<dyn DanceTransport> + Send + Sync>;
type StorageWrapper = Arc<dyn Fn(SharedStorage) -> SharedStorage + Send + Sync>;

/// The storage under the memory lane's guest.
pub type SharedStorage = Arc<dyn Storage + Send + Sync>;

/// The lane that a user has named.
pub(crate) fn parse_lane(text: &str) -> Result<Lane, BootstrapError> {
    match text.trim().to_ascii_lowercase().as_str() {
        "memory" => Ok(Lane::Memory),
        "conductor" => Ok(Lane::Conductor),
        _ => Err(BootstrapError::UnknownLane(text.to_owned())),
    }
}

/// The part of a `Bootstrap` that decides a case's space.
#[derive(Clone)]
pub struct SpaceConfig {
    pub(crate) lane: Result<Lane, BootstrapError>,
    /// A lane that the environment chose may drop what only the other can give.
    pub(crate) is_lane_from_env: bool,
    /// The Core, unless the space is bare.
    pub core: Option<SchemaSource>,
    /// The packages that load on it, in order.
    pub packages: Vec<SchemaSource>,
    pub(crate) coordinators: Vec<(String, Arc<[u8]>)>,
    pub(crate) is_dedicated: bool,
    /// With these, the conductor lane is a network.
    pub agents: Option<Vec<String>>,
    unvalidated: Vec<String>,
    /// Unless it is chosen, a case's network is scripted and any other is live.
    pub is_live: Option<bool>,
    pub(crate) transport_wrappers: Vec<TransportWrapper>,
    pub(crate) storage_wrappers: Vec<StorageWrapper>,
}

impl Default for SpaceConfig {
    fn default() -> Self {
        Self {
            lane: Ok(Lane::Memory),
            is_lane_from_env: false,
            core: Some(SchemaSource::Bundled),
            packages: Vec::new(),
            coordinators: Vec::new(),
            is_dedicated: false,
            agents: None,
            unvalidated: Vec::new(),
            is_live: None,
            transport_wrappers: Vec::new(),
            storage_wrappers: Vec::new(),
        }
    }
}

impl SpaceConfig {
    /// The agents that `case` plays among: its own, then any others of this network.
    pub(crate) fn agents_for(&self, case: &DancesTestCase) -> Vec<String> {
        let others = self.agents.iter().flatten();
        let others = others.filter(|agent| !case.agents.contains(agent));
        case.agents.iter().chain(others).cloned().collect()
    }

    /// With no package to go by, the files that a case loads decide which bundled Core it has.
    pub(crate) fn other_core_for(&self, case: &DancesTestCase) -> Option<SchemaSource> {
        let is_open = matches!(self.core, Some(SchemaSource::Bundled)) && self.packages.is_empty();
        let core = is_open.then(|| core_for_case(case))?;
        (!Arc::ptr_eq(&core, &core_for([]))).then_some(SchemaSource::Files(core))
    }

    /// This config, with the network that `case` asks for.
    pub(crate) fn for_case(&self, case: &DancesTestCase) -> Self {
        let mut config = self.clone();
        config.is_live.get_or_insert(false);
        if !case.agents.is_empty() {
            config.agents = Some(self.agents_for(case));
            config.unvalidated = case.unvalidated.clone();
        }
        config
    }

    /// Refuses settings that conflict, then reads and parses the schemas.
    pub fn prepare(&self) -> Result<Arc<Prepared>, BootstrapError> {
        match self.conflict(self.lane.clone()?) {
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
            .or_else(|| Some(agent_list_faults(self.agents.as_ref()?).next()?.to_string()))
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
