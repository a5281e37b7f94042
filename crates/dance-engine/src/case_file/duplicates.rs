//! Finds a case or a row that was copied and never changed.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use dance_source::yaml::{Fields, Kind, Node};

/// What changes nothing about how a case plays. Its rows are told apart by their values.
const LABELS: [&str; 3] = ["name", "description", "rows"];

/// The titles of a file's cases so far, by a hash of what they play.
#[derive(Default)]
pub(super) struct Twins(HashMap<u64, String>);

/// What all the rows of a case share.
pub(super) struct Likeness(DefaultHasher);

impl Likeness {
    pub(super) fn of(case: &Fields<'_>) -> Self {
        let mut hasher = DefaultHasher::new();
        for (key, value) in case.all() {
            if !LABELS.contains(&key.text().unwrap_or_default()) {
                [key, value]
                    .into_iter()
                    .for_each(|it| feed(it, &mut hasher));
            }
        }
        Self(hasher)
    }
}

impl Twins {
    /// The title of an earlier case that plays the same as this one does with these columns.
    pub(super) fn meet<'n>(
        &mut self,
        title: &str,
        case: &Likeness,
        columns: impl Iterator<Item = (&'n str, &'n Node)>,
    ) -> Option<String> {
        let mut hasher = case.0.clone();
        for (name, value) in columns {
            name.hash(&mut hasher);
            feed(value, &mut hasher);
        }
        let first = self
            .0
            .entry(hasher.finish())
            .or_insert_with(|| title.to_owned());
        (first != title).then(|| first.clone())
    }
}

/// All of a node but its place.
fn feed(node: &Node, hasher: &mut DefaultHasher) {
    std::mem::discriminant(&node.kind).hash(hasher);
    match &node.kind {
        Kind::Plain(text) | Kind::Quoted(text) => text.hash(hasher),
        Kind::List(items) => {
            items.len().hash(hasher);
            items.iter().for_each(|it| feed(it, hasher));
        }
        Kind::Map(pairs) => {
            pairs.len().hash(hasher);
            (pairs.iter().flat_map(|it| [&it.0, &it.1])).for_each(|it| feed(it, hasher));
        }
    }
}
