//! Asks the checks about a case's steps. The [`FaultJudge`] holds every case to those on faults.
//! Exploring, shrinking and a saved finding go through the [`CheckRunner`], which has them all.

mod all_checks;
mod attempt;
mod faults;
mod incidents;
mod invariants;

pub use all_checks::{Answer, CheckRunner, Seen};
pub use attempt::Attempt;
pub(crate) use faults::{Ahead, FaultJudge};
pub use invariants::{Rule, Rules};
