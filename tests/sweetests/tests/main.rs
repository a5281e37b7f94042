//! Every suite in one program, so that they share conductors. A suite's name filters it, as in
//! `cargo test smartlink_tests`.

// A fixture that no `#[case]` names is dead code, and so fails the build.
#![deny(dead_code)]

mod bootstrap_performance_tests;
mod commit_conflict_tests;
mod coordinator_surface_tests;
mod dance_tests;
mod fixture_cases;
mod holon_storage_tests;
mod hostile_envelope_tests;
mod network_cases;
mod network_tests;
mod pvl_validation_tests;
mod runner_checks;
mod smartlink_tests;
mod storage_conformance_tests;
mod zome_support;
