//! Stops the scanner at the limit of values.
//!
//! A list or mapping in brackets could turn out to be a key, so the scanner reads all of it, at 100
//! bytes a token, before the parser tells of its first item. A count of events would come too late.

use std::cell::Cell;

use saphyr_parser::{Input, StrInput};

/// A value brings at most an anchor, a separator and a closing bracket with it.
const PUNCTUATION_PER_VALUE: usize = 3;

/// How many more tokens the scanner may read.
pub(super) struct Allowance {
    values: Cell<usize>,
    punctuation: Cell<usize>,
    is_spent: Cell<bool>,
}

impl Allowance {
    pub(super) fn for_values(values: usize) -> Self {
        Self {
            values: Cell::new(values),
            punctuation: Cell::new(PUNCTUATION_PER_VALUE * values),
            is_spent: Cell::new(false),
        }
    }

    /// If so, whatever the parser says next is void.
    pub(super) fn is_spent(&self) -> bool {
        self.is_spent.get()
    }

    fn take(&self, first: char) {
        let left = match first {
            ',' | ':' | '?' | '-' | '&' | ']' | '}' => &self.punctuation,
            _ => &self.values,
        };
        self.is_spent.set(self.is_spent() || left.get() == 0);
        left.update(|left| left.saturating_sub(1));
    }
}

pub(super) struct Bounded<'t> {
    text: StrInput<'t>,
    allowance: &'t Allowance,
}

impl<'t> Bounded<'t> {
    pub(super) fn new(text: &'t str, allowance: &'t Allowance) -> Self {
        let text = StrInput::new(text);
        Self { text, allowance }
    }
}

impl Input for Bounded<'_> {
    /// The scanner looks for a byte-order mark once before each token, and one ends the scan.
    fn next_char_is(&self, wanted: char) -> bool {
        if wanted == '\u{feff}' {
            self.allowance.take(self.peek());
            return self.allowance.is_spent() || self.peek() == wanted;
        }
        self.peek() == wanted
    }

    fn lookahead(&mut self, count: usize) {
        self.text.lookahead(count);
    }

    fn buflen(&self) -> usize {
        self.text.buflen()
    }

    fn bufmaxlen(&self) -> usize {
        self.text.bufmaxlen()
    }

    fn raw_read_ch(&mut self) -> char {
        self.text.raw_read_ch()
    }

    fn raw_read_non_breakz_ch(&mut self) -> Option<char> {
        self.text.raw_read_non_breakz_ch()
    }

    fn skip(&mut self) {
        self.text.skip();
    }

    fn skip_n(&mut self, count: usize) {
        self.text.skip_n(count);
    }

    fn peek(&self) -> char {
        self.text.peek()
    }

    fn peek_nth(&self, n: usize) -> char {
        self.text.peek_nth(n)
    }

    fn peek_opt(&self) -> Option<char> {
        self.text.peek_opt()
    }
}

#[cfg(test)]
mod tests {
    use saphyr_parser::Parser;

    use super::*;

    /// How many characters were read before the allowance ended the scan, if it did.
    fn stop(text: &str, values: usize) -> Option<usize> {
        let allowance = Allowance::for_values(values);
        let error = Parser::new(Bounded::new(text, &allowance)).find_map(Result::err);
        assert_eq!(error.is_some(), allowance.is_spent(), "{error:?}");
        error.map(|it| it.marker().index())
    }

    #[test]
    fn a_list_in_brackets_is_read_no_further_than_the_limit() {
        for item in ["1,", "-1,", "a: b,", "[],", "'',", "&a ", "? ", ","] {
            let text = format!("[{}]", item.repeat(10_000));
            assert!(stop(&text, 10).unwrap() < 100, "{item}");
        }
    }

    #[test]
    fn a_document_within_the_limit_is_read_whatever_its_punctuation() {
        assert_eq!(
            stop("[&a [], &b {}, 'a, b, c, d, e, f, g, h, i, j, k, l, m']", 4),
            None
        );
        assert_eq!(stop("- &a a: b\n- ? c\n  : d", 7), None);
    }
}
