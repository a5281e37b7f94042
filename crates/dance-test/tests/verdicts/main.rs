//! Shows that the harness cannot pass falsely: each check has a control in which it fails.
//!
//! The snapshots pin the step and cause of each failure. `INSTA_UPDATE=always` rewrites them.

mod adders;
mod bad_input;
mod bootstrap;
mod calls;
mod checks;
mod commits;
mod ledger;
mod loads;
mod lying_guests;
mod oracle;
mod refusals;
mod reports;
mod runner;
#[path = "../sabotage/mod.rs"]
mod sabotage;
mod sabotaged_guests;
mod schemas;
mod slips;
mod support;
