//! What `dance` needs for a hApp. It is no part of the public surface.
#![allow(missing_docs, reason = "docs/cli.md describes the commands")]

mod describe;
mod run;
mod sample;
mod starter;

pub use describe::Description;
pub use run::{Run, cases_at, default_cases, manifest_for, open, read_files};
pub use starter::{Starter, starter};
