//! The program on a user's own hApp.

mod bad_input;
mod describe;
mod explore;
#[path = "../support/reader.rs"]
mod reader;
mod reports;
mod stale;
#[path = "../support/mod.rs"]
mod support;
mod test;
mod tutorial;
mod verdicts;
