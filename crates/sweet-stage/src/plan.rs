//! A checked description of the conductors that a template stands for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use dance_source::{AgentListFault, agent_list_faults};
use holochain::prelude::{AgentPubKey, DnaModifiersOpt, Timestamp, YamlProperties};

use crate::data::Limits;
use crate::error::{Result, StageError};
use crate::happ::{Coordinator, Happ};

const DEFAULT_CACHE_LIMIT: u64 = 2 << 30;
/// 2027-01-01T00:00:00Z.
const USUAL_START: Timestamp = Timestamp(1_798_761_600_000_000);
/// The year 9000. Holochain prints no time after 9999.
pub(crate) const LATEST_TIME: Timestamp = Timestamp(221_845_392_000_000_000);

/// How the agents are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Topology {
    /// One conductor has them all.
    Shared,
    /// Each has a conductor, and they gossip over loopback.
    Live,
    /// Each has a conductor that meets nobody, and the router carries everything.
    Scripted,
}

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub happ: Happ,
    /// By agent: the hApp of one who has joined an open network, in the place of `happ`.
    pub own_happs: BTreeMap<String, Happ>,
    /// Never empty. An agent's name is also the id of its installed app.
    pub agents: Vec<String>,
    /// By role.
    pub properties: BTreeMap<String, serde_json::Value>,
    /// By role, as a client gave them, in the place of `properties`.
    pub modifiers: BTreeMap<String, DnaModifiersOpt<YamlProperties>>,
    pub network_seed: Option<String>,
    /// By agent and role.
    pub membrane_proofs: BTreeMap<(String, String), Vec<u8>>,
    /// By agent and role, as MessagePack.
    pub init_properties: BTreeMap<(String, String), Vec<u8>>,
    pub coordinators: Vec<Coordinator>,
    pub topology: Topology,
    /// The agents that have no app until they join.
    pub late: BTreeSet<String>,
    /// The agents that hold nothing of the DHT.
    pub arcless: BTreeSet<String>,
    /// Whether a network's agents are offline during the set-up.
    pub apart: bool,
    /// Whether what a scripted set-up did not deliver stays so.
    pub undelivered: bool,
    /// Whether a live network's calls take Holochain's own path, on its own compiler.
    pub is_stock: bool,
    /// Whether a scripted network is driven by clients, who bring their agents and keep real time.
    pub is_open: bool,
    /// Whether `init` waits for a cell's first call.
    pub defers_init: bool,
    /// Whether its conductors are given empty coordinators, since our own ribosome runs the real ones.
    pub has_placeholders: bool,
    pub starts_at: Option<Timestamp>,
    pub limits: Limits,
    pub cache: CacheConfig,
    pub progress: Progress,
}

/// Where templates and compiled zomes are kept, and up to how many bytes.
#[derive(Clone, Debug)]
pub(crate) struct CacheConfig {
    pub folder: PathBuf,
    pub limit: u64,
}

/// Where all that can be made again is kept: `DANCE_CACHE_DIR`, or else in the user's cache folder.
pub fn cache_folder() -> PathBuf {
    let from_env = std::env::var_os("DANCE_CACHE_DIR").filter(|value| !value.is_empty());
    let usual = || {
        dirs::cache_dir()
            .unwrap_or_else(std::env::temp_dir)
            .join("sweet-stage")
    };
    from_env.map_or_else(usual, PathBuf::from)
}

impl CacheConfig {
    pub fn locate(chosen: Option<PathBuf>, limit: u64) -> Self {
        let root = chosen.unwrap_or_else(cache_folder);
        Self {
            folder: root.join("templates"),
            limit,
        }
    }
}

type Listener = dyn Fn(&str) + Send + Sync;

/// Whoever wants to know what a template's build is doing.
#[derive(Clone, Default)]
pub(crate) struct Progress(pub Option<Arc<Listener>>);

impl Progress {
    pub fn tell(&self, doing: &str) {
        self.0.iter().for_each(|listener| listener(doing));
    }
}

impl std::fmt::Debug for Progress {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Progress").finish_non_exhaustive()
    }
}

