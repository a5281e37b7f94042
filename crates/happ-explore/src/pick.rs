//! One choice in the making of an input.

use happ_cases::term::Term;

#[derive(Clone)]
pub(crate) struct Pick {
    /// As in `.tags[]`. Scores are kept by it.
    pub(crate) place: String,
    /// As in `.tags[1]`.
    pub(crate) path: String,
    pub(crate) label: String,
    /// It was chosen for being rare there, and not for working.
    pub(crate) is_odd: bool,
    /// The value is a text that is not left by a call.
    pub(crate) is_a_text: bool,
    /// It has been refused, and not by validation.
    pub(crate) is_refused_by_the_function: bool,
    /// How many of its choices have never been made. None if it had no other.
    pub(crate) untried: Option<usize>,
    /// The value, unless that depends on the caller, or is made of other picks.
    pub(crate) term: Option<Term>,
}

impl Pick {
    /// A text or a number, which needs no earlier call.
    pub(crate) fn is_a_plain_value(&self) -> bool {
        self.is_a_text
            || self
                .term
                .as_ref()
                .and_then(Term::as_literal)
                .is_some_and(|it| it.is_number())
    }

    pub(crate) fn lies_in(&self, other: &Self) -> bool {
        let rest = self.path.strip_prefix(&other.path);
        rest.is_some_and(|it| it.is_empty() || it.starts_with(['.', '[', '@']))
    }
}
