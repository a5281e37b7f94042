//! Holds every crate of Holochain at release 0.7.0. It has no code.
//!
//! Those crates accept each other's 0.7.1, with which they do not compile.
