//! Steps, their tokens and what they expect, as data.

mod expected;
mod families;
mod step;
mod step_tokens;
mod token;

pub use expected::*;
pub(crate) use families::any_step;
pub use step::DanceTestStep;
pub use token::{
    ExpectedSnapshot, FixtureHeadIndex, SnapshotId, SourceSnapshot, TestHolonState, TestReference,
};
