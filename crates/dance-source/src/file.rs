//! Reads a user's file as text.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::{Diagnostic, SourceText, with_symbols};

/// The largest file that is read, in bytes.
pub const MAX_FILE_BYTES: usize = 64 * 1024 * 1024;

/// Why a file could not be read.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    /// There is nothing at the path.
    #[error("{}: no such file or folder", shown(.0))]
    NotFound(PathBuf),
    /// The path cannot be read.
    #[error("{}: cannot be read: {}", shown(.0), .1)]
    Unreadable(PathBuf, #[source] io::Error),
    /// The file is past [`MAX_FILE_BYTES`].
    #[error("{}: the file is larger than the limit of {} MiB; split it", shown(.0), MAX_FILE_BYTES >> 20)]
    TooLarge(PathBuf),
    /// The file is not UTF-8, from this place on.
    #[error("{0}")]
    NotText(Box<Diagnostic>),
}

impl FileError {
    /// The error as a diagnostic.
    pub fn diagnostic(&self) -> Diagnostic {
        match self {
            Self::NotText(diagnostic) => (**diagnostic).clone(),
            Self::NotFound(_) | Self::Unreadable(..) | Self::TooLarge(_) => {
                Diagnostic::error(self.to_string())
            }
        }
    }
}

fn shown(path: &Path) -> String {
    with_symbols(&path.to_string_lossy())
}

/// The whole text of a regular file.
pub fn read_text_file(path: &Path) -> Result<String, FileError> {
    let failed = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => FileError::NotFound(path.to_owned()),
        _ => FileError::Unreadable(path.to_owned(), error),
    };
    let metadata = fs::metadata(path).map_err(failed)?;
    // Opening a pipe could wait for ever.
    if !metadata.is_file() {
        return Err(failed(io::Error::other("it is not a regular file")));
    }
    if metadata.len() > MAX_FILE_BYTES as u64 {
        return Err(FileError::TooLarge(path.to_owned()));
    }
    String::from_utf8(fs::read(path).map_err(failed)?).map_err(|error| {
        let at = error.utf8_error().valid_up_to();
        let text = String::from_utf8_lossy(error.as_bytes());
        let diagnostic = Diagnostic::error("the file is not UTF-8 text")
            .at(&SourceText::new(&path.to_string_lossy(), &text), at..at + 1)
            .with_help("save it with the encoding UTF-8");
        FileError::NotText(diagnostic.into())
    })
}
