//! What a test says on a scripted network: what arrives, and who reaches whom.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use holochain::prelude::ActionHash;

use super::Cast;
use super::agent::Agent;
use crate::data::Delivery;
use crate::error::{Result, StageError};

impl Cast {
    /// Gives each agent all that any agent in its reach holds, whoever wrote it, and returns when
    /// each has validated all that it can.
    pub fn deliver_all(&self) -> Result<Delivery> {
        self.block_on(|group| async move {
            group.router.pause();
            group.deliver_all().await
        })
    }

    /// From now on, agents reach only the others of their group: for deliveries, remote calls, remote
    /// signals and the reads of an agent with no arc. Each agent must be in one group. One that
    /// is offline stays so.
    pub fn partition(
        &self,
        groups: impl IntoIterator<Item = impl IntoIterator<Item = impl Into<String>>>,
    ) -> Result<()> {
        let groups = groups.into_iter();
        let groups = groups.map(|group| group.into_iter().map(Into::into).collect());
        let groups: Vec<Vec<String>> = groups.collect();
        self.block_on(move |group| async move { group.partition(&groups) })
    }

    /// For the rest of the lease, no validation receipt is sent. Only `get_validation_receipts` can tell.
    #[doc(hidden)]
    pub fn skip_receipts(&self) -> Result<()> {
        self.group()
            .map(|it| it.router.skips_receipts.store(true, Ordering::Relaxed))
    }

    /// Lets all agents reach each other again, those that went offline too. It delivers nothing.
    pub fn heal(&self) -> Result<()> {
        self.block_on(|group| async move { group.heal() })
    }
}

impl Agent {
    /// Gives `receiver` all that this agent has written, and returns when it has validated all that
    /// it can. Fails if the two do not reach each other.
    pub fn deliver_to(&self, receiver: &Agent) -> Result<Delivery> {
        self.deliver(receiver, None)
    }

    /// As [`deliver_to`](Self::deliver_to), but only these actions of this agent, such as
    /// [those of one call](crate::Outcome::actions).
    pub fn deliver_only(
        &self,
        receiver: &Agent,
        actions: impl IntoIterator<Item = ActionHash>,
    ) -> Result<Delivery> {
        self.deliver(receiver, Some(actions.into_iter().collect()))
    }

    fn deliver(&self, receiver: &Agent, only: Option<Vec<ActionHash>>) -> Result<Delivery> {
        if !Arc::ptr_eq(&self.cast.0, &receiver.cast.0) {
            let reason = format!("{} is an agent of another lease", receiver.name());
            return Err(StageError::Invalid(reason));
        }
        let (from, to) = (self.index, receiver.index);
        self.cast.block_on(move |group| async move {
            group.router.pause();
            group.deliver(from, to, only).await
        })
    }
}
