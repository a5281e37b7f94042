//! Fast, isolated scenario tests for Holochain apps and MAP holons.
//!
//! For your own zomes, see the module `happ`. The rest of this page is about holons.
//!
//! A fixture function plans a case. The runner plays it in a space of its own, with Core Schema in
//! place, and checks every step against an independent model. A failure names the fixture's line.
//!
//! ```
//! use dance_test::prelude::*;
//!
//! let case = Dance::plan("a holon is saved", |d| {
//!     d.stage("Notes").with("Title", "Notes on the Engine");
//!     d.commit();
//!     d.expect_count(2);
//!     d.expect_saved();
//! });
//! play_dance_test_case(case, &Bootstrap::in_memory()).assert_passed();
//! ```
//!
//! [`prelude`] has all that a fixture needs. Without the default feature `conductor`, only the
//! memory lane is built, and nothing of Holochain. The feature `happ` adds Holochain and the module
//! of that name, but none of our zomes.

#[cfg(feature = "conductor")]
pub mod conductor_support;
mod engine;
#[cfg(feature = "happ")]
pub mod happ;
mod holons;
pub mod prelude;

pub use engine::case_file::CaseFileError;
pub use engine::report::{
    CaseEvent, CoreUsed, Difference, GraphHolon, HolonGraph, StepReport, StepStatus,
};
pub use holons::case_file::{CASE_FILE_SCHEMA, CaseFile};
pub use holons::concise::{
    Expectation, HolonArg, PlannedCall, PlannedCommit, PlannedDance, PlannedLoad, PlannedQuery,
    PlannedStep,
};
pub use holons::explore::{
    Counterexample, Exploration, ExplorationReport, ExploreError, Move, Reached, sample_schema,
};
pub use holons::package::{Package, PackageSet, check_packages};
pub use holons::play::ExecutionHolons;
pub use holons::runner::IntoCase;
pub use holons::venue::{LoadFigures, SharedStorage};
pub use prelude::*;

/// The client runtime: commands, transports and the import parser.
pub use holons_client;
/// References, transactions and the space manager.
pub use holons_core;
/// The guest and its storage trait, for test doubles.
pub use holons_guest;
/// Values, errors and wire formats.
pub use holons_model;
/// Conductors for any hApp.
#[cfg(feature = "happ")]
pub use sweet_stage;

/// What `dance_case!` expands to, and what `dance` writes its reports with. It is no part of the public surface.
#[doc(hidden)]
pub mod __private {
    pub use inventory;

    pub use crate::engine::case_file::parse_duration;
    pub use crate::engine::report::stored as reports;
    #[cfg(feature = "happ")]
    pub use crate::happ::tools as happ;
    pub use crate::holons::coverage::Witness;
    pub use crate::holons::inspect as schemas;
    pub use crate::holons::suite::DiscoveredCase;
}

#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../../README.md")]
    struct Readme;
    #[cfg(feature = "happ")]
    #[doc = include_str!("../../../docs/happ-cases.md")]
    struct HappCases;
    #[cfg(feature = "happ")]
    #[doc = include_str!("../../../docs/happ-exploring.md")]
    struct HappExploring;
    #[doc = include_str!("../../../docs/holon-tutorial.md")]
    struct HolonTutorial;
    #[doc = include_str!("../../../docs/holon-cases.md")]
    struct HolonCases;
    #[doc = include_str!("../../../docs/holons-in-rust.md")]
    struct HolonsInRust;
}
