//! Runs what a call leaves behind, one job at a time and always in the same order.

use std::collections::VecDeque;
use std::sync::Arc;

use tokio::sync::mpsc::UnboundedReceiver;
use tokio::task::JoinHandle;

use super::board::{CallbackFailure, Switchboard};
use super::errand::{Errand, Job};
use super::port::Port;
use crate::CallError;
use crate::conductor::SETTLE_LIMIT;
use crate::plan::Wiring;
use crate::runtime::spawn;

impl Switchboard {
    /// A new errand, and the task that ends when it and all that it sets off have.
    pub fn errand(self: &Arc<Self>) -> (Errand, JoinHandle<()>) {
        let (errand, mut jobs) = Errand::new(self);
        let (board, busy) = (self.clone(), self.occupy());
        let follow_up = spawn(async move {
            let mut queue = VecDeque::from(all_of(jobs).await);
            while let Some(job) = queue.pop_front() {
                let next;
                (next, jobs) = Errand::new(&board);
                perform(next, job).await;
                queue.extend(all_of(jobs).await);
            }
            drop(busy);
        });
        (errand, follow_up)
    }
}

/// Waits for the end of an errand. Its signals were sent before its commits, so they come first.
async fn all_of(mut receiver: UnboundedReceiver<Job>) -> Vec<Job> {
    let mut jobs = Vec::new();
    while let Some(job) = receiver.recv().await {
        jobs.push(job);
    }
    jobs.sort_by_key(|job| match job {
        Job::RemoteSignal { sent_by, .. } => (0, *sent_by),
        Job::PostCommit { .. } => (1, None),
    });
    jobs
}

async fn perform(errand: Errand, job: Job) {
    let board = errand.board.clone();
    let (agent, zome, function, result) = match job {
        Job::RemoteSignal { agent, call, .. } => {
            let (zome, function) = (call.zome_name.to_string(), call.fn_name.to_string());
            let receiving = async {
                let port = Port::open(&errand, agent, &call.cell_id).await?;
                CallError::sort(port.call(call).await).map(drop)
            };
            (
                agent,
                zome,
                function,
                in_turn(&board, agent, receiving).await,
            )
        }
        Job::PostCommit {
            agent,
            zome,
            actions,
            workspace,
        } => {
            let name = zome.name.to_string();
            let running = async {
                let cell = workspace.source_chain().cell_id();
                let port = Port::open(&errand, agent, &cell).await?;
                Ok(port.post_commit(zome, actions, workspace).await?)
            };
            let result = match board.plan.wiring {
                Wiring::Scripted => in_turn(&board, agent, running).await,
                // Beside the agent's next call, as in any conductor.
                Wiring::Shared | Wiring::Live => running.await,
            };
            (agent, name, "post_commit".to_owned(), result)
        }
    };
    if let Err(error) = result {
        board.note(CallbackFailure {
            agent: board.plan.agents[agent].clone(),
            zome,
            function,
            error,
        });
    }
}

/// A callback that outlasts the wait for it gives up its turn, or no later call would return.
async fn in_turn<T>(board: &Switchboard, agent: usize, work: impl Future<Output = T>) -> T {
    let (turn, mut work) = (board.turns[agent].lock().await, Box::pin(work));
    let in_time = tokio::time::timeout(SETTLE_LIMIT, &mut work).await;
    drop(turn);
    match in_time {
        Ok(result) => result,
        Err(_) => work.await,
    }
}
