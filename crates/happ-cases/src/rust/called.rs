//! The checks on a call.

use std::rc::Rc;

use dance_report::Failure;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::shared::SharedCase;
use crate::call::{Call, Ending, Expect};
use crate::play::FinishedCall;
use crate::steps::CallStep;

/// A call that has been made. Each check that does not hold ends the case, at its own line.
///
/// A pattern is any value that serialises. A map or struct matches the fields that it has; a list
/// matches in order and length; and [`any_order`](super::any_order) and its like say the rest.
#[derive(Clone)]
pub struct Called {
    pub(super) case: Rc<SharedCase>,
    pub(super) made: Rc<FinishedCall>,
}

impl Called {
    /// Makes the call as a step of its own.
    #[track_caller]
    pub(super) fn of(case: &Rc<SharedCase>, call: Call) -> Self {
        let step = case.begin(CallStep {
            call: call.clone().into(),
            expected: Vec::new(),
            name: None,
        });
        let made = case.with(|player| {
            step.begin(player)?;
            player.call(&call)
        });
        Self {
            case: case.clone(),
            made: made.into(),
        }
    }

    /// The result, as the zome's own type or as a `serde_json::Value`.
    #[track_caller]
    pub fn value<T: DeserializeOwned>(&self) -> T {
        self.case.with(|player| {
            player.require_success(&self.made)?;
            Ok(self
                .made
                .decoded()
                .map_err(|why| Failure::new(why.to_string()))?)
        })
    }

    /// Has reports call the result `$name`, and a hash in it `$name.hash`.
    pub fn named(self, name: &str) -> Self {
        self.case.player.borrow_mut().name(&self.made, name);
        self
    }

    /// The call succeeded, and its result matches.
    #[track_caller]
    pub fn returns(self, pattern: impl Serialize) -> Self {
        let pattern = self.case.term(pattern, true);
        self.expect(&Expect::Returns(pattern))
    }

    /// Exactly these were written, in any cell, as in `["create Post", "create_link"]`.
    #[track_caller]
    pub fn writes(self, kinds: &[&str]) -> Self {
        let pattern = self.case.term(kinds, true);
        self.expect(&Expect::Writes(pattern))
    }

    /// What it used, with all that it set off, matches a map of any of `instructions`, `host_calls`,
    /// `reads` and `writes`.
    #[track_caller]
    pub fn costs(self, pattern: impl Serialize) -> Self {
        let pattern = self.case.term(pattern, true);
        self.expect(&Expect::Costs(pattern))
    }

    /// The list of what it signalled to its own agent matches.
    #[track_caller]
    pub fn signals(self, pattern: impl Serialize) -> Self {
        let pattern = self.case.term(pattern, true);
        self.expect(&Expect::Signals(pattern))
    }

    /// Every other agent makes the same call now, and gets the same result.
    #[track_caller]
    pub fn same_for_all(self) -> Self {
        self.expect(&Expect::SameForAll)
    }

    /// Validation refused it, with a reason that contains `text`.
    #[track_caller]
    pub fn rejected(self, text: &str) -> Self {
        let text = self.case.telling(text);
        self.ends(Ending::Rejected(Some(text)))
    }

    /// Validation refused it, for any reason.
    #[track_caller]
    pub fn is_rejected(self) -> Self {
        self.ends(Ending::Rejected(None))
    }

    /// It failed, by validation or by its own error, with a reason that contains `text`.
    #[track_caller]
    pub fn fails_saying(self, text: &str) -> Self {
        let text = self.case.telling(text);
        self.ends(Ending::Fails(Some(text)))
    }

    /// It failed, by validation or by its own error. A trap or an input that does not decode is neither.
    #[track_caller]
    pub fn fails(self) -> Self {
        self.ends(Ending::Fails(None))
    }

    /// No capability grant let the caller in.
    #[track_caller]
    pub fn unauthorized(self) -> Self {
        self.ends(Ending::Unauthorized)
    }

    #[track_caller]
    fn ends(self, ending: Ending) -> Self {
        (self.case.unclaimed.borrow_mut()).retain(|it| !Rc::ptr_eq(it, &self.made));
        self.expect(&Expect::Ending(ending))
    }

    #[track_caller]
    fn expect(self, expected: &Expect) -> Self {
        self.case.with(|player| player.expect(&self.made, expected));
        self
    }
}
