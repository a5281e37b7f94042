//! Which probes of some zomes have been set, over any number of leases.

use std::collections::BTreeSet;
use std::sync::Arc;

use holochain::prelude::{ExternIO, ValidateCallbackResult, WasmHash};
use parking_lot::Mutex;
use sha2::{Digest, Sha256};
use wasmer::RuntimeError;

use super::recorder::wasm_error_of;
use crate::happ::{ZomeCode, hash_of};
use crate::internals::probes::{ProbePlace, ProbeSet};
use crate::internals::process::runtime::block_on;

/// Reasons may hold any text, so each way through the code keeps only so many.
const REASONS_KEPT: usize = 8;

/// A zome with probes in it, which [`Cast::probe`](crate::Cast::probe) runs in the place of the
/// zome itself. Clones share what has been reached.
#[derive(Clone)]
pub struct ProbedZome(pub(super) Arc<Inner>);

pub(super) struct Inner {
    /// Of the zome whose place it takes.
    pub original: WasmHash,
    /// Of the module together with its probes.
    pub hash: WasmHash,
    pub wasm: Arc<[u8]>,
    pub places: Arc<[ProbePlace]>,
    reached: Mutex<Reached>,
}

/// What the runs of a [`ProbedZome`] have reached.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Reached {
    /// In any run.
    pub probes: ProbeSet,
    /// For each run of `validate` or `genesis_self_check` that refused: its probes and its reason.
    pub refusals: BTreeSet<(ProbeSet, String)>,
}

impl ProbedZome {
    /// `wasm` is the zome's own module, or another build of the same source. The DNA keeps its hash.
    pub fn new(zome: &ZomeCode, wasm: Arc<[u8]>, mut places: Vec<ProbePlace>) -> Self {
        places.sort();
        let mut digest = Sha256::new_with_prefix(&wasm);
        let numbers = places
            .iter()
            .flat_map(|it| [it.function, it.instruction, it.probe]);
        digest.update(Vec::from_iter(numbers.flat_map(u32::to_le_bytes)));
        let original = zome.wasm.clone();
        Self(Arc::new(Inner {
            original: block_on(async move { hash_of(&original).await }),
            hash: WasmHash::from_raw_32(digest.finalize().to_vec()),
            wasm,
            places: places.into(),
            reached: Mutex::default(),
        }))
    }

    /// So far.
    pub fn reached(&self) -> Reached {
        self.0.reached.lock().clone()
    }

    pub(super) fn note(
        &self,
        function: &str,
        probes: ProbeSet,
        result: &Result<ExternIO, RuntimeError>,
    ) {
        let may_refuse = function == "validate" || function.starts_with("genesis_self_check");
        let mut reached = self.0.reached.lock();
        reached.probes.add(&probes);
        if let Some(reason) = may_refuse.then(|| refusal_in(result)).flatten()
            && reached.refusals.iter().filter(|it| it.0 == probes).count() < REASONS_KEPT
        {
            reached.refusals.insert((probes, reason));
        }
    }
}

/// Holochain takes a guest error of these callbacks for a refusal too.
fn refusal_in(result: &Result<ExternIO, RuntimeError>) -> Option<String> {
    use holochain::prelude::CallbackResult;
    let answer = match result {
        Ok(output) => output.decode().ok()?,
        Err(error) => {
            ValidateCallbackResult::try_from_wasm_error(wasm_error_of(error)?.clone()).ok()?
        }
    };
    match answer {
        ValidateCallbackResult::Invalid(reason) => Some(reason),
        ValidateCallbackResult::Valid | ValidateCallbackResult::UnresolvedDependencies(_) => None,
    }
}

impl std::fmt::Debug for ProbedZome {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("ProbedZome").field(&self.0.original).finish()
    }
}
