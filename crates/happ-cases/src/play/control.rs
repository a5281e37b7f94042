//! What only a scripted network can play.

use crate::step::{Expect, Word};
use crate::term::Term;
use crate::value::NOW;

/// A step that a live network cannot play, and what it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Control {
    pub(crate) step: usize,
    pub(crate) need: &'static str,
}

/// `has_own_now` if the case has given something else the name `now`.
pub(crate) fn control_in(word: &Word, has_own_now: bool) -> Option<&'static str> {
    let reads_the_clock =
        |term: &Term| !has_own_now && term.names().iter().any(|it| it.root == NOW);
    let terms = match word {
        Word::AdvanceTime(_) => return Some("moves the clock"),
        Word::Partition(_) => return Some("makes a partition"),
        Word::Deliver { only: Some(_), .. } => return Some("delivers only some writes"),
        Word::Call(call, ..) if call.is_scheduled => {
            return Some("says when a scheduled function runs");
        }
        Word::Call(call, expected, _) => {
            let patterns = expected.iter().filter_map(|it| match it {
                Expect::Returns(term) | Expect::Signals(term) => Some(term),
                Expect::Success | Expect::Ending(_) | Expect::Writes(_) | Expect::SameForAll => {
                    None
                }
            });
            Vec::from_iter(call.input.iter().chain(patterns))
        }
        Word::ExpectSignals { received, .. } => vec![received],
        Word::ExpectRefusals { .. }
        | Word::AwaitAgreement
        | Word::Deliver { only: None, .. }
        | Word::Heal
        | Word::ActAs(_)
        | Word::GoOffline(_)
        | Word::GoOnline(_)
        | Word::Restart(_)
        | Word::CreateClone(_)
        | Word::SetClone { .. } => Vec::new(),
    };
    terms
        .into_iter()
        .any(reads_the_clock)
        .then_some("reads the clock")
}
