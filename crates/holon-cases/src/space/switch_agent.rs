//! Switches a runtime between the agents of a network.

use std::sync::Arc;

use holons_client::DanceTransport;
use holons_model::HolonError;

use super::backend::SpaceTransport;
use super::clients::AgentClient;
use super::provision::new_runtime;
use super::runtime::begin;
use super::{Network, Space, TestRuntime};

impl TestRuntime {
    /// On a network, the agent whose runtime and transaction these are.
    pub fn agent(&self) -> Option<&str> {
        self.clients.acting_agent.as_deref()
    }

    pub(crate) fn network(&self) -> Result<&dyn Network, HolonError> {
        let network = self.space.network().filter(|_| self.agent().is_some());
        network.ok_or_else(|| HolonError::InvalidState("the space is not a network".to_owned()))
    }

    /// Switches to another agent's runtime and active transaction.
    pub(crate) fn act_as(&mut self, agent: &str) -> Result<(), HolonError> {
        if self.agent() != Some(agent) {
            let client = match self.clients.parked.remove(agent) {
                Some(client) => client,
                None => self.new_client(self.network()?.space_of(agent)?)?,
            };
            let last = self.swap_client(client);
            let name = self.clients.acting_agent.replace(agent.to_owned());
            self.clients.parked.extend(name.map(|name| (name, last)));
        }
        self.context.space_manager().clear_caches();
        Ok(())
    }

    /// Restarts an agent's conductor, and gives it a new client.
    pub(crate) fn restart(&mut self, agent: &str) -> Result<(), HolonError> {
        self.network()?.restart(agent)?;
        // The old way to the space is kept, since the first agent's holds the lease.
        if self.agent() == Some(agent) {
            self.swap_client(self.new_client(self.space.clone())?);
        } else if let Some(old) = self.clients.parked.get(agent) {
            let client = self.new_client(old.space.clone())?;
            self.clients.parked.insert(agent.to_owned(), client);
        }
        Ok(())
    }

    fn new_client(&self, space: Arc<dyn Space>) -> Result<AgentClient, HolonError> {
        let bare: Arc<dyn DanceTransport> = Arc::new(SpaceTransport(space.clone()));
        let wrappers = self.clients.transport_wrappers.iter();
        let transport = wrappers.fold(bare, |inner, wrap| wrap(inner));
        let runtime = new_runtime(transport, Some(self.space_id().clone()));
        Ok(AgentClient {
            context: begin(&runtime)?,
            runtime,
            space,
        })
    }

    fn swap_client(&mut self, client: AgentClient) -> AgentClient {
        AgentClient {
            runtime: std::mem::replace(&mut self.runtime, client.runtime),
            context: std::mem::replace(&mut self.context, client.context),
            space: std::mem::replace(&mut self.space, client.space),
        }
    }
}
