//! Case files, as far as they are the same for every subject.

mod cases;
mod error;
mod find;
mod rows;
mod vocabulary;

use std::path::Path;

pub(crate) use cases::read_cases;
pub use error::CaseFileError;
pub(crate) use find::{Found, find_cases, is_left_out, is_yaml};
pub(crate) use vocabulary::{Heading, Vocabulary, Written};

use crate::engine::yaml;

pub(crate) const FILE_FIELDS: &[&str] = &["version", "setup", "cases"];

/// The cases of a file, each with its seed if it is a saved failure.
pub(crate) fn read_file<V: Vocabulary>(
    path: &Path,
) -> Result<Vec<(V, Option<u64>)>, CaseFileError> {
    yaml::read_file(path, read_cases).map_err(CaseFileError)
}
