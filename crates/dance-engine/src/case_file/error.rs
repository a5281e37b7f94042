//! Why a case file cannot be used.

use std::collections::BTreeMap;
use std::path::Path;

use dance_source::yaml::Place;
use dance_source::{Diagnostic, Origin, yaml};

/// Everything that is wrong with a case file.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", dance_source::render_all(.0))]
pub struct CaseFileError(pub(crate) Vec<Diagnostic>);

impl CaseFileError {
    /// The errors, file by file and in the order of their lines. There is at least one.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }

    pub(super) fn not_a_case_file(setup_file: &Path) -> Self {
        let error = Diagnostic::error("this is a set-up file: it has no `cases` to play")
            .with_help("name a case file that has it in `setup_from`, or the whole folder");
        Self(vec![error.in_file(&setup_file.to_string_lossy())])
    }

    /// Of faults that were found after reading, each shown with its line. There must be one.
    pub fn at(faults: Vec<(Origin, String)>) -> Self {
        let mut by_file: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (at, message) in faults {
            let place = Place::at(at.line, at.column);
            by_file.entry(at.file).or_default().push((place, message));
        }
        let errors = by_file.into_iter().filter_map(|(file, faults)| {
            let reported = yaml::read_file(Path::new(&*file), |reader, _| {
                for (place, message) in faults {
                    reader.report(place, Diagnostic::error(message));
                }
                Some(())
            });
            reported.err()
        });
        Self(errors.flatten().collect())
    }
}
