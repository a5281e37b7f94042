//! Deliveries on a live network, where a case can only wait for gossip.

use std::time::Duration;

use dance_engine::player::Checked;
use sweet_stage::Delivery;

use super::player::{Player, or_fail};

const GOSSIP_LIMIT: Duration = Duration::from_secs(60);

impl Player {
    /// Gives just the refusals, since nothing tells when another write arrived.
    pub(super) fn await_gossip(&mut self) -> Checked<Delivery> {
        or_fail(self.cast.wait_until_agreed(GOSSIP_LIMIT))?;
        let (agents, history) = (self.agents(), &mut self.history);
        let online = Vec::from_iter(
            agents
                .iter()
                .map(|it| it.name())
                .filter(|it| !history.offline.contains(*it)),
        );
        for write in history
            .writes
            .iter_mut()
            .filter(|it| online.contains(&&*it.author))
        {
            write
                .receivers
                .extend(online.iter().map(|it| ((*it).to_owned(), true)));
        }
        self.unknown_refusals()
    }

    /// What agents have refused in no delivery of the case.
    pub(super) fn unknown_refusals(&self) -> Checked<Delivery> {
        let mut delivery = Delivery::default();
        for agent in self.agents() {
            delivery.arrivals.extend(or_fail(agent.refusals())?);
        }
        let known = &self.history.refused;
        delivery
            .arrivals
            .retain(|it| !known.contains(&(it.agent.clone(), it.action_hash.clone())));
        Ok(delivery)
    }
}
