//! One call, with the calls that it makes: what they wrote, and what they leave for later.

use std::sync::Arc;

use holochain::prelude::{ActionHash, CellId, CoordinatorZome, SignedActionHashed, ZomeCallParams};
use holochain_state::host_fn_workspace::SourceChainWorkspace;
use parking_lot::Mutex;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::router::Router;
use crate::internals::ribosome::CallStack;

/// The actions that one commit added to a chain.
#[derive(Clone)]
pub(crate) struct Writes {
    pub agent: usize,
    pub cell: CellId,
    pub actions: Vec<ActionHash>,
    /// Whether the commit would have failed on a moved head.
    pub is_strict: bool,
}

/// Work for one agent, once the scope that caused it has ended.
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

/// Whatever runs in a scope holds a clone, so it has ended when the last is dropped.
#[derive(Clone)]
pub(crate) struct CallScope {
    pub(super) router: Arc<Router>,
    pub(super) stack: Arc<CallStack>,
    /// It validates what was delivered.
    pub(super) is_delivery: bool,
    jobs: UnboundedSender<Job>,
    writes: Arc<Mutex<Vec<Writes>>>,
}

impl CallScope {
    pub(super) fn new(router: &Arc<Router>) -> (Self, UnboundedReceiver<Job>) {
        let (jobs, receiver) = unbounded_channel();
        let (stack, mut stacks) = (Arc::default(), router.stacks.lock());
        stacks.retain(|it| it.strong_count() > 0);
        stacks.push(Arc::downgrade(&stack));
        let scope = Self {
            router: router.clone(),
            stack,
            is_delivery: false,
            jobs,
            writes: Arc::default(),
        };
        (scope, receiver)
    }

    pub fn for_delivery(self) -> Self {
        Self {
            is_delivery: true,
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
