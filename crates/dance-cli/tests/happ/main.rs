//! The program on a user's own hApp.

mod bad_input;
mod describe;
mod reports;
#[path = "../support/mod.rs"]
mod support;
mod test;
mod tutorial;