impl Plan {
    /// One conductor, with `happ` installed for one agent.
    pub fn new(happ: Happ, agent: &str) -> Self {
        Self {
            happ,
            own_happs: BTreeMap::new(),
            agents: vec![agent.to_owned()],
            properties: BTreeMap::new(),
            modifiers: BTreeMap::new(),
            network_seed: None,
            membrane_proofs: BTreeMap::new(),
            init_properties: BTreeMap::new(),
            coordinators: Vec::new(),
            topology: Topology::Shared,
            late: BTreeSet::new(),
            arcless: BTreeSet::new(),
            apart: false,
            undelivered: false,
            is_stock: false,
            is_open: false,
            defers_init: false,
            has_placeholders: false,
            starts_at: None,
            limits: Limits::default(),
            cache: CacheConfig::locate(None, DEFAULT_CACHE_LIMIT),
            progress: Progress::default(),
        }
    }

    /// Refuses a description that cannot work.
    pub fn check(&self, unvalidated: &BTreeSet<String>) -> Result<()> {
        let (agents, count) = (&self.agents, self.agents.len());
        let invalid = |reason: &str| Err(StageError::Invalid(reason.to_owned()));
        if agents.is_empty() {
            return invalid("a stage needs at least one agent");
        }
        let matters = |fault: &AgentListFault| match fault {
            AgentListFault::Count(_) => self.is_network(),
            // An app's id may be all spaces.
            AgentListFault::Blank(place) => agents[*place].is_empty(),
            AgentListFault::Repeat(..) => true,
        };
        if let Some(fault) = agent_list_faults(agents).find(matters) {
            return invalid(&fault.to_string());
        }
        let names: BTreeSet<_> = agents.iter().map(String::as_str).collect();
        let places = || (self.membrane_proofs.keys()).chain(self.init_properties.keys());
        let singled_out = [unvalidated, &self.late, &self.arcless]
            .into_iter()
            .flatten();
        for agent in places().map(|(agent, _)| agent).chain(singled_out) {
            if !names.contains(agent.as_str()) {
                return Err(StageError::unknown("agent", agent, names));
            }
        }
        for role in places().map(|(_, role)| role).chain(self.properties.keys()) {
            self.happ.zomes(role)?;
        }
        if !self.is_network() && (1..count).contains(&unvalidated.len()) {
            return invalid(
                "agents that share a conductor all validate or all do not; \
                 use Stage::networked or Stage::scripted",
            );
        }
        if !self.is_network() && !self.arcless.is_empty() {
            return invalid("agents that share a conductor share its data; use Stage::scripted");
        }
        if self.undelivered && (self.topology != Topology::Scripted || self.apart) {
            return invalid("only Stage::scripted can leave a set-up's writes undelivered");
        }
        if self.starts_at.is_some() && self.topology != Topology::Scripted {
            return invalid("only Stage::scripted has a clock of its own");
        }
        if self
            .starts_at
            .is_some_and(|it| !(Timestamp(0)..=LATEST_TIME).contains(&it))
        {
            return invalid("a clock starts between the years 1970 and 9000");
        }
        if self.late.len() == count {
            return invalid("every agent joins late; a stage needs one that is there at the start");
        }
        Ok(())
    }

    /// Where the network's own clock starts, if it has one.
    pub fn start(&self) -> Option<Timestamp> {
        let has_a_clock = self.topology == Topology::Scripted && !self.is_open;
        has_a_clock.then(|| self.starts_at.unwrap_or(USUAL_START))
    }

    pub fn happ_of(&self, agent: usize) -> &Happ {
        (self.own_happs.get(&self.agents[agent])).unwrap_or(&self.happ)
    }

    pub fn is_network(&self) -> bool {
        self.topology != Topology::Shared
    }

    pub fn has_arc(&self, agent: usize) -> bool {
        !self.arcless.contains(&self.agents[agent])
    }

    /// The agents that live on a conductor.
    pub fn agents_on(&self, conductor: usize) -> impl Iterator<Item = usize> {
        (0..self.agents.len()).filter(move |agent| self.conductor_of(*agent) == conductor)
    }

    pub fn conductor_count(&self) -> usize {
        if self.is_network() {
            self.agents.len()
        } else {
            1
        }
    }

    pub fn conductor_of(&self, agent: usize) -> usize {
        if self.is_network() { agent } else { 0 }
    }

    /// The agent's name for `key`, or the key itself for a stranger.
    pub fn name_of(&self, key: &AgentPubKey, keys: &[AgentPubKey]) -> String {
        let agent = keys.iter().position(|known| known == key);
        agent.map_or_else(|| key.to_string(), |agent| self.agents[agent].clone())
    }
}
