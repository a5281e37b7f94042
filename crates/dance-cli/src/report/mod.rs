//! One description of a run, and the forms that it is written in.

mod files;
mod from_library;
mod html;
mod junit;
mod run;
pub mod text;

pub use files::ReportArgs;
pub use run::{Case, Package, Policy, Run};
