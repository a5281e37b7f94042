//! Steps, their tokens and what they expect, as data.

mod expected;
mod families;
mod step;
mod step_tokens;
mod token;

pub use expected::*;
pub use step::DanceTestStep;
pub use token::{FixtureHeadIndex, Snapshot, SnapshotId, TestHolonState, TestReference};

pub use crate::any_step;
