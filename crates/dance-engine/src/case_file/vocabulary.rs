//! What reading a case file asks of a subject.

use std::ops::Deref;
use std::time::Duration;

use dance_source::Origin;
use dance_source::yaml::{Node, Reader};

/// A subject's case, as its words make it.
pub trait Vocabulary: Sized {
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
pub struct Heading {
    pub name: String,
    pub description: String,
    pub origin: Origin,
    pub skip_reason: Option<String>,
    pub deadline: Option<Duration>,
    pub agents: Vec<String>,
    pub seed: Option<u64>,
}

/// One case, with its row's values in place.
pub struct Written<'a> {
    /// Its name, its agents and the like.
    pub heading: Heading,
    /// Any other field, unless it is absent or null.
    pub field: &'a dyn Fn(&str) -> Option<Node>,
    /// The steps of the file's set-up files and then of its `setup`, which come before the case's.
    pub setup: &'a [WrittenStep<'a>],
    /// The case's own steps.
    pub steps: &'a [WrittenStep<'a>],
    /// The names of the row's columns.
    pub columns: Vec<&'a str>,
    /// Why it adds nothing to its file, if that is so.
    pub redundancy: Option<Redundancy>,
}

/// Why a case adds less than it seems to, as only the rest of its file shows.
pub enum Redundancy {
    /// The earlier case or row of this title plays just the same.
    Twin(String),
    /// This column is null in every row, so what it stands in is never played.
    NullColumn(String),
}

/// A step, which may be written in another file than its case.
pub struct WrittenStep<'a> {
    /// Of the step's own file. Its places, paths and errors go through this one.
    pub reader: &'a Reader<'a>,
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
