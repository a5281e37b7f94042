//! How well one choice has worked in one place of an input.

use super::merge::{Merge, merged};

#[derive(Clone, Copy, Default)]
pub(crate) struct Score {
    pub(crate) tries: u32,
    /// A call that got somewhere adds 1.
    pub(crate) credit: f64,
    pub(crate) has_got_somewhere: bool,
}

impl Score {
    /// A half before any try.
    pub(crate) fn rate(self) -> f64 {
        (self.credit + 0.5) / (f64::from(self.tries) + 1.0)
    }
}

impl Merge for Score {
    fn add_change(&mut self, before: &Self, after: &Self) {
        merged!(self, before, after: tries, credit, has_got_somewhere);
    }
}
