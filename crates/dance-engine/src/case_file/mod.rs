//! Case files, as far as they are the same for every subject.

mod agent_step;
mod cases;
mod duplicates;
mod error;
mod find;
mod read;
mod rows;
mod save;
mod setup_files;
mod setup_uses;
mod step;
#[cfg(test)]
mod tests;
mod vocabulary;
mod write;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub use agent_step::{AgentStep, AgentVerb};
pub use cases::{parse_duration, read_cases};
use dance_source::Diagnostic;
pub use error::CaseFileError;
pub use find::{Found, find_cases, is_left_out, is_yaml};
pub use read::read_file;
pub use save::save_case_file;
pub use step::{Step, Word, Words};
pub(crate) use vocabulary::Heading;
pub use vocabulary::{Redundancy, Vocabulary, Written};
pub use write::{StepFields, write_case, write_steps};

/// What every case file may have at its top.
pub const FILE_FIELDS: &[&str] = &["version", "setup_from", "setup", "cases"];
/// What a package's or a hApp's settings may be called.
pub const MANIFEST_NAMES: [&str; 2] = ["dance.yaml", "dance.yml"];
/// For a case that states none.
pub const DEFAULT_DEADLINE: Duration = Duration::from_secs(120);

/// The manifest in a folder, if it has one.
pub fn manifest_in(folder: &Path) -> Result<Option<PathBuf>, Vec<Diagnostic>> {
    let paths = MANIFEST_NAMES.iter().map(|name| folder.join(name));
    let mut paths = paths.filter(|it| it.symlink_metadata().is_ok());
    match (paths.next(), paths.next()) {
        (first, None) => Ok(first),
        (_, Some(second)) => {
            let error = Diagnostic::error("the package has a dance.yaml too; keep one manifest");
            Err(vec![error.in_file(&second.to_string_lossy())])
        }
    }
}
