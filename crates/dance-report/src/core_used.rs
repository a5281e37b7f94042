//! Which Core Schema a run stood on.

use std::fmt;

use dance_source::plain;
use serde::{Deserialize, Serialize};

/// A Core Schema, as reports name it. The bundled Core has the name of MAP's, so `Display` tells
/// them apart by where they come from and by their size.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CoreUsed {
    /// The key of its schema holon.
    pub name: String,
    /// Its folder or file; none if it is the bundled one.
    pub path: Option<String>,
    /// How many holons it has.
    pub holons: usize,
}

impl fmt::Display for CoreUsed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.path {
            Some(path) => write!(f, "{} from {}", plain(&self.name), plain(path)),
            None => f.write_str("the bundled Core, a subset of MAP's"),
        }?;
        write!(f, " ({} holons)", self.holons)
    }
}
