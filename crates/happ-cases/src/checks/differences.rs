//! The parts in which two inputs differ.

use crate::value::{Value, is_same, key_text};

/// One part, and what each input has there.
pub(super) struct Change<'a> {
    /// The nearest field around it, if there is one.
    pub field: Option<String>,
    pub from: &'a Value,
    pub to: &'a Value,
}

/// Maps that have the same keys are compared field by field, and all else as a whole.
pub(super) fn changes<'a>(from: &'a Value, to: &'a Value) -> Vec<Change<'a>> {
    let keys = |it: &Value| {
        Some(Vec::from_iter(
            it.as_map()?.iter().map(|it| key_text(&it.0)),
        ))
    };
    match keys(from).filter(|it| keys(to).as_ref() == Some(it)) {
        _ if is_same(from, to) => Vec::new(),
        Some(keys) => {
            let within = keys.iter().flat_map(|key| {
                let inner = changes(&from[&**key], &to[&**key]).into_iter();
                inner.map(|it| Change {
                    field: it.field.or(Some(key.clone())),
                    ..it
                })
            });
            within.collect()
        }
        None => vec![Change {
            field: None,
            from,
            to,
        }],
    }
}

/// None unless they differ in just one part.
pub(super) fn only_change<'a>(from: &'a Value, to: &'a Value) -> Option<Change<'a>> {
    let mut all = changes(from, to);
    all.pop().filter(|_| all.is_empty())
}
