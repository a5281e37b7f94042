//! One call, with the calls that it makes: what they wrote, and what they leave for later.

use std::sync::Arc;

use holochain::prelude::{ActionHash, CellId, CoordinatorZome, SignedActionHashed, ZomeCallParams};
use holochain_state::host_fn_workspace::SourceChainWorkspace;
use parking_lot::Mutex;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::board::Switchboard;
use crate::ribosome::CallStack;

/// The actions that one commit added to a chain.
#[derive(Clone)]
pub(crate) struct Writes {
    pub agent: usize,
    pub cell: CellId,
    pub actions: Vec<ActionHash>,
    /// Whether the commit would have failed on a moved head.
    pub is_strict: bool,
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
    pub(super) stack: Arc<CallStack>,
    /// It validates what was delivered.
    pub(super) is_intake: bool,
    jobs: UnboundedSender<Job>,
    writes: Arc<Mutex<Vec<Writes>>>,
}

impl Errand {
    pub(super) fn new(board: &Arc<Switchboard>) -> (Self, UnboundedReceiver<Job>) {
        let (jobs, receiver) = unbounded_channel();
        let (stack, mut stacks) = (Arc::default(), board.stacks.lock());
        stacks.retain(|it| it.strong_count() > 0);
        stacks.push(Arc::downgrade(&stack));
        let errand = Self {
            board: board.clone(),
            stack,
            is_intake: false,
            jobs,
            writes: Arc::default(),
        };
        (errand, receiver)
    }

    pub fn for_intake(self) -> Self {
        Self {
            is_intake: true,
            ..self
        }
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
