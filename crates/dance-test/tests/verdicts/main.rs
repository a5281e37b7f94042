//! Shows that the harness cannot pass falsely: each check has a control in which it fails.

#[path = "../sabotage/mod.rs"]
mod sabotage;
mod sabotaged_guests;
mod support;
