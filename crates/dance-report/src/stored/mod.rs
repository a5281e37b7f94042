//! One description of a run, and the forms that it is stored in.

#![allow(
    missing_docs,
    reason = "these are the members of the JSON report, which docs/cli.md describes"
)]

pub mod costs;
pub mod findings;
pub mod happ_coverage;
pub mod lines;
pub mod permissions;
pub mod run;
pub mod schema_coverage;

pub use run::{Case, Figures, HappFigures, Package, Policy, Run, seconds};
