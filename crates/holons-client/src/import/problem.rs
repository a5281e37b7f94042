//! Faults found in one file, before they are given lines and columns.

use std::ops::Range;

use dance_source::{Diagnostic, SourceText};

use super::limits::MAX_ERRORS;

/// A range of bytes in a file.
pub(super) type Span = Range<usize>;

#[derive(Default)]
pub(super) struct Problems {
    found: Vec<(Span, Diagnostic)>,
}

impl Problems {
    pub fn error(&mut self, span: &Span, message: impl Into<String>) {
        self.push(span, Diagnostic::error(message));
    }

    pub fn push(&mut self, span: &Span, diagnostic: Diagnostic) {
        if !self.is_full() {
            self.found.push((span.clone(), diagnostic));
        }
    }

    pub fn is_full(&self) -> bool {
        self.found.len() >= MAX_ERRORS
    }

    /// Names the holon in the problems found since its first byte.
    pub fn blame(&mut self, holon_start: usize, key: &str) {
        let inside = |(span, _): &&mut (Span, _)| span.start >= holon_start;
        for (_, diagnostic) in self.found.iter_mut().rev().take_while(inside) {
            *diagnostic = diagnostic.clone().with_key(key);
        }
    }

    /// The problems in the order of the file.
    pub fn placed_in(mut self, source: &SourceText<'_>) -> impl Iterator<Item = Diagnostic> {
        self.found.sort_by_key(|(span, _)| span.start);
        let found = self.found.into_iter();
        found.map(|(span, diagnostic)| diagnostic.at(source, span))
    }
}
