//! Cases written in YAML. A file is read into scripts, so it plans and plays as a fixture does.

mod cases;
mod find;
mod rows;
mod steps;
#[cfg(test)]
mod tests;
mod values;
mod vocabulary;
mod write;

use std::path::Path;

use holons_client::{Diagnostic, ImportError};
use holons_model::HolonError;

pub(crate) use find::{FoundCases, find_cases, is_left_out, is_yaml};
pub(crate) use write::write_case_file;

use crate::language::{DancesTestCase, init_fixture_context};
use crate::report::Failure;
use crate::script::Script;
use crate::yaml::{self, Place};

/// The JSON Schema of case files, for editors.
pub const CASE_FILE_SCHEMA: &str = include_str!("../../case-file.schema.json");

/// The planned cases of one YAML file. To play a folder of them, see
/// [`Suite::case_files`](crate::Suite::case_files).
#[derive(Clone, Debug)]
pub struct CaseFile {
    cases: Vec<DancesTestCase>,
}

/// Everything that is wrong with a case file.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", ImportError::Invalid(.0.clone()))]
pub struct CaseFileError(Vec<Diagnostic>);

impl CaseFile {
    /// Reads the file, and plans a case for each of its cases and data rows.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, CaseFileError> {
        let cases = yaml::read_file(path.as_ref(), |reader, root| {
            let read = cases::read(reader, root).filter(|_| reader.faults() == 0)?;
            let planned = read.iter().filter_map(|(script, _)| {
                let report = |failure: Box<Failure>| {
                    let at = failure.origin.unwrap_or_default();
                    let error = Diagnostic::error(failure.message.unwrap_or_default());
                    reader.report(Place::at(at.line, at.column), error);
                };
                plan(script).map_err(report).ok()
            });
            Some(planned.collect())
        });
        cases.map(|cases| Self { cases }).map_err(CaseFileError)
    }

    /// The cases, in the order written.
    pub fn into_cases(self) -> Vec<DancesTestCase> {
        self.cases
    }
}

impl CaseFileError {
    /// The errors, in the order of their lines. There is at least one.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }
}

/// The cases of a file, not yet planned, each with its seed if it is a saved failure.
pub(crate) fn read_scripts(path: &Path) -> Result<Vec<(Script, Option<u64>)>, CaseFileError> {
    yaml::read_file(path, cases::read).map_err(CaseFileError)
}

/// Plans a script, or fails at the statement that the ledger refuses.
pub(crate) fn plan(script: &Script) -> Result<DancesTestCase, Box<Failure>> {
    script.compile(&init_fixture_context()).map_err(|error| {
        let text = match error {
            HolonError::InvalidParameter(text) => text,
            other => other.to_string(),
        };
        let mut origins = script.statements.iter().map(|it| &it.origin);
        let placed = origins.find_map(|at| Some((at, text.strip_prefix(&format!("{at}: "))?)));
        let (origin, why) = placed.unwrap_or((&script.origin, &text));
        Box::new(Failure::new(format!("this cannot be planned: {why}")).at(origin.clone()))
    })
}
