//! Waits for what calls have set off.

use std::sync::Arc;

use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::Troupe;
use crate::conductor::{Node, SETTLE_LIMIT};
use crate::error::{During, Result, StageError};
use crate::plan::Wiring;

impl Troupe {
    /// Waits until no call, callback or remote signal is running or queued.
    pub async fn settle(&self) -> Result<()> {
        match self.settles(&self.nodes()).await? {
            true => Ok(()),
            false => Err(endless()),
        }
    }

    /// Says whether rest came. Of the calls that Holochain starts, only those on `nodes` count.
    pub async fn settles(&self, nodes: &[Arc<Node>]) -> Result<bool> {
        if timeout(SETTLE_LIMIT, self.board.at_rest()).await.is_err() {
            return Ok(false);
        }
        for node in nodes {
            let starts_calls = self.plan.wiring != Wiring::Scripted || node.is_exposed();
            if starts_calls && !node.settles().await? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// On a scripted network, waits for all that one errand has set off. Elsewhere that goes on
    /// beside the test.
    pub async fn see_through(&self, follow_up: JoinHandle<()>) -> Result<()> {
        if self.plan.wiring != Wiring::Scripted {
            return Ok(());
        }
        let ended = timeout(SETTLE_LIMIT, follow_up).await;
        ended.map_err(|_| endless())?.during("run the callbacks")
    }
}

fn endless() -> StageError {
    let reason =
        format!("a call, a `post_commit` or remote signals still ran after {SETTLE_LIMIT:?}");
    StageError::conductor("wait for callbacks", reason)
}
