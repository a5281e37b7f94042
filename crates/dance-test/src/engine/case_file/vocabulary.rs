//! What reading a case file asks of a subject.

use std::time::Duration;

use crate::engine::Origin;
use crate::engine::yaml::{Node, Reader};

/// A subject's case, as its words make it.
pub(crate) trait Vocabulary: Sized {
    /// Every field that a case may have.
    const CASE_FIELDS: &[&str];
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
}

/// One case, with its row's values in place.
pub(crate) struct Written<'a> {
    pub(crate) heading: Heading,
    /// Any other field, unless it is absent or null.
    pub(crate) field: &'a dyn Fn(&str) -> Option<Node>,
    /// The file's steps, which come before the case's own.
    pub(crate) setup: &'a [Node],
    pub(crate) steps: &'a [Node],
    /// The names of the row's columns.
    #[cfg_attr(not(feature = "happ"), expect(dead_code))]
    pub(crate) columns: Vec<&'a str>,
}
