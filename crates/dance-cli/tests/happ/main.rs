//! The program on a user's own hApp.

mod bad_input;
mod build;
mod describe;
mod diff;
mod editor_schema;
mod explore;
mod insight;
mod interrupt;
mod lines;
#[path = "../support/reader.rs"]
mod reader;
mod release_page;
mod releases;
mod reports;
mod stale;
#[path = "../support/mod.rs"]
mod support;
mod test;
mod tutorial;
mod verdicts;
