//! The execution phase: plays steps against a runtime, beside the model, and compares the two.

mod advice;
mod allowed_members;
mod compare;
mod custom;
mod dry_run;
mod executors;
mod holons;
mod matching;
#[cfg(test)]
mod network_tests;
mod player;
mod preflight;
mod saved;
mod slip_state;
mod slips;
mod values;

pub(crate) use custom::Executors;
pub use custom::{StepContext, StepExecutor};
use dance_engine::player::Checked;
use dance_report::Failure;
pub use holons::ExecutionHolons;
pub(crate) use player::Player;
pub(crate) use preflight::preflight;

/// Fails if anything differs.
fn agree(differences: Vec<dance_report::Difference>) -> Checked {
    if differences.is_empty() {
        return Ok(());
    }
    Err(Failure::differing(differences).into())
}
