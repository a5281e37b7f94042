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
#[cfg(feature = "happ")]
pub mod happ;

pub use dance_report::{CaseEvent, CoreUsed, StepStatus};
pub use holon_cases::concise::HolonArg;
pub use holon_cases::play::ExecutionHolons;
#[doc(inline)]
pub use holon_cases::prelude::{self, *};
pub use holon_cases::space::SharedStorage;
pub use holon_explore::{Exploration, ExploreError, Move, sample_schema};
pub use holon_schema::package::{Package, check_packages};
/// Conductors for any hApp, and through it Holochain's own types.
#[cfg(feature = "happ")]
pub use sweet_stage;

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
