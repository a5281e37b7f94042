//! The functions of one call that wait for each other, and what they use together.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::hooks::NetworkHooks;
use super::recorder::Recorder;
use crate::data::Site;

#[derive(Default)]
pub(crate) struct CallStack {
    /// The outermost first.
    sites: Mutex<Vec<Site>>,
    memory_bytes: AtomicUsize,
    /// Holochain has run the same already, so this is only to be watched, and has no incidents.
    pub is_a_rerun: AtomicBool,
    /// Takes this call's trace in the place of the lease's recorder, where calls run side by side.
    pub own_recorder: OnceLock<Recorder>,
    /// Why every function on the stack must trap. An error would be quoted, and so grow, at each level.
    abort_reason: Mutex<Option<String>>,
}

/// Takes a function off the stack when it is dropped.
pub(super) struct Frame(Arc<CallStack>);

impl CallStack {
    pub fn innermost(&self) -> Option<Site> {
        self.sites.lock().last().cloned()
    }

    pub(super) fn recorder<'a>(&'a self, network: &'a dyn NetworkHooks) -> &'a Recorder {
        self.own_recorder.get().unwrap_or(network.recorder())
    }

    pub(super) fn depth(&self) -> usize {
        self.sites.lock().len()
    }

    /// The error has the functions on a stack that is full, each once.
    pub(super) fn push(self: &Arc<Self>, site: &Site, limit: usize) -> Result<Frame, Vec<String>> {
        let mut sites = self.sites.lock();
        if sites.len() < limit {
            sites.push(site.clone());
            return Ok(Frame(self.clone()));
        }
        let mut functions: Vec<String> = Vec::new();
        for site in sites.iter() {
            if !functions.contains(&site.function) {
                functions.push(site.function.clone());
            }
        }
        Err(functions)
    }

    /// Says whether `bytes` more fit under `limit`, and takes them if so.
    pub(super) fn take_memory(&self, bytes: usize, limit: usize) -> bool {
        let more = |used: usize| used.checked_add(bytes).filter(|it| *it <= limit);
        let order = Ordering::Relaxed;
        self.memory_bytes.fetch_update(order, order, more).is_ok()
    }

    pub(super) fn return_memory(&self, bytes: usize) {
        self.memory_bytes.fetch_sub(bytes, Ordering::Relaxed);
    }

    pub(super) fn abort(&self, reason: String) {
        self.abort_reason.lock().get_or_insert(reason);
    }

    pub(super) fn abort_reason(&self) -> Option<String> {
        self.abort_reason.lock().clone()
    }
}

impl Drop for Frame {
    fn drop(&mut self) {
        self.0.sites.lock().pop();
    }
}
