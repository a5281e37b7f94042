//! The fixture phase: tokens, the ledger, steps and the adders that plan them.

mod adders;
mod case;
mod constants;
mod expected;
mod init;
mod ledger;
mod origin;
mod step;
mod token;

pub(crate) use adders::refuse_staged_members;
pub use case::{DancesTestCase, FixtureHeadIndex, TestSessionState};
pub use constants::*;
pub use expected::*;
pub use init::{FixtureBindings, TestCaseInit, init_fixture_context};
pub use ledger::{FixtureHolonCounts, FixtureHolons};
pub use origin::Origin;
pub use step::DanceTestStep;
pub use token::{ExpectedSnapshot, SnapshotId, SourceSnapshot, TestHolonState, TestReference};
