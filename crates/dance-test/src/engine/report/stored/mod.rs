//! One description of a run, and the forms that it is stored in.

#![allow(
    missing_docs,
    reason = "only `dance` uses this; docs/cli.md describes the formats"
)]

mod convert;
pub mod coverage;
pub mod exercised;
pub mod explored;
pub mod html;
pub mod json;
pub mod junit;
mod run;
mod suite;
pub mod words;

pub use run::{
    Case, Diagnostic, Figures, HappFigures, Level, Package, Policy, Run, Verdict, seconds,
};
