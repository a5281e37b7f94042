//! Runs what a call leaves behind, one job at a time and always in the same order.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use tokio::sync::mpsc::UnboundedReceiver;
use tokio::task::JoinHandle;

use super::races::Races;
use super::router::Router;
use super::runner::CellRunner;
use super::scope::{CallScope, Job};
use crate::data::{CallError, Site};
use crate::internals::conductor::SETTLE_LIMIT;
use crate::internals::process::runtime::spawn;
use crate::plan::Topology;

impl Router {
    /// A new scope, and the task that ends when it and all that it sets off have.
    pub fn new_scope(self: &Arc<Self>) -> (CallScope, JoinHandle<()>) {
        let (scope, jobs) = CallScope::new(self);
        let (router, busy) = (self.clone(), self.occupy());
        let follow_up = spawn(async move {
            router.follow_up(all_of(jobs).await).await;
            drop(busy);
        });
        (scope, follow_up)
    }

    async fn follow_up(self: &Arc<Self>, jobs: Vec<Job>) {
        // Each job, with the numbers of those that led to it, whether all of them are `post_commit`, and
        // when Holochain would have begun it.
        let now = Instant::now();
        let mut queue = VecDeque::from_iter(jobs.into_iter().map(|it| (it, Vec::new(), true, now)));
        let (mut races, mut number) = (Races::default(), 0);
        while let Some((job, mut ancestors, follows_the_call, due)) = queue.pop_front() {
            ancestors.push(number);
            number += 1;
            let follows_the_call = follows_the_call && matches!(job, Job::PostCommit { .. });
            let (scope, jobs) = CallScope::new(self);
            let site = perform(scope.clone(), job).await;
            let writes = scope.into_writes();
            self.note_callback_writes(&site, &writes);
            if self.plan.is_open {
                let raced_with = (self.last_callback_writes.lock()).raced_with(
                    due..Instant::now(),
                    &site,
                    &writes,
                );
                self.note_race(site.clone(), raced_with);
            } else if self.plan.topology == Topology::Scripted {
                self.note_race(site.clone(), races.raced_with(&ancestors, &site, &writes));
                if follows_the_call {
                    self.note_late_writes(&site, &writes);
                }
            }
            // Only a job that wrote can be raced with, so an endless exchange keeps no trail.
            if writes.is_empty() {
                ancestors.pop();
            }
            let (next, now) = (all_of(jobs).await.into_iter(), Instant::now());
            queue.extend(next.map(|it| (it, ancestors.clone(), follows_the_call, now)));
        }
    }
}

/// Waits for the end of a scope. Its signals were sent before its commits, so they come first.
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

async fn perform(scope: CallScope, job: Job) -> Site {
    let router = scope.router.clone();
    let (agent, zome, function, result) = match job {
        Job::RemoteSignal {
            agent, mut call, ..
        } => {
            let (zome, function) = (call.zome_name.to_string(), call.fn_name.to_string());
            let receiving = async {
                let runner = CellRunner::open(&scope, agent, &call.cell_id).await?;
                // All receivers are given one nonce, which a shared conductor would take for a replay.
                runner.renew(&mut call)?;
                CallError::from_response(runner.call(call).await).map(drop)
            };
            let result = in_turn(&router, agent, receiving).await;
            (agent, zome, function, result)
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
                let runner = CellRunner::open(&scope, agent, &cell).await?;
                Ok(runner.post_commit(zome, actions, workspace).await?)
            };
            let result = match router.plan.topology {
                Topology::Scripted => in_turn(&router, agent, running).await,
                // Beside the agent's next call, as in any conductor.
                Topology::Shared | Topology::Live => running.await,
            };
            (agent, name, "post_commit".to_owned(), result)
        }
    };
    let site = router.site(agent, zome, function);
    if let Err(error) = result
        && !router.node(agent).is_stopping()
    {
        router.note_failed_callback(site.clone(), error);
    }
    site
}

/// A callback that outlasts the wait for it gives up its turn, or no later call would return.
async fn in_turn<T>(router: &Router, agent: usize, work: impl Future<Output = T>) -> T {
    let (turn, mut work) = (router.turns[agent].lock().await, Box::pin(work));
    let in_time = tokio::time::timeout(SETTLE_LIMIT, &mut work).await;
    drop(turn);
    match in_time {
        Ok(result) => result,
        Err(_) => work.await,
    }
}
