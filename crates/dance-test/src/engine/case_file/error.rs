//! Why a case file cannot be used.

use holons_client::{Diagnostic, ImportError};

/// Everything that is wrong with a case file.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", ImportError::Invalid(.0.clone()))]
pub struct CaseFileError(pub(crate) Vec<Diagnostic>);

impl CaseFileError {
    /// The errors, in the order of their lines. There is at least one.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }
}
