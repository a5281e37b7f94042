//! Cases written in YAML. A file is read into scripts, so it plans and plays as a fixture does.

mod find;
mod steps;
#[cfg(test)]
mod tests;
mod values;
mod vocabulary;
mod write;

use std::path::Path;

use dance_engine::case_file::{CaseFileError, read_file};
use dance_report::Failure;
pub use find::{FoundCases, find_cases};
pub use write::{step_fields, write_case_file};

use crate::planning::{DancesTestCase, init_fixture_context};
use crate::script::Script;

/// The JSON Schema of case files, for editors.
pub const CASE_FILE_SCHEMA: &str = include_str!("../../case-file.schema.json");

/// The planned cases of one YAML file. To play a folder of them, see
/// [`Suite::case_files`](crate::prelude::Suite::case_files).
#[derive(Clone, Debug)]
pub struct CaseFile {
    cases: Vec<DancesTestCase>,
}

impl CaseFile {
    /// Reads the file and its set-up files, and plans a case for each of its cases and data rows.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, CaseFileError> {
        let (mut cases, mut faults) = (Vec::new(), Vec::new());
        for (script, _) in read_file::<Script>(path.as_ref())? {
            match plan(&script) {
                Ok(case) => cases.push(case),
                Err(failure) => {
                    let at = failure.origin.unwrap_or(script.origin);
                    faults.push((at, failure.message.unwrap_or_default()));
                }
            }
        }
        match faults.is_empty() {
            true => Ok(Self { cases }),
            false => Err(CaseFileError::at(faults)),
        }
    }

    /// The cases, in the order written.
    pub fn into_cases(self) -> Vec<DancesTestCase> {
        self.cases
    }
}

/// Plans a script, or fails at the statement that the ledger refuses.
pub fn plan(script: &Script) -> Result<DancesTestCase, Box<Failure>> {
    script.compile(&init_fixture_context()).map_err(|error| {
        let failure = Failure::new(format!("this cannot be planned: {}", error.why));
        Box::new(failure.at(error.origin))
    })
}
