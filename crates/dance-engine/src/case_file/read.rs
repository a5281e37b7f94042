//! One file, with the set-up files that it names.

use std::path::Path;

use dance_source::{Diagnostic, yaml};

use super::cases::{FileCase, read_listed};
use super::setup_files::{SetupFile, SetupFiles, is_setup_file, setup_fields};
use super::{CaseFileError, FILE_FIELDS, Vocabulary};

pub(super) struct Reading<V> {
    /// The errors are the file's own. There are none if only its set-up files are at fault.
    pub(super) content: Result<Content<V>, Vec<Diagnostic>>,
    pub(super) setup_files: Vec<SetupFile>,
}

pub(super) enum Content<V> {
    Cases(Vec<FileCase<V>>),
    /// It is a set-up file, whose steps are read with the cases that use them.
    Setup,
}

impl<V: Vocabulary> Reading<V> {
    pub(super) fn of(path: &Path) -> Self {
        let mut shared = SetupFiles::default();
        let content = yaml::read_file(path, |reader, root| {
            if is_setup_file(root) {
                return setup_fields(reader, root).map(|_| Content::Setup);
            }
            let file = reader.versioned(root, &[FILE_FIELDS, V::SHARED_FIELDS].concat())?;
            // Without its set-up, every name that a case takes from there would be an error too.
            shared.gather(reader, &file).then_some(())?;
            let cases = shared.open(&|setups| read_listed(reader, &file, setups));
            cases.map(Content::Cases)
        });
        Self {
            content,
            setup_files: shared.files,
        }
    }
}

/// The cases of a file, each with its seed if it is a saved failure.
pub fn read_file<V: Vocabulary>(path: &Path) -> Result<Vec<FileCase<V>>, CaseFileError> {
    let reading = Reading::of(path);
    match reading.content {
        Ok(Content::Cases(cases)) => Ok(cases),
        Ok(Content::Setup) => Err(CaseFileError::not_a_case_file(path)),
        Err(own) => {
            let shared = reading.setup_files.into_iter().flat_map(|it| it.errors);
            Err(CaseFileError(shared.chain(own).collect()))
        }
    }
}
