//! Waits for what calls have set off.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use futures::future::join_all;
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::ConductorGroup;
use crate::error::{During, Result, StageError};
use crate::internals::conductor::{Node, SETTLE_LIMIT};
use crate::plan::Topology;

const QUIET_ROUNDS: usize = 2;
const QUIET_PAUSE: Duration = Duration::from_millis(5);

impl ConductorGroup {
    /// Waits until no call, callback or remote signal is running or queued.
    pub async fn settle(&self) -> Result<()> {
        if !self.settles(&self.nodes()).await? {
            return Err(self.endless());
        }
        if self.plan.is_stock && !self.router.is_quiet.load(Ordering::SeqCst) {
            timeout(SETTLE_LIMIT, self.wait_for_quiet())
                .await
                .map_err(|_| self.endless())??;
            self.router.is_quiet.store(true, Ordering::SeqCst);
        }
        Ok(())
    }

    /// Holochain says nothing of a signal on its way. But a request to a peer follows it on the same
    /// connection, so the network is quiet when nothing is seen to run after a few rounds of those.
    async fn wait_for_quiet(&self) -> Result<()> {
        let (nodes, mut quiet_rounds) = (self.nodes(), 0);
        while quiet_rounds < QUIET_ROUNDS {
            let before = self.heads().await?;
            join_all(nodes.iter().map(|node| node.ask_every_peer())).await;
            tokio::time::sleep(QUIET_PAUSE).await;
            quiet_rounds += 1;
            for node in &nodes {
                if !node.is_at_rest().await? {
                    quiet_rounds = 0;
                    node.settles().await?;
                }
            }
            if self.heads().await? != before {
                quiet_rounds = 0;
            }
        }
        Ok(())
    }

    /// Says whether rest came. Of the calls that Holochain starts, only those on `nodes` count.
    pub async fn settles(&self, nodes: &[Arc<Node>]) -> Result<bool> {
        if timeout(SETTLE_LIMIT, self.router.at_rest()).await.is_err() {
            return Ok(false);
        }
        for node in nodes {
            if self.starts_calls(std::slice::from_ref(node)) && !node.settles().await? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether Holochain itself may start a call on any of these.
    pub(super) fn starts_calls(&self, nodes: &[Arc<Node>]) -> bool {
        self.plan.topology != Topology::Scripted || nodes.iter().any(|it| it.is_exposed())
    }

    /// On a scripted network, waits for all that one call has set off. Elsewhere that goes on
    /// beside the test.
    pub async fn wait_for_follow_up(&self, follow_up: JoinHandle<()>) -> Result<()> {
        if self.plan.topology != Topology::Scripted {
            return Ok(());
        }
        let ended = timeout(SETTLE_LIMIT, follow_up).await;
        ended
            .map_err(|_| self.endless())?
            .during("run the callbacks")
    }

    fn endless(&self) -> StageError {
        let running = self.router.running().into_iter();
        let running = running.map(|it| format!("; {it} never finished"));
        let reason =
            format!("a call, a `post_commit` or remote signals still ran after {SETTLE_LIMIT:?}");
        StageError::conductor("wait for callbacks", reason + &String::from_iter(running))
    }
}
