//! Why import files could not be read or parsed.

use std::path::PathBuf;

use dance_source::{Diagnostic, FileError, render_all, with_symbols};
use holons_model::HolonError;

/// Why import files could not be read or parsed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ImportError {
    /// A file cannot be read.
    #[error(transparent)]
    File(#[from] FileError),
    /// The folder holds no import file.
    #[error("{}: the folder is empty of import files (*.json outside tests/)", with_symbols(&.0.to_string_lossy()))]
    EmptyFolder(PathBuf),
    /// The content set holds no file.
    #[error("there are no files to load")]
    NoFiles,
    /// Everything that is wrong in the files, in their order.
    #[error("{}", render_all(.0))]
    Invalid(Vec<Diagnostic>),
}

impl ImportError {
    /// The error as diagnostics, of which there is at least one.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        match self {
            Self::Invalid(diagnostics) => diagnostics.clone(),
            Self::File(error) => vec![error.diagnostic()],
            Self::EmptyFolder(_) | Self::NoFiles => vec![Diagnostic::error(self.to_string())],
        }
    }
}

impl From<ImportError> for HolonError {
    fn from(error: ImportError) -> Self {
        match error {
            ImportError::NoFiles => Self::InvalidParameter(error.to_string()),
            ImportError::File(_) | ImportError::EmptyFolder(_) | ImportError::Invalid(_) => {
                Self::LoaderParsingError(error.to_string())
            }
        }
    }
}
