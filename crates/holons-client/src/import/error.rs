//! Why import files could not be read or parsed.

use std::io;
use std::path::{Path, PathBuf};

use holons_model::HolonError;
use user_text::with_symbols;

use super::diagnostic::Diagnostic;
use super::limits::MAX_IMPORT_FILE_BYTES;

const ERRORS_SHOWN: usize = 100;

/// Why import files could not be read or parsed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ImportError {
    /// There is nothing at the path.
    #[error("{}: no such file or folder", shown(.0))]
    NotFound(PathBuf),
    /// The folder holds no import file.
    #[error("{}: the folder is empty of import files (*.json outside tests/)", shown(.0))]
    EmptyFolder(PathBuf),
    /// The path cannot be read.
    #[error("{}: cannot be read: {}", shown(.0), .1)]
    Unreadable(PathBuf, #[source] io::Error),
    /// The file is past [`MAX_IMPORT_FILE_BYTES`].
    #[error("{}: the file is larger than the limit of {} MiB; split it", shown(.0), MAX_IMPORT_FILE_BYTES >> 20)]
    TooLarge(PathBuf),
    /// The content set holds no file.
    #[error("there are no files to load")]
    NoFiles,
    /// Everything that is wrong in the files, in their order.
    #[error("{}", rendered(.0))]
    Invalid(Vec<Diagnostic>),
}

impl ImportError {
    /// The error as diagnostics, of which there is at least one.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        match self {
            Self::Invalid(diagnostics) => diagnostics.clone(),
            other => vec![Diagnostic::error(other.to_string())],
        }
    }
}

impl From<ImportError> for HolonError {
    fn from(error: ImportError) -> Self {
        match error {
            ImportError::NoFiles => Self::InvalidParameter(error.to_string()),
            _ => Self::LoaderParsingError(error.to_string()),
        }
    }
}

fn shown(path: &Path) -> String {
    with_symbols(&path.to_string_lossy())
}

fn rendered(diagnostics: &[Diagnostic]) -> String {
    let (shown, rest) = diagnostics.split_at(diagnostics.len().min(ERRORS_SHOWN));
    let mut blocks: Vec<_> = shown.iter().map(Diagnostic::to_string).collect();
    let more: usize = rest.iter().map(|it| it.unlisted.unwrap_or(1)).sum();
    let is_exact = rest.iter().all(|it| it.unlisted != Some(0));
    let bound = if is_exact { "" } else { "at least " };
    blocks.extend((more > 0).then(|| format!("and {bound}{more} more")));
    blocks.join("\n\n")
}
