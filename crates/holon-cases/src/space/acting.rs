//! Switches a runtime between the agents of a network.

use std::sync::Arc;

use holons_client::DanceTransport;
use holons_model::HolonError;

use super::backend::SpaceTransport;
use super::provision::new_runtime;
use super::runtime::begin;
use super::seats::Seat;
use super::{Network, Space, TestRuntime};

impl TestRuntime {
    /// On a network, the agent whose runtime and transaction these are.
    pub fn agent(&self) -> Option<&str> {
        self.seats.acting.as_deref()
    }

    pub(crate) fn network(&self) -> Result<&dyn Network, HolonError> {
        let network = self.space.network().filter(|_| self.agent().is_some());
        network.ok_or_else(|| HolonError::InvalidState("the space is not a network".to_owned()))
    }

    /// Switches to another agent's runtime and active transaction.
    pub(crate) fn act_as(&mut self, agent: &str) -> Result<(), HolonError> {
        if self.agent() != Some(agent) {
            let seat = match self.seats.parked.remove(agent) {
                Some(seat) => seat,
                None => self.new_seat(self.network()?.space_of(agent)?)?,
            };
            let last = self.take_seat(seat);
            let name = self.seats.acting.replace(agent.to_owned());
            self.seats.parked.extend(name.map(|name| (name, last)));
        }
        self.context.space_manager().clear_caches();
        Ok(())
    }

    /// Restarts an agent's conductor, and gives it a new client.
    pub(crate) fn restart(&mut self, agent: &str) -> Result<(), HolonError> {
        self.network()?.restart(agent)?;
        // The old way to the space is kept, since the first agent's holds the lease.
        if self.agent() == Some(agent) {
            self.take_seat(self.new_seat(self.space.clone())?);
        } else if let Some(old) = self.seats.parked.get(agent) {
            let seat = self.new_seat(old.space.clone())?;
            self.seats.parked.insert(agent.to_owned(), seat);
        }
        Ok(())
    }

    fn new_seat(&self, space: Arc<dyn Space>) -> Result<Seat, HolonError> {
        let bare: Arc<dyn DanceTransport> = Arc::new(SpaceTransport(space.clone()));
        let wrappers = self.seats.transport_wrappers.iter();
        let transport = wrappers.fold(bare, |inner, wrap| wrap(inner));
        let runtime = new_runtime(transport, Some(self.space_id().clone()));
        Ok(Seat {
            context: begin(&runtime)?,
            runtime,
            space,
        })
    }

    fn take_seat(&mut self, seat: Seat) -> Seat {
        Seat {
            runtime: std::mem::replace(&mut self.runtime, seat.runtime),
            context: std::mem::replace(&mut self.context, seat.context),
            space: std::mem::replace(&mut self.space, seat.space),
        }
    }
}
