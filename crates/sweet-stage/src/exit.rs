//! Stops what is still running when the process ends, since statics are never dropped.
//!
//! Other threads go on while the process ends, so work that could undo the clean-up must
//! [`postpone`] it.

use std::sync::{Arc, LazyLock, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::{Semaphore, SemaphorePermit};

use crate::conductor::Node;
use crate::error::{Result, StageError};
use crate::{block_on, scratch};

const PERMITS: u32 = 1 << 20;
/// Far longer than a conductor takes to start.
const WAIT_LIMIT: Duration = Duration::from_secs(30);

static WORK: Semaphore = Semaphore::const_new(PERMITS as usize);
static NODES: Mutex<Vec<Weak<Node>>> = Mutex::new(Vec::new());

/// False if the process was already past its exit handlers.
static WILL_CLEAN_UP: LazyLock<bool> = LazyLock::new(|| {
    // Left to start itself, OpenSSL frees its state at exit, under the encrypted databases.
    openssl_sys::init();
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

pub(crate) fn stop_at_exit(node: &Arc<Node>) {
    let mut nodes = NODES.lock();
    nodes.retain(|node| node.strong_count() > 0);
    nodes.push(Arc::downgrade(node));
}

extern "C" fn clean_up() {
    // On a new thread, because the exiting one has already lost its thread-locals.
    let worker = std::thread::Builder::new().spawn(|| {
        block_on(async {
            let all_work = tokio::time::timeout(WAIT_LIMIT, WORK.acquire_many(PERMITS)).await;
            WORK.close();
            drop(all_work);
            let nodes = std::mem::take(&mut *NODES.lock());
            let nodes: Vec<_> = nodes.iter().filter_map(Weak::upgrade).collect();
            futures::future::join_all(nodes.iter().map(|node| node.stop())).await;
        });
        scratch::remove_all();
    });
    if let Ok(worker) = worker {
        let _ = worker.join();
    }
}
