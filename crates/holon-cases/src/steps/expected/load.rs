//! Expectations about a load.

use std::fmt;

use holons_model::HolonErrorKind;
/// How a load must end.
pub use holons_model::LoadStatus as ExpectedLoadStatus;
use serde::{Deserialize, Serialize};

/// How a load of import files must end. By default it saves every record, with no error.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExpectedLoad {
    #[doc(hidden)]
    pub status: Option<ExpectedLoadStatus>,
    pub(crate) figures: Option<(i64, i64)>,
    #[doc(hidden)]
    pub errors: Vec<ExpectedLoadError>,
}

impl ExpectedLoad {
    /// It ends with this status. Left unsaid, a load with errors may be `Skipped` or `Rejected`.
    pub fn status(mut self, status: ExpectedLoadStatus) -> Self {
        self.status = Some(status);
        self
    }

    /// It saves this many holons, with this many forward links.
    pub fn saves(mut self, holons: i64, links: i64) -> Self {
        self.figures = Some((holons, links));
        self
    }

    /// It reports this error. Every error of the load must be stated.
    pub fn error(mut self, error: ExpectedLoadError) -> Self {
        self.errors.push(error);
        self
    }

    /// The statuses that meet the expectation.
    pub(crate) fn statuses(&self) -> Vec<ExpectedLoadStatus> {
        match self.status {
            Some(status) => vec![status],
            None if self.errors.is_empty() => vec![ExpectedLoadStatus::Complete],
            None => vec![ExpectedLoadStatus::Skipped, ExpectedLoadStatus::Rejected],
        }
    }
}

/// One error that a load must report.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExpectedLoadError {
    #[doc(hidden)]
    pub kind: HolonErrorKind,
    #[doc(hidden)]
    pub key: Option<String>,
    pub(crate) file: Option<String>,
    pub(crate) mentions: Vec<String>,
}

impl ExpectedLoadError {
    /// An error of this kind.
    pub fn new(kind: HolonErrorKind) -> Self {
        Self {
            kind,
            key: None,
            file: None,
            mentions: Vec::new(),
        }
    }

    /// It is about the record with this key.
    pub fn key(mut self, key: impl Into<String>) -> Self {
        self.key = Some(key.into());
        self
    }

    /// It is in the file whose path ends with these components.
    pub fn file(mut self, file: impl Into<String>) -> Self {
        self.file = Some(file.into());
        self
    }

    /// Its message contains this text.
    pub fn mentions(mut self, text: impl Into<String>) -> Self {
        self.mentions.push(text.into());
        self
    }
}

impl fmt::Display for ExpectedLoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.kind)?;
        if let Some(key) = &self.key {
            write!(f, " for {key:?}")?;
        }
        if let Some(file) = &self.file {
            write!(f, " in {file}")?;
        }
        self.mentions
            .iter()
            .try_for_each(|text| write!(f, ", mentioning {text:?}"))
    }
}
