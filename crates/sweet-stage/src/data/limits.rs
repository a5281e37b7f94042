//! What a zome may use on a scripted network, before it is taken for a runaway.

/// Holochain has neither limit: there a runaway takes the machine's memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// How many functions may wait for each other in `call` and `call_remote`. The default is 128.
    pub call_depth: usize,
    /// The memory of those functions together, in MiB. The default is 768.
    pub memory_mib: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            call_depth: 128,
            memory_mib: 768,
        }
    }
}
