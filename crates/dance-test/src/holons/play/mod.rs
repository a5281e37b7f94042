//! The execution phase: plays steps against a runtime, beside the model, and compares the two.

mod advice;
mod compare;
mod custom;
mod executors;
mod holons;
mod matching;
#[cfg(test)]
mod network_tests;
mod player;
mod possible;
mod preflight;
mod rehearsal;
mod saved;
mod slips;
mod values;
mod watch;

pub(crate) use custom::Executors;
pub use custom::{StepContext, StepExecutor};
pub use holons::ExecutionHolons;
pub(crate) use player::Player;
pub(crate) use preflight::preflight;

use holons_model::HolonError;

use crate::engine::player::Checked;
use crate::engine::report::Failure;

impl From<HolonError> for Failure {
    fn from(error: HolonError) -> Self {
        Self::new(format!("{error} ({})", error.kind()))
    }
}

impl From<HolonError> for Box<Failure> {
    fn from(error: HolonError) -> Self {
        Box::new(error.into())
    }
}

/// Fails if anything differs.
fn agree(differences: Vec<crate::engine::report::Difference>) -> Checked {
    if differences.is_empty() {
        return Ok(());
    }
    Err(Box::new(differences.into()))
}
