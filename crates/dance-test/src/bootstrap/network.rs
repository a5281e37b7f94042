//! Networks: a conductor for each agent, all on one space.

use std::sync::Arc;
use std::time::Duration;

use holons_model::{HolonError, LocalId, RelationshipName};

use super::{Bootstrap, Space};
use crate::language::DancesTestCase;

/// What the local rendezvous accepts.
pub(crate) const MAX_AGENTS: usize = 32;

/// What can be done to the agents of a space.
pub(crate) trait Network {
    /// The same space, through this agent's conductor.
    fn space_of(&self, agent: &str) -> Result<Arc<dyn Space>, HolonError>;

    fn set_online(&self, agent: &str, is_online: bool) -> Result<(), HolonError>;

    fn restart(&self, agent: &str) -> Result<(), HolonError>;

    /// Gives nothing once the online agents agree, or what they still lack after `limit`.
    fn await_agreement(&self, limit: Duration) -> Result<Vec<Lack>, HolonError>;

    /// How many actions of others the agent has refused.
    fn refusals(&self, agent: &str) -> Result<usize, HolonError>;
}

/// An action that an agent has not received, or not finished validating.
pub(crate) struct Lack {
    pub(crate) agent: String,
    pub(crate) author: String,
    pub(crate) action: Lacked,
}

#[cfg_attr(
    not(feature = "conductor"),
    allow(dead_code, reason = "only a conductor reports these")
)]
pub(crate) enum Lacked {
    Node(LocalId),
    /// The link that lists a holon or finds it by key.
    Index(LocalId),
    /// With no name, its tag is not a SmartLink's.
    Link(LocalId, Option<RelationshipName>, LocalId),
    /// The removal of a link from this holon.
    Removal(LocalId),
    Deletion(LocalId),
    /// Holochain's name for the kind of action.
    Other(String),
}

/// Why these names make no network, if they do not.
pub(crate) fn roster_fault(agents: &[String]) -> Option<String> {
    if !(1..=MAX_AGENTS).contains(&agents.len()) {
        let count = agents.len();
        return Some(format!(
            "a network has 1 to {MAX_AGENTS} agents, not {count}"
        ));
    }
    agents.iter().enumerate().find_map(|(place, name)| {
        if name.trim().is_empty() {
            return Some("an agent's name is empty".to_owned());
        }
        let is_repeat = agents[..place].contains(name);
        is_repeat.then(|| format!("the agent {name:?} is named twice"))
    })
}

impl Bootstrap {
    /// A conductor for each agent, with the bundled Core. A case that names no agents plays as the
    /// first; one that does may name only these.
    ///
    /// In a case the network is scripted: writes arrive at `await_agreement`, and only there. For
    /// [`init_test_runtime`](crate::init_test_runtime) it is live.
    pub fn network(agents: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            agents: Some(agents.into_iter().map(Into::into).collect()),
            ..Self::conductor()
        }
    }

    /// Plays each case that has several agents on new conductors that gossip over loopback. The
    /// verdicts are those of a scripted network, and take seconds longer.
    pub fn with_live_network(mut self) -> Self {
        self.is_live = Some(true);
        self
    }

    /// The agents that `case` plays among: its own, then any others of this network.
    pub(crate) fn agents_for(&self, case: &DancesTestCase) -> Vec<String> {
        let others = self.agents.iter().flatten();
        let others = others.filter(|agent| !case.agents.contains(agent));
        case.agents.iter().chain(others).cloned().collect()
    }

    /// This bootstrap, with the network that `case` asks for.
    pub(crate) fn for_case(&self, case: &DancesTestCase) -> Self {
        let mut bootstrap = self.clone();
        bootstrap.is_live.get_or_insert(false);
        if !case.agents.is_empty() {
            bootstrap.agents = Some(self.agents_for(case));
            bootstrap.unvalidated = case.unvalidated.clone();
        }
        bootstrap
    }
}
