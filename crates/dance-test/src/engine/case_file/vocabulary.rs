//! What reading a case file asks of a subject.

use std::ops::Deref;
use std::time::Duration;

use crate::engine::Origin;
use crate::engine::yaml::{Node, Reader};

/// A subject's case, as its words make it.
pub(crate) trait Vocabulary: Sized {
    /// Every field that a case may have.
    const CASE_FIELDS: &[&str];
    /// Those that a file may have too, for each of its cases that has none.
    const SHARED_FIELDS: &[&str] = &[];
    /// Keys that begin with `$`, and name no column of a row.
    const MARKERS: &[&str];
    /// Whether a `$word` that is no column may be a name of the subject's own.
    const HAS_NAMES: bool = false;
    /// Files and folders that lie among case files, and are none.
    const NEIGHBOURS: &[&str] = &[];

    /// Turns one case, or one row of one, into steps, and reports whatever is wrong with them.
    fn from_words<'a>(reader: &'a Reader<'a>, written: Written<'_>) -> Self;
}

/// What every case says of itself.
pub(crate) struct Heading {
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) origin: Origin,
    pub(crate) skip_reason: Option<String>,
    pub(crate) deadline: Option<Duration>,
    pub(crate) agents: Vec<String>,
    pub(crate) seed: Option<u64>,
}

/// One case, with its row's values in place.
pub(crate) struct Written<'a> {
    pub(crate) heading: Heading,
    /// Any other field, unless it is absent or null.
    pub(crate) field: &'a dyn Fn(&str) -> Option<Node>,
    /// The steps of the file's set-up files and then of its `setup`, which come before the case's.
    pub(crate) setup: &'a [WrittenStep<'a>],
    pub(crate) steps: &'a [WrittenStep<'a>],
    /// The names of the row's columns.
    pub(crate) columns: Vec<&'a str>,
    pub(crate) idleness: Option<Idleness>,
}

/// Why a case adds less than it seems to, as only the rest of its file shows.
pub(crate) enum Idleness {
    /// The earlier case or row of this title plays just the same.
    Twin(String),
    /// This column is null in every row, so what it stands in is never played.
    NullColumn(String),
}

/// A step, which may be written in another file than its case.
pub(crate) struct WrittenStep<'a> {
    /// Of the step's own file. Its places, paths and errors go through this one.
    pub(crate) reader: &'a Reader<'a>,
    node: Node,
}

impl<'a> WrittenStep<'a> {
    pub(super) fn all(reader: &'a Reader<'a>, steps: &Node) -> Vec<Self> {
        let nodes = steps.items().iter().cloned();
        nodes.map(|node| Self { reader, node }).collect()
    }
}

impl Deref for WrittenStep<'_> {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.node
    }
}
