//! Stops what is still running when the process ends, since statics are never dropped.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use crate::conductor::Node;
use crate::{block_on, scratch};

static NODES: Mutex<Vec<Weak<Node>>> = Mutex::new(Vec::new());

pub(crate) fn stop_at_exit(node: &Arc<Node>) {
    let mut nodes = NODES.lock();
    nodes.retain(|node| node.strong_count() > 0);
    nodes.push(Arc::downgrade(node));
    // Handlers run last-in first-out. Starting a conductor has registered OpenSSL's, which must
    // not run while a conductor still reads its encrypted databases.
    static AFTER_OPENSSL: std::sync::Once = std::sync::Once::new();
    AFTER_OPENSSL.call_once(clean_up_at_exit);
}

pub(crate) fn clean_up_at_exit() {
    // SAFETY: `clean_up` takes no arguments, does not unwind, and lasts as long as the process.
    unsafe { libc::atexit(clean_up) };
}

extern "C" fn clean_up() {
    // On a new thread, because the exiting one has already lost its thread-locals.
    let worker = std::thread::Builder::new().spawn(|| {
        let nodes = std::mem::take(&mut *NODES.lock());
        let nodes: Vec<_> = nodes.iter().filter_map(Weak::upgrade).collect();
        if !nodes.is_empty() {
            block_on(async move {
                futures::future::join_all(nodes.iter().map(|node| node.stop())).await;
            });
        }
        scratch::remove_all();
    });
    if let Ok(worker) = worker {
        let _ = worker.join();
    }
}
