//! The threads of one conductor. Because no other conductor runs a zome on them, whatever they
//! still run when it stops can be ended.

use std::collections::HashSet;
use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::runtime::Runtime;

use super::interrupt::{self, ThreadId};
use crate::error::{During, Result};
use crate::runtime;

const WORKERS: usize = 2;
/// Zomes run on threads that come and go. One that is still there after this has work.
const KEEP_ALIVE: Duration = Duration::from_millis(20);
/// Work that ends within this is never disturbed.
const GRACE: Duration = Duration::from_millis(100);
const SAMPLE_INTERVAL: Duration = Duration::from_micros(100);
const INTERRUPT_LIMIT: Duration = Duration::from_secs(30);

/// A stopped conductor leaves tasks that close its connections in time, so its threads are not
/// shut down but serve the next conductor.
static SPARE: Mutex<Vec<&'static Threads>> = Mutex::new(Vec::new());

pub(super) struct Threads {
    runtime: Runtime,
    /// A thread takes itself out before it ends, so those in here can be signalled.
    alive: Arc<Mutex<HashSet<ThreadId>>>,
}

impl Threads {
    /// Threads that are the caller's until it calls [`release`](Self::release).
    pub fn claim() -> Result<&'static Self> {
        if let Some(spare) = SPARE.lock().pop() {
            return Ok(spare);
        }
        let alive = Arc::new(Mutex::new(HashSet::new()));
        let (on_start, on_stop) = (alive.clone(), alive.clone());
        let runtime = runtime::builder(WORKERS)
            .thread_keep_alive(KEEP_ALIVE)
            .on_thread_start(move || _ = on_start.lock().insert(ThreadId::current()))
            .on_thread_stop(move || _ = on_stop.lock().remove(&ThreadId::current()))
            .build()
            .during("start a conductor's threads")?;
        Ok(Box::leak(Box::new(Self { runtime, alive })))
    }

    /// Drives `work` so that every task it starts runs on these threads.
    pub async fn host<T>(&self, work: impl Future<Output = T>) -> T {
        let mut work = pin!(work);
        let poll = |context: &mut std::task::Context<'_>| {
            let _inside = self.runtime.enter();
            work.as_mut().poll(context)
        };
        std::future::poll_fn(poll).await
    }

    /// Blocks until no zome runs here, making any that goes on trap. Says whether all ended.
    pub fn end_zomes(&self) -> bool {
        let began = Instant::now();
        while began.elapsed() < INTERRUPT_LIMIT {
            let alive = self.alive.lock();
            if alive.len() <= WORKERS {
                return true;
            }
            let is_overdue = began.elapsed() > GRACE;
            if is_overdue {
                // SAFETY: the lock keeps the threads alive, and their conductor is stopping.
                unsafe { interrupt::trap_zomes_on(alive.iter().copied()) };
            }
            drop(alive);
            std::thread::sleep(if is_overdue {
                SAMPLE_INTERVAL
            } else {
                KEEP_ALIVE / 4
            });
        }
        false
    }

    pub fn release(&'static self) {
        SPARE.lock().push(self);
    }
}
