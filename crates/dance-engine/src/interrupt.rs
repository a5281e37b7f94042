//! Ends a run early, as after Ctrl-C. Cases that are playing stop, and no other begins.

use std::sync::atomic::{AtomicBool, Ordering};

/// The reason of each case that is skipped for it.
pub const REASON: &str = "the run was interrupted";

static IS_REQUESTED: AtomicBool = AtomicBool::new(false);

/// It holds for the rest of the process.
pub fn request() {
    IS_REQUESTED.store(true, Ordering::Relaxed);
}

/// Whether work should end now.
pub fn is_requested() -> bool {
    IS_REQUESTED.load(Ordering::Relaxed)
}
