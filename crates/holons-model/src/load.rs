//! What a load takes, and the errors that it reports.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Finding, HolonErrorKind, PropertyMap, RelationshipName};

/// Import files, not yet parsed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ContentSet {
    /// The files, in order.
    pub files_to_load: Vec<FileData>,
}

/// One import file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileData {
    /// The name that errors use.
    pub filename: String,
    /// Its JSON text.
    pub raw_contents: String,
}

/// Everything that one load saves.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LoadSet {
    /// One bundle a file.
    pub bundles: Vec<LoadBundle>,
}

/// The records of one file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LoadBundle {
    /// The name that errors use.
    pub filename: String,
    /// The records, in order.
    pub records: Vec<LoadRecord>,
}

/// One holon to load, naming other holons by key.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LoadRecord {
    /// Its key.
    pub key: String,
    /// Its properties, without `Key`.
    pub properties: PropertyMap,
    /// Its edges, `DescribedBy` included.
    pub relationships: Vec<LoadRelationship>,
    /// The byte at which the record starts in its file.
    pub offset: Option<u64>,
}

/// Edges of one name from a [`LoadRecord`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LoadRelationship {
    /// The relationship.
    pub name: RelationshipName,
    /// The keys of the targets, in order.
    pub targets: Vec<String>,
}

/// One thing wrong with a load.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LoadError {
    /// The kind of error.
    pub kind: HolonErrorKind,
    /// The error in words.
    pub message: String,
    /// The key of the record at fault.
    pub key: Option<String>,
    /// That record's file.
    pub filename: Option<String>,
    /// The byte at which that record starts.
    pub offset: Option<u64>,
    /// The key that the record refers to and that no holon has.
    pub unresolved_key: Option<String>,
    /// What validation found, if that is the error.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub finding: Option<Finding>,
}

impl LoadError {
    /// An error that is not yet placed in any record.
    pub fn new(kind: HolonErrorKind, message: impl ToString) -> Self {
        Self {
            kind,
            message: message.to_string(),
            key: None,
            filename: None,
            offset: None,
            unresolved_key: None,
            finding: None,
        }
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(filename) = &self.filename {
            write!(f, "{filename}: ")?;
        }
        f.write_str(&self.message)
    }
}
