//! What our own ribosome saw of the zomes that it ran, and what they cost.

use holochain::prelude::{DnaHash, Record};
use serde::{Deserialize, Serialize};

use super::incident::Site;

/// All that zomes did, in the order in which it began.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Trace {
    /// The first 50,000.
    pub events: Vec<TraceEvent>,
    /// How many came after those.
    pub omitted: usize,
}

/// One run of a function or a callback, or one call that such a run made to the host.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TraceEvent {
    /// An event is a part of the nearest one before it that is less deep.
    pub depth: usize,
    /// The function that ran, or that called the host.
    pub site: Site,
    /// The DNA of its cell.
    pub dna: DnaHash,
    /// The host function's name, as in `get_links`. None for the run of `site` itself.
    pub host_function: Option<&'static str>,
    /// What it was given.
    pub input: Payload,
    /// What it gave, or the text of its error. None if it has not ended.
    pub result: Option<Result<Payload, String>>,
}

/// An input or a result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Payload {
    /// As MessagePack.
    Kept(Vec<u8>),
    /// Its size in bytes, since it was too large to keep.
    TooLarge(usize),
}

/// What zomes used. The same calls on the same build always use the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cost {
    /// WASM instructions, as Holochain's meter counts them.
    pub instructions: u64,
    /// Calls to the host, but for lines of the log.
    pub host_calls: u64,
    /// Records, entries, bases of links and chains that were asked for. A `get` of ten is ten.
    pub reads: u64,
    /// Actions that were written, whether or not their call then failed.
    pub writes: u64,
}

impl std::ops::AddAssign for Cost {
    fn add_assign(&mut self, more: Self) {
        self.instructions += more.instructions;
        self.host_calls += more.host_calls;
        self.reads += more.reads;
        self.writes += more.writes;
    }
}

/// An action that `init`, `post_commit`, a remote signal's handler or the clock's function wrote.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CallbackWrite {
    /// The callback.
    pub site: Site,
    /// The role or the clone in whose cell it is.
    pub role: String,
    /// The action, with its entry.
    pub record: Record,
}
