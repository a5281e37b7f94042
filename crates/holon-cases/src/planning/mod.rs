//! The fixture phase: the ledger, and the adders that plan steps.

mod adders;
mod case;
mod constants;
mod init;
mod ledger;
mod slips;

pub(crate) use adders::refuse_staged_members;
pub use case::{DancesTestCase, TestSessionState};
pub use constants::*;
pub use init::{FixtureBindings, TestCaseInit, init_fixture_context};
pub use ledger::FixtureHolons;
pub use slips::Slip;
pub(crate) use slips::{Remarks, SlipWarning};
