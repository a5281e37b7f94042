//! A place at which validation can refuse.

use crate::outline::Extent;

/// A reason that `validate` or `genesis_self_check` can give, where the source has it.
#[derive(Clone, Debug)]
pub struct Refusal {
    /// Among the [files](crate::Source::files).
    pub file: usize,
    /// From 1.
    pub line: u32,
    /// As they are written, with any `{}`. None if the reason is worked out.
    pub words: Option<String>,
    pub(crate) extent: Extent,
}

impl Refusal {
    /// Whether code at this line and column of its file leads to it.
    pub fn has_position(&self, line: u32, column: u32) -> bool {
        self.extent.contains(&(line, column))
    }

    /// Whether `reason` has its words, in their order.
    pub fn can_say(&self, reason: &str) -> bool {
        let words = self.words.as_deref().unwrap_or_default();
        let mut pieces = words
            .split('{')
            .enumerate()
            .map(|(place, piece)| match place {
                0 => piece,
                _ => piece.rsplit('}').next().unwrap_or_default(),
            });
        let rest = pieces.try_fold(reason, |rest, piece| Some(rest.split_once(piece)?.1));
        rest.is_some()
    }
}
