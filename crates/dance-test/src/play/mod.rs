//! The execution phase: plays steps against a runtime, beside the model, and compares the two.

mod compare;
mod custom;
mod executors;
mod holons;
mod matching;
#[cfg(test)]
mod network_tests;
mod player;
mod preflight;
mod rehearsal;
mod runner;
mod saved;

pub use custom::{StepContext, StepExecutor};
pub use holons::ExecutionHolons;
pub(crate) use preflight::goes_unplayed;
pub(crate) use runner::panic_text;
pub use runner::{IntoCase, play_dance_test_case, run_dance_test_case};

use crate::report::Failure;

/// The result of a check. Failures are large and rare.
type Checked<T = ()> = Result<T, Box<Failure>>;

impl From<holons_model::HolonError> for Box<Failure> {
    fn from(error: holons_model::HolonError) -> Self {
        Box::new(error.into())
    }
}

/// Fails if anything differs.
fn agree(differences: Vec<crate::report::Difference>) -> Checked {
    if differences.is_empty() {
        return Ok(());
    }
    Err(Box::new(differences.into()))
}
