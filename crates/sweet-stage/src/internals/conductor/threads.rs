//! The threads of one conductor. Because no other conductor runs a zome on them, whatever they
//! still run when it stops can be ended.

use std::collections::HashSet;
use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::runtime::Runtime;
use tokio::task::block_in_place;

use super::clock::ThreadClock;
use super::entropy::Entropy;
use super::interrupt::{self, ThreadId};
use crate::error::{During, Result};
use crate::internals::process::runtime;

const WORKERS: usize = 2;
/// Zomes run on threads that come and go. One that is still there after this has work.
const KEEP_ALIVE: Duration = Duration::from_millis(20);
const SAMPLE_INTERVAL: Duration = Duration::from_micros(100);
/// After this, what is left is likelier to wait or compile than to loop, and is sampled seldom.
const EAGERNESS: Duration = Duration::from_secs(3);
/// Longer than a zome can wait for the network.
const DRAIN_LIMIT: Duration = Duration::from_secs(120);

/// A stopped conductor leaves tasks that close its connections in time, so its threads are not
/// shut down but serve the next conductor.
static SPARE: Mutex<Vec<&'static Threads>> = Mutex::new(Vec::new());

pub(super) struct Threads {
    pub runtime: Runtime,
    pub clock: &'static ThreadClock,
    pub entropy: &'static Entropy,
    /// A thread takes itself out before it ends, so those in here can be signalled.
    alive: Arc<Mutex<HashSet<ThreadId>>>,
}

/// Goes around hosted work that may start a DNA, for which Holochain blocks in place. Tokio would
/// move the caller's worker to a thread of the host, which then would never be idle again.
pub(super) async fn off_the_worker<T>(hosted: impl Future<Output = T>) -> T {
    let mut hosted = pin!(hosted);
    std::future::poll_fn(|context| block_in_place(|| hosted.as_mut().poll(context))).await
}

impl Threads {
    /// Threads that are the caller's until it calls [`release`](Self::release).
    pub fn claim() -> Result<&'static Self> {
        if let Some(spare) = SPARE.lock().pop() {
            spare.clock.set(None);
            spare.clock.set_lead(0);
            spare.entropy.clear();
            return Ok(spare);
        }
        let alive = Arc::new(Mutex::new(HashSet::new()));
        let (on_start, on_stop) = (alive.clone(), alive.clone());
        let clock: &'static ThreadClock = Box::leak(Box::new(ThreadClock::new()));
        let entropy: &'static Entropy = Box::leak(Box::new(Entropy::new()));
        let runtime = runtime::builder(WORKERS)
            .thread_keep_alive(KEEP_ALIVE)
            .on_thread_start(move || {
                std::mem::forget(clock.follow());
                entropy.follow();
                on_start.lock().insert(ThreadId::current());
            })
            .on_thread_stop(move || _ = on_stop.lock().remove(&ThreadId::current()))
            .build()
            .during("start a conductor's threads")?;
        Ok(Box::leak(Box::new(Self {
            runtime,
            clock,
            entropy,
            alive,
        })))
    }

    /// Drives `work` so that every task it starts runs on these threads, and all see their time.
    pub async fn host<T>(&self, work: impl Future<Output = T>) -> T {
        let mut work = pin!(work);
        let poll = |context: &mut std::task::Context<'_>| {
            let _inside = (self.runtime.enter(), self.clock.follow());
            work.as_mut().poll(context)
        };
        std::future::poll_fn(poll).await
    }

    /// Whether nothing blocks here: no zome, and none of the work of loading one.
    pub fn are_idle(&self) -> bool {
        self.alive.lock().len() <= WORKERS
    }

    /// Blocks until the threads are idle and `is_over` holds, and then releases them. After `grace`,
    /// any zome that runs is made to trap. Gives false, and keeps them, if one could not be ended.
    pub fn drain(&'static self, grace: Duration, is_over: impl Fn() -> bool) -> bool {
        let began = Instant::now();
        while !(is_over() && self.are_idle()) && began.elapsed() < DRAIN_LIMIT {
            let overdue = began.elapsed().checked_sub(grace);
            let pause = match overdue {
                Some(overdue) if overdue < EAGERNESS => SAMPLE_INTERVAL,
                _ => KEEP_ALIVE / 4,
            };
            if overdue.is_none() || self.are_idle() {
                std::thread::sleep(KEEP_ALIVE / 4);
                continue;
            }
            // SAFETY: the lock keeps the threads alive, and their conductor is stopping.
            unsafe { interrupt::ask_where(self.alive.lock().iter().copied()) };
            std::thread::sleep(pause);
            interrupt::trap_zomes_found();
        }
        let is_drained = self.are_idle();
        if is_drained {
            self.release();
        }
        is_drained
    }

    pub fn release(&'static self) {
        SPARE.lock().push(self);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::internals::process::runtime::eventually;

    #[tokio::test(flavor = "multi_thread", worker_threads = 1)]
    async fn work_that_blocks_in_place_leaves_no_worker_of_ours_with_the_host() {
        let threads = Threads::claim().unwrap();
        let ours = tokio::runtime::Handle::current();
        let blocking = async move {
            // This returns only when the one worker has gone on, on another thread.
            block_in_place(|| ours.block_on(ours.spawn(async {})).unwrap());
        };
        let hosted = tokio::spawn(off_the_worker(threads.host(blocking)));
        hosted.await.unwrap();
        let are_idle = || std::future::ready(threads.are_idle());
        assert!(eventually(Duration::from_secs(10), are_idle).await);
    }
}
