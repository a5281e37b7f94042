//! Finds the conductors of an ended lease that can return to the state in which it began.

use std::sync::Arc;

use futures::future::try_join_all;

use super::ConductorGroup;
use crate::error::{Result, StageError};
use crate::internals::conductor::{Mark, Node, SETTLE_LIMIT};

impl ConductorGroup {
    /// Waits until nothing of the lease runs, and marks as unresettable each conductor that has
    /// changed in a way that its mark cannot undo.
    pub async fn prepare_reset(&self, marks: &[&Mark]) -> Result<()> {
        // A conductor's own scheduler may write at any moment, so that is not waited for.
        let mut resettable = self.nodes();
        resettable.retain(|node| !node.is_unresettable());
        if self.starts_calls(&resettable) {
            resettable = self.resettable_nodes(marks).await?;
        }
        if !resettable.is_empty() && !self.settles(&resettable).await? {
            let reason = format!("a callback still ran {SETTLE_LIMIT:?} after its lease");
            return Err(StageError::conductor("reset the conductor", reason));
        }
        self.resettable_nodes(marks).await.map(drop)
    }

    /// The conductors that can be reset. The others are marked as unresettable.
    async fn resettable_nodes(&self, marks: &[&Mark]) -> Result<Vec<Arc<Node>>> {
        let mut nodes = self.nodes();
        let each = nodes.iter().zip(marks).map(async |(node, mark)| {
            if !node.is_unresettable() && !mark.is_undoable(node).await? {
                node.mark_unresettable();
            }
            Ok::<_, StageError>(())
        });
        try_join_all(Vec::from_iter(each)).await?;
        nodes.retain(|node| !node.is_unresettable());
        Ok(nodes)
    }
}
