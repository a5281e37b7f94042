//! What users wrote and stored with earlier releases, which every later one must take.
//!
//! Nothing in this folder is changed to make it pass: a failure here is a break for users.

mod commands;
mod examples;
mod files;
#[path = "../support/mod.rs"]
mod support;
