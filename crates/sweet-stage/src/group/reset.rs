//! Returns running conductors to the state in which they were first leased.

use std::sync::Arc;

use futures::future::try_join_all;

use super::ConductorGroup;
use super::baseline::Baseline;
use crate::error::{Result, StageError};
use crate::internals::conductor::{Mark, Node, SETTLE_LIMIT};
use crate::internals::process::scratch;
use crate::internals::routing::NetworkState;

pub(crate) struct Reset {
    /// One for each conductor.
    marks: Vec<Mark>,
    state: NetworkState,
}

impl Reset {
    /// Marks the present state of a group whose agents agree, and on which nothing is scheduled.
    pub async fn mark(group: &ConductorGroup) -> Result<Self> {
        let nodes = group.nodes();
        let state = group.router.state.lock().clone();
        Ok(Self {
            marks: try_join_all(nodes.iter().map(|node| Mark::of(node))).await?,
            state,
        })
    }

    /// Puts `node`, which has started on the template, in the place of an unresettable conductor.
    pub async fn replace(
        &mut self,
        group: &ConductorGroup,
        conductor: usize,
        node: Arc<Node>,
    ) -> Result<()> {
        self.marks[conductor] = Mark::of(&node).await?;
        group.router.set_node(conductor, node);
        *group.baseline.lock() = Baseline::of(&group.router);
        Ok(())
    }

    /// Undoes all that happened since the mark. A conductor on which that cannot be done is left
    /// unresettable and stopped. Gives false if all are; only after true may the group be used again.
    pub async fn apply(&self, group: &ConductorGroup) -> Result<bool> {
        // Before, so as not to wait for a schedule; and after, for what the last callback did.
        let resettable = self.resettable_nodes(group).await?;
        if resettable.is_empty() {
            return Ok(false);
        }
        if !group.settles(&resettable).await? {
            let reason = format!("a callback still ran {SETTLE_LIMIT:?} after its lease");
            return Err(StageError::conductor("reset the conductor", reason));
        }
        if self.resettable_nodes(group).await?.is_empty() {
            return Ok(false);
        }
        let nodes = group.nodes();
        let each = nodes.iter().zip(&self.marks).enumerate();
        try_join_all(each.map(|(conductor, (node, mark))| async move {
            if !node.is_unresettable() {
                return mark.undo(node, &group.plan, conductor).await;
            }
            node.stop().await;
            scratch::remove(&node.root);
            Ok(())
        }))
        .await?;
        group.router.clear(self.state.clone());
        group.added.lock().clear();
        *group.baseline.lock() = Baseline::of(&group.router);
        Ok(true)
    }

    /// The conductors that can be reset. The others are marked as unresettable.
    async fn resettable_nodes(&self, group: &ConductorGroup) -> Result<Vec<Arc<Node>>> {
        let mut nodes = group.nodes();
        let each = nodes.iter().zip(&self.marks);
        try_join_all(each.map(|(node, mark)| async move {
            if !node.is_unresettable() && !mark.is_undoable(node).await? {
                node.mark_unresettable();
            }
            Ok::<_, StageError>(())
        }))
        .await?;
        nodes.retain(|node| !node.is_unresettable());
        Ok(nodes)
    }
}
