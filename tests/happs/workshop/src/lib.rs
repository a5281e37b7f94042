//! A zome that calls every host function, and has each fault that fails a case.
#![allow(missing_docs, reason = "the hdk macros add undocumented items")]

mod callbacks;
mod cells;
mod faults;
mod keys;
mod messages;
mod notes;
mod rules;
mod time;
