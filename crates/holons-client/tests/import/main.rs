//! Import files, through the crate's public functions.

mod diagnostics;
mod explain;
mod files;
mod limits;
mod lints;
mod older;
mod package;
mod parsing;
mod schemas;
mod support;
