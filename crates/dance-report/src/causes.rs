//! Sorts failed cases by what went wrong, so that each cause is told once.

use std::collections::HashMap;

use dance_source::plain;

use crate::{CaseReport, Verdict};

const OTHERS_NAMED: usize = 5;

impl CaseReport {
    /// The same for cases that failed for one reason.
    pub(super) fn cause(&self) -> Option<String> {
        let failure = self.failure.as_ref()?;
        if self.verdict != Verdict::Failed || failure.cause.is_some() {
            return failure.cause.clone();
        }
        // Where the subject knows no better: one line of a set-up or a table, failing alike.
        let (origin, message) = (failure.origin.as_ref()?, &failure.message);
        Some(format!("{origin}{message:?}{:?}", failure.differences))
    }
}

/// The items in groups of one cause, in the order of each group's first. One with no cause is alone.
pub fn by_cause<T>(items: impl IntoIterator<Item = (Option<String>, T)>) -> Vec<Vec<T>> {
    let (mut groups, mut places) = (Vec::new(), HashMap::new());
    for (cause, item) in items {
        let next = groups.len();
        let place = cause.map_or(next, |it| *places.entry(it).or_insert(next));
        if place == next {
            groups.push(Vec::new());
        }
        groups[place].push(item);
    }
    groups
}

/// The lines that follow a failure, for the names and places of the others with its cause.
pub fn others_alike<'a>(
    others: impl ExactSizeIterator<Item = (&'a str, Option<String>)>,
) -> String {
    let count = others.len();
    let mut text = match count {
        0 => return String::new(),
        1 => "\n   1 more case fails for the same cause:".to_owned(),
        _ => format!("\n   {count} more cases fail for the same cause:"),
    };
    for (name, place) in others.take(OTHERS_NAMED) {
        let place = place.map(|it| format!(" at {it}")).unwrap_or_default();
        text += &format!("\n     \"{}\"{}", plain(name), plain(&place));
    }
    if count > OTHERS_NAMED {
        text += &format!("\n     and {} more", count - OTHERS_NAMED);
    }
    text
}
