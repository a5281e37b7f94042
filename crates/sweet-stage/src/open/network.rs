//! What a test says to an open network as a whole.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use holochain::prelude::DnaHash;
use parking_lot::Mutex;

use super::background::Background;
use super::installation::Installation;
use super::member::Member;
use super::membership::{end, join};
use super::shared::{Conductors, Shared};
use crate::call::advance_time;
use crate::data::{Disagreement, Incident};
use crate::error::Result;
use crate::group::ConductorGroup;
use crate::internals::process::runtime::{run, spawn};
use crate::internals::routing::NetworkState;
use crate::template::newcomer;

/// A network with no agent at first. Dropping it ends it.
pub struct OpenNetwork {
    shared: Arc<Shared>,
    background: Mutex<Option<Background>>,
}

impl Default for OpenNetwork {
    fn default() -> Self {
        Self {
            shared: Shared::new(),
            background: Mutex::default(),
        }
    }
}

impl OpenNetwork {
    /// Installs an app on a conductor from the pool. Its agent is offline until it is
    /// [enabled](Member::go_online).
    pub async fn add(&self, installation: Installation) -> Result<Member> {
        let reads_receipts = installation.reads_receipts;
        let (plan, shared) = (Arc::new(installation.into_plan()?), self.shared.clone());
        let (member, commits) = run(async move {
            let mut state = NetworkState::unrepeatable();
            if let Conductors::Running(group, _) = &*shared.conductors.read().await {
                state.lead = group.router.state.lock().lead;
            }
            let (alone, pool_return) = newcomer(plan, state).await?;
            alone
                .router
                .skips_receipts
                .store(!reads_receipts, Ordering::Relaxed);
            let group = join(&shared, alone, pool_return).await?;
            Ok((
                Member::last_of(&group, shared.clone()),
                group.router.commits.clone(),
            ))
        })
        .await?;
        (self.background.lock()).get_or_insert_with(|| Background::start(&self.shared, commits));
        Ok(member)
    }

    /// What these members lack of all that any of them holds. With `delivers`, all that can be is
    /// delivered first, even while deliveries are held.
    pub async fn lacks(
        &self,
        dna: DnaHash,
        members: &[Member],
        delivers: bool,
    ) -> Result<Disagreement> {
        let agents = Vec::from_iter(members.iter().map(Member::index));
        let comparing = self.shared.perform(move |shared, group| async move {
            shared.wait_for_follow_ups().await;
            let _round = shared.round.lock().await;
            group.lacks(&dna, &agents, delivers).await
        });
        comparing.await
    }

    /// Whether messages pass between two members' cells of a DNA.
    pub async fn connects(&self, dna: DnaHash, one: &Member, other: &Member) -> Result<bool> {
        let (one, other) = (one.index(), other.index());
        let asking = move |_, group: Arc<ConductorGroup>| async move {
            group.router.connects(one, other, &dna).await
        };
        self.shared.perform(asking).await
    }

    /// As [`Cast::partition`](crate::Cast::partition). A delivery that is under way ends first.
    pub async fn partition(&self, groups: Vec<Vec<String>>) -> Result<()> {
        self.between_rounds(move |group| group.partition(&groups))
            .await
    }

    /// Ends a partition.
    pub async fn heal(&self) -> Result<()> {
        let healing = |group: &ConductorGroup| {
            group.router.reach.lock().end_partition();
            Ok(())
        };
        self.between_rounds(healing).await
    }

    /// While they are held, nothing is delivered in the background.
    pub async fn hold_deliveries(&self, holds: bool) -> Result<()> {
        self.shared.holds_deliveries.store(holds, Ordering::SeqCst);
        match self.has_members() {
            true => self.between_rounds(|_| Ok(())).await,
            false => Ok(()),
        }
    }

    /// As [`Cast::advance_time`](crate::Cast::advance_time). The clock then goes on from there.
    pub async fn advance_time(&self, by: Duration) -> Result<usize> {
        let advancing = self.shared.perform(move |shared, group| async move {
            shared.wait_for_follow_ups().await;
            let _clock = shared.clock.lock().await;
            advance_time(group, by).await
        });
        advancing.await
    }

    /// As [`Cast::take_incidents`](crate::Cast::take_incidents). It fails if work in the background has.
    pub async fn take_incidents(&self) -> Result<Vec<Incident>> {
        if !self.has_members() {
            return Ok(Vec::new());
        }
        let taking = self.shared.perform(|shared, group| async move {
            shared.wait_for_follow_ups().await;
            let trouble = shared.trouble.lock().take();
            trouble.map_or_else(
                || Ok(std::mem::take(&mut *group.router.incidents.lock())),
                Err,
            )
        });
        taking.await
    }

    /// Returns when the conductors are in the pool again, or are stopping.
    pub async fn end(&self) {
        self.background.lock().take();
        let _ = spawn(end(self.shared.clone())).await;
    }

    fn has_members(&self) -> bool {
        self.background.lock().is_some()
    }

    async fn between_rounds(
        &self,
        change: impl FnOnce(&ConductorGroup) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        let changing = self.shared.perform(|shared, group| async move {
            shared.wait_for_follow_ups().await;
            let _round = shared.round.lock().await;
            change(&group).map(|()| group.router.commits.news.notify_one())
        });
        changing.await
    }
}

impl Drop for OpenNetwork {
    fn drop(&mut self) {
        spawn(end(self.shared.clone()));
    }
}
