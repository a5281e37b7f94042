//! What a case left in its space.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The holons that a case saved, as read from the space, under the author's names. Two lanes that
/// agree give equal graphs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct HolonGraph {
    /// The holons, in the order planned.
    pub holons: Vec<GraphHolon>,
}

/// One saved version.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GraphHolon {
    /// The author's name for it, unique in the graph.
    pub name: String,
    /// Whether it can be read; a deleted holon cannot, and has no members here.
    pub is_readable: bool,
    /// Its properties, each written as in a failure.
    pub properties: BTreeMap<String, String>,
    /// The names of the members of each relationship, sorted unless it is ordered.
    pub relationships: BTreeMap<String, Vec<String>>,
    /// Which of those relationships a commit wrote as the inverse of another.
    pub inverse_names: Vec<String>,
}
