//! One call, with the calls that it makes: what they wrote, and what they leave for later.

use std::sync::Arc;

use holochain::prelude::{ActionHash, CellId, CoordinatorZome, SignedActionHashed, ZomeCallParams};
use holochain_state::host_fn_workspace::SourceChainWorkspace;
use parking_lot::Mutex;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::board::Switchboard;

/// The actions that one commit added to a chain.
pub(crate) struct Writes {
    pub agent: usize,
    pub cell: CellId,
    pub actions: Vec<ActionHash>,
}

/// Work for one agent, once the errand that caused it has ended.
#[allow(clippy::large_enum_variant, reason = "a call leaves few, and briefly")]
pub(super) enum Job {
    RemoteSignal {
        agent: usize,
        call: ZomeCallParams,
        /// Holochain sends each signal from a new task. The tasks race, but are numbered in order.
        sent_by: Option<tokio::task::Id>,
    },
    PostCommit {
        agent: usize,
        zome: CoordinatorZome,
        actions: Vec<SignedActionHashed>,
        workspace: SourceChainWorkspace,
    },
}

/// Whatever runs for an errand holds a clone, so it has ended when the last is dropped.
#[derive(Clone)]
pub(crate) struct Errand {
    pub(super) board: Arc<Switchboard>,
    jobs: UnboundedSender<Job>,
    writes: Arc<Mutex<Vec<Writes>>>,
}

impl Errand {
    pub(super) fn new(board: &Arc<Switchboard>) -> (Self, UnboundedReceiver<Job>) {
        let (jobs, receiver) = unbounded_channel();
        let errand = Self {
            board: board.clone(),
            jobs,
            writes: Arc::default(),
        };
        (errand, receiver)
    }

    pub(super) fn leave_for_later(&self, job: Job) {
        // The receiver outlasts every sender.
        let _ = self.jobs.send(job);
    }

    pub(super) fn note(&self, writes: Writes) {
        self.writes.lock().push(writes);
    }

    /// What has been written in any cell, in the order of the commits.
    pub fn into_writes(self) -> Vec<Writes> {
        std::mem::take(&mut self.writes.lock())
    }
}
