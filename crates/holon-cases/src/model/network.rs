//! Several agents: who wrote what, and who must, may and cannot yet see it.

use std::collections::HashMap;
use std::sync::Arc;

use super::effects::{Effect, Link};
use super::{Model, Version};
use crate::steps::{DanceTestStep, any_step};

/// An agent's place in the case's list.
pub(crate) type AgentId = usize;

/// Whether an agent holds a write. It only ever rises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Visibility {
    /// The agent has never been online together with one that could hold it.
    Cannot,
    /// It may have arrived, wholly or in part.
    May,
    /// The agent wrote it, or agreed with one that held it.
    Must,
}

#[derive(Clone, Debug)]
pub struct Write {
    pub(crate) author: AgentId,
    pub(crate) effect: Effect,
    /// For each agent.
    pub visibility: Vec<Visibility>,
}

#[derive(Clone, Debug)]
pub struct Agent {
    pub name: String,
    pub is_online: bool,
    /// Its active transaction and whether that is open, while another agent acts.
    parked: Option<(u32, bool)>,
    restarts: u32,
}

/// The agents of a case, and which writes each of them holds.
#[derive(Clone, Debug)]
pub struct Network {
    /// In the order in which the case names them.
    pub agents: Vec<Agent>,
    /// Whose steps are playing.
    pub acting_agent: AgentId,
    /// In the order of the steps.
    pub writes: Vec<Write>,
    /// The versions that every agent started with.
    pub(super) start: Vec<Arc<Version>>,
    /// Who began each transaction, and after how many restarts.
    owners: HashMap<u32, (AgentId, u32)>,
}

impl Network {
    fn find(&self, name: &str) -> Option<AgentId> {
        self.agents.iter().position(|agent| agent.name == name)
    }

    /// Whether an agent of this name is online.
    pub fn is_online(&self, name: &str) -> bool {
        self.find(name).is_some_and(|it| self.agents[it].is_online)
    }

    /// The agents that are online.
    pub fn online(&self) -> Vec<AgentId> {
        Vec::from_iter((0..self.agents.len()).filter(|it| self.agents[*it].is_online))
    }

    /// Whether an online agent holds the whole write, so that a wait brings it to the others.
    pub fn is_offered(&self, write: &Write) -> bool {
        let mut agents = self.agents.iter().zip(&write.visibility);
        agents.any(|(agent, visibility)| agent.is_online && *visibility == Visibility::Must)
    }

    /// Who began a transaction, and whether a restart has lost it since.
    pub(crate) fn owner(&self, tx: u32) -> (AgentId, bool) {
        let (agent, restarts) = self.owners.get(&tx).copied().unwrap_or_default();
        (agent, restarts != self.agents[agent].restarts)
    }

    pub(super) fn note_transaction(&mut self, tx: u32) {
        let restarts = self.agents[self.acting_agent].restarts;
        self.owners.insert(tx, (self.acting_agent, restarts));
    }

    /// The writes that the acting agent has this visibility of, each with its place.
    pub fn writes_with(&self, visibility: Visibility) -> impl Iterator<Item = (usize, &Write)> {
        let writes = self.writes.iter().enumerate();
        writes.filter(move |(_, write)| write.visibility[self.acting_agent] == visibility)
    }

    /// Notes a write of the acting agent.
    pub(super) fn write(&mut self, effect: Effect) {
        let is_heard = self.agents[self.acting_agent].is_online;
        let visibility_of = |(id, agent): (AgentId, &Agent)| match is_heard && agent.is_online {
            _ if id == self.acting_agent => Visibility::Must,
            true => Visibility::May,
            false => Visibility::Cannot,
        };
        self.writes.push(Write {
            author: self.acting_agent,
            effect,
            visibility: self.agents.iter().enumerate().map(visibility_of).collect(),
        });
    }

    pub(super) fn write_removal(&mut self, link: Link) {
        let is_copy =
            |write: &Write| matches!(&write.effect, Effect::Linked(it) if it.joins_the_same(&link));
        let copies = self
            .writes_with(Visibility::Must)
            .filter(|(_, write)| is_copy(write));
        let copies = copies.map(|(place, _)| place).collect();
        self.write(Effect::Unlinked(link, copies));
    }

    /// Gives every online agent the best visibility that any of them has, up to `most`.
    fn spread(&mut self, most: Visibility) {
        let online = self.online();
        for Write { visibility, .. } in &mut self.writes {
            let best = online.iter().map(|agent| visibility[*agent]).max();
            let shared = best.unwrap_or(Visibility::Cannot).min(most);
            for agent in &online {
                visibility[*agent] = visibility[*agent].max(shared);
            }
        }
    }
}

impl Model {
    /// From here on, the model shows the space as the acting agent must see it.
    pub fn form_network(&mut self, names: &[String]) {
        let agent = |name: &String| Agent {
            name: name.clone(),
            is_online: true,
            parked: None,
            restarts: 0,
        };
        self.network = (!names.is_empty()).then(|| Network {
            agents: names.iter().map(agent).collect(),
            acting_agent: 0,
            writes: Vec::new(),
            start: self.versions.clone(),
            owners: HashMap::from([(self.tx, (0, 0))]),
        });
    }

    /// Whether the acting agent may or may not hold some write.
    pub(crate) fn has_writes_in_flight(&self) -> bool {
        let mut networks = self.network.iter();
        networks.any(|network| network.writes_with(Visibility::May).next().is_some())
    }

    pub(super) fn note_write(&mut self, effect: impl FnOnce() -> Effect) {
        if let Some(network) = &mut self.network {
            network.write(effect());
        }
    }

    /// Applies a step about agents; any other changes nothing.
    pub(super) fn agent_step(&mut self, step: &DanceTestStep) -> Option<()> {
        let network = self.network.as_mut()?;
        match step {
            DanceTestStep::ActAs { agent, .. } => {
                let next = network.find(agent)?;
                network.agents[network.acting_agent].parked = Some((self.tx, self.is_open));
                network.acting_agent = next;
                match network.agents[next].parked.take() {
                    Some(parked) => (self.tx, self.is_open) = parked,
                    None => self.begin(),
                }
                self.show_view();
            }
            DanceTestStep::AwaitAgreement { .. } => {
                network.spread(Visibility::Must);
                self.show_view();
            }
            DanceTestStep::GoOffline { agent, .. } | DanceTestStep::GoOnline { agent, .. } => {
                let agent = network.find(agent)?;
                network.agents[agent].is_online = matches!(step, DanceTestStep::GoOnline { .. });
                network.spread(Visibility::May);
            }
            DanceTestStep::Restart { agent, .. } => {
                let agent = network.find(agent)?;
                network.agents[agent].restarts += 1;
                network.agents[agent].parked = None;
                if agent == network.acting_agent {
                    self.begin();
                }
            }
            any_step!(making | editing | loading | checking | calling | transacting) => {}
        }
        Some(())
    }
}
