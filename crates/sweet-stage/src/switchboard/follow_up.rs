//! Runs what a call leaves behind, one job at a time and always in the same order.

use std::collections::VecDeque;
use std::sync::Arc;

use tokio::sync::mpsc::UnboundedReceiver;
use tokio::task::JoinHandle;

use super::board::Switchboard;
use super::errand::{Errand, Job};
use super::port::Port;
use super::races::Races;
use crate::CallError;
use crate::conductor::SETTLE_LIMIT;
use crate::incident::Site;
use crate::plan::Wiring;
use crate::runtime::spawn;

impl Switchboard {
    /// A new errand, and the task that ends when it and all that it sets off have.
    pub fn errand(self: &Arc<Self>) -> (Errand, JoinHandle<()>) {
        let (errand, jobs) = Errand::new(self);
        let (board, busy) = (self.clone(), self.occupy());
        let follow_up = spawn(async move {
            board.follow_up(all_of(jobs).await).await;
            drop(busy);
        });
        (errand, follow_up)
    }

    async fn follow_up(self: &Arc<Self>, jobs: Vec<Job>) {
        // Each job, with the numbers of those that led to it, and whether all of them are `post_commit`.
        let mut queue = VecDeque::from_iter(jobs.into_iter().map(|it| (it, Vec::new(), true)));
        let (mut races, mut number) = (Races::default(), 0);
        while let Some((job, mut lineage, follows_the_call)) = queue.pop_front() {
            lineage.push(number);
            number += 1;
            let follows_the_call = follows_the_call && matches!(job, Job::PostCommit { .. });
            let (errand, jobs) = Errand::new(self);
            let site = perform(errand.clone(), job).await;
            let writes = errand.into_writes();
            if self.plan.wiring == Wiring::Scripted {
                self.note_race(site.clone(), races.rival(&lineage, &site, &writes));
                if follows_the_call {
                    self.note_late_writes(&site, &writes);
                }
            }
            // Only a job that wrote can be raced with, so an endless exchange keeps no trail.
            if writes.is_empty() {
                lineage.pop();
            }
            let next = all_of(jobs).await.into_iter();
            queue.extend(next.map(|it| (it, lineage.clone(), follows_the_call)));
        }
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

async fn perform(errand: Errand, job: Job) -> Site {
    let board = errand.board.clone();
    let (agent, zome, function, result) = match job {
        Job::RemoteSignal {
            agent, mut call, ..
        } => {
            let (zome, function) = (call.zome_name.to_string(), call.fn_name.to_string());
            let receiving = async {
                let port = Port::open(&errand, agent, &call.cell_id).await?;
                // All receivers are given one nonce, which a shared conductor would take for a replay.
                port.renew(&mut call)?;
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
    let site = board.site(agent, zome, function);
    if let Err(error) = result {
        board.note_failed_callback(site.clone(), error);
    }
    site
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
