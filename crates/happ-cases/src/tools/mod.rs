//! What `dance` needs for a hApp. It is no part of the public surface.
#![allow(missing_docs, reason = "docs/cli.md describes the commands")]

mod describe;
mod paths;
mod run;
mod sample;
mod serve;
mod starter;
mod trial;

pub use describe::Description;
pub use paths::{
    cases_at, default_cases, folders_with_settings, manifest_for, open, open_bare, read_files,
    setup_files,
};
pub use run::{Passes, Run};
pub use serve::{served_stage, settings_to_serve};
pub use starter::{Starter, starter};
