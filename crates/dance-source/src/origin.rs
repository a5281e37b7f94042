//! Where an author wrote a step.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

/// A place in a fixture or a case file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    /// The file, as the compiler or the user named it.
    pub file: Cow<'static, str>,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1.
    pub column: u32,
}

impl Origin {
    /// A place in a file that is read at run time.
    pub fn new(file: impl Into<String>, line: u32, column: u32) -> Self {
        Self {
            file: Cow::Owned(file.into()),
            line,
            column,
        }
    }

    /// The place of the nearest caller that is not itself `#[track_caller]`.
    #[track_caller]
    pub fn caller() -> Self {
        let place = std::panic::Location::caller();
        Self {
            file: Cow::Borrowed(place.file()),
            line: place.line(),
            column: place.column(),
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}
