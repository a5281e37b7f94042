//! Stops what is still running when the process ends, since statics are never dropped.
//!
//! Other threads go on while the process ends, so work that could undo the clean-up must
//! [`postpone`] it.

use std::sync::{Arc, LazyLock, OnceLock, Weak};
use std::time::Duration;

use futures::future::BoxFuture;
use parking_lot::Mutex;
use tokio::sync::{Semaphore, SemaphorePermit};

use super::runtime::{THREAD_NAME, block_on};
use crate::error::{Result, StageError};

const PERMITS: u32 = 1 << 20;
/// Far longer than a conductor takes to start.
const WAIT_LIMIT: Duration = Duration::from_secs(30);

static WORK: Semaphore = Semaphore::const_new(PERMITS as usize);
static RUNNING: Mutex<Vec<Weak<dyn Running>>> = Mutex::new(Vec::new());
static LAST_STEP: OnceLock<fn()> = OnceLock::new();

/// Something that must be stopped before the process ends.
pub(crate) trait Running: Send + Sync {
    fn halt(&self) -> BoxFuture<'_, ()>;
}

/// False if the process was already past its exit handlers.
static WILL_CLEAN_UP: LazyLock<bool> = LazyLock::new(|| {
    // Left to start itself, OpenSSL frees its state at exit, under the encrypted databases.
    openssl_sys::init();
    // Handlers run in reverse, and after wasmer's no zome can be loaded. This registers it first.
    drop(wasmer_compiler::CodeMemory::new());
    // SAFETY: `clean_up` takes no arguments, does not unwind, and lasts as long as the process.
    unsafe { libc::atexit(clean_up) == 0 }
});

/// Keeps the clean-up waiting until the result is dropped, or fails if it has begun.
///
/// Whatever makes folders or starts a conductor holds one: `create_dir_all`, which Holochain calls
/// too, would bring back a folder that was just removed.
pub(crate) fn postpone() -> Result<SemaphorePermit<'static>> {
    let permit = WILL_CLEAN_UP.then(|| WORK.try_acquire().ok()).flatten();
    permit.ok_or_else(|| StageError::conductor("begin new work", "the process is ending"))
}

pub(crate) fn has_begun() -> bool {
    WORK.is_closed()
}

pub(crate) fn stop_at_exit(new: Arc<dyn Running>) {
    let mut running = RUNNING.lock();
    running.retain(|it| it.strong_count() > 0);
    running.push(Arc::downgrade(&new));
}

/// Names the one thing that is done after everything has stopped.
pub(crate) fn end_with(step: fn()) {
    let _ = LAST_STEP.set(step);
}

extern "C" fn clean_up() {
    // On a new thread, because the exiting one has already lost its thread-locals.
    let worker = std::thread::Builder::new().spawn(|| {
        block_on(async {
            let all_work = tokio::time::timeout(WAIT_LIMIT, WORK.acquire_many(PERMITS)).await;
            WORK.close();
            drop(all_work);
            let running = std::mem::take(&mut *RUNNING.lock());
            let running: Vec<_> = running.iter().filter_map(Weak::upgrade).collect();
            futures::future::join_all(running.iter().map(|it| it.halt())).await;
        });
        silence_our_threads();
        if let Some(step) = LAST_STEP.get() {
            step();
        }
    });
    if let Ok(worker) = worker {
        let _ = worker.join();
    }
}

/// Work that outlasts the clean-up, such as a zome's compilation, finds its folder gone and wasmer
/// closed. Nobody waits for it, so its panic would only mislead.
fn silence_our_threads() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let thread = std::thread::current();
        if !matches!(thread.name(), Some(THREAD_NAME | "holochain-tokio-thread")) {
            report(panic);
        }
    }));
}
