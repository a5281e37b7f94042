//! What a ribosome needs of the network that it runs on.

use std::sync::Arc;

use rand_chacha::ChaCha20Rng;

use super::coverage::ProbedZome;
use super::recorder::Recorder;
use crate::data::{IncidentKind, Site};
use crate::plan::Plan;

pub(crate) trait NetworkHooks: Send + Sync {
    fn plan(&self) -> &Arc<Plan>;

    /// Moves the clock by this many microseconds.
    fn pass(&self, micros: i64);

    /// A new stream from the network's seed.
    fn draw(&self) -> ChaCha20Rng;

    fn note(&self, site: Site, kind: IncidentKind);

    fn note_host_call(&self, import: &'static str);

    fn recorder(&self) -> &Recorder;

    /// The zomes that run with probes.
    fn probed(&self) -> Vec<ProbedZome>;
}
