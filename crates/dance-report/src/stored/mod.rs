//! One description of a run, and the forms that it is stored in.

#![allow(
    missing_docs,
    reason = "only `dance` uses this; docs/cli.md describes the formats"
)]

mod convert;
pub mod findings;
pub mod happ_coverage;
pub mod run;
pub mod schema_coverage;

pub use run::{
    Case, Diagnostic, Figures, HappFigures, Level, Package, Policy, Run, Verdict, seconds,
};
