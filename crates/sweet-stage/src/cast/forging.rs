//! An agent that cheats.

use std::sync::Arc;

use holochain::prelude::Record;

use super::Agent;
use crate::data::{Delivery, Forgery, PeerValidation};
use crate::error::{During, Result};
use crate::internals::routing::CellRunner;

impl Agent {
    /// Signs an action and puts it on the agent's chain for a role, with no coordinator and no
    /// validation. Peers judge it when it reaches them, and block the agent if they refuse it.
    pub fn forge(&self, role: &str, forgery: Forgery) -> Result<Record> {
        self.in_its_cell(role, |runner| async move { runner.forge(forgery).await })
    }

    /// What a peer that holds the same as this agent would make of a forgery. Nothing is written,
    /// so nobody is blocked.
    pub fn try_forgery(&self, role: &str, forgery: Forgery) -> Result<PeerValidation> {
        self.in_its_cell(
            role,
            |runner| async move { runner.try_forgery(forgery).await },
        )
    }

    /// Gives each agent in its reach all that this one has written, even one that has blocked it.
    /// A cheat can publish any number of writes before the first is refused.
    pub fn deliver_past_blocks(&self) -> Result<Delivery> {
        let from = self.index;
        self.cast.block_on(move |group| async move {
            group.router.pause();
            group.deliver_past_blocks(from).await
        })
    }

    fn in_its_cell<T: Send + 'static, F: Future<Output = Result<T>> + Send + 'static>(
        &self,
        role: &str,
        work: impl FnOnce(Arc<CellRunner>) -> F + Send + 'static,
    ) -> Result<T> {
        let (agent, cell) = (self.index, self.cell_id(role)?);
        self.cast.block_on(move |group| async move {
            group.check_joined(agent)?;
            let _turn = group.router.turns[agent].lock().await;
            let (scope, _) = group.router.new_scope();
            let runner = CellRunner::open(&scope, agent, &cell).await;
            work(runner.during("forge an action")?).await
        })
    }
}
