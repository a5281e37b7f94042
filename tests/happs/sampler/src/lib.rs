//! A zome with inputs of many types, and functions that end in every way.
#![allow(missing_docs, reason = "the hdk macros add undocumented items")]

mod endings;
mod types;
