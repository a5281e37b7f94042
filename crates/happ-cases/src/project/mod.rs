//! A hApp's project on disk, as the commands of `dance` find it.

mod build;
mod cargo;
mod lines;
mod paths;
mod serve;

pub use build::{BuildError, Runner, ZomeSources, require_fresh};
pub use lines::with_probes;
pub(crate) use paths::left_beside;
pub use paths::{
    cases_at, default_cases, folder_name, folders_with_settings, open, open_bare, read_files,
    setup_files,
};
pub use serve::{served_stage, settings_to_serve};

pub use crate::settings::open_build;
