//! A call's result beside what it wrote, and assertions over the two.

use holochain::prelude::{ActionHash, ActionType, Record};
use serde::de::DeserializeOwned;

use super::codec::decode;
use crate::data::{CallError, RaisedAt};

/// What came of [`Zome::attempt`](crate::Zome::attempt).
///
/// Each assertion panics at the caller's line, with the call's name and what happened instead.
#[derive(Clone, Debug)]
#[must_use = "assert something about the outcome"]
pub struct Outcome {
    pub(crate) call: String,
    pub(crate) result: Result<Vec<u8>, CallError>,
    /// None when the chains could not be read, so that no assertion about them passes.
    pub(crate) written: Option<Written>,
    pub(crate) raised_at: Option<RaisedAt>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Written {
    pub records: Vec<Record>,
    /// The cells, besides the one that was called, that hold some of them.
    pub elsewhere: Vec<String>,
    /// For each record, the role of its cell, unless that is the one that was called.
    pub roles: Vec<Option<String>>,
}

impl Outcome {
    /// The function's result as MessagePack, or why there is none.
    pub fn result(&self) -> &Result<Vec<u8>, CallError> {
        &self.result
    }

    /// The records that the call added to any chain, as read back, in the order of their commits.
    ///
    /// Those of the functions that it called count; those of `post_commit` and of remote signals do
    /// not. On a live network, what a remote call wrote is not seen.
    pub fn written(&self) -> &[Record] {
        self.written.as_ref().map_or(&[], |it| &it.records)
    }

    /// The hashes of [`written`](Self::written), as for [`Agent::deliver_only`](crate::Agent::deliver_only).
    pub fn actions(&self) -> Vec<ActionHash> {
        let records = self.written().iter();
        records.map(|it| it.action_address().clone()).collect()
    }

    /// The function's result, decoded as [`Zome::call`](crate::Zome::call) does it.
    pub fn decoded<O: DeserializeOwned>(&self) -> Result<O, CallError> {
        decode(self.result.as_ref().map_err(Clone::clone)?)
    }

    /// For each record that it wrote, the role of its cell, unless that is the one that was called.
    #[doc(hidden)]
    pub fn roles(&self) -> &[Option<String>] {
        self.written.as_ref().map_or(&[], |it| &it.roles)
    }

    /// Where the error was made, if the function returned one.
    pub fn raised_at(&self) -> Option<&RaisedAt> {
        self.raised_at.as_ref()
    }

    /// Asserts that the call succeeded, and gives its result.
    #[track_caller]
    pub fn assert_ok<O: DeserializeOwned>(&self) -> O {
        match self.result.as_deref().map(decode) {
            Ok(Ok(output)) => output,
            Ok(Err(error)) => self.fail("success", &error.to_string()),
            Err(_) => self.fail("success", &self.describe()),
        }
    }

    /// Asserts that the call failed, and gives the error to match on.
    #[track_caller]
    pub fn assert_err(&self) -> &CallError {
        match &self.result {
            Ok(_) => self.fail("an error", "success"),
            Err(error) => error,
        }
    }

    /// Asserts that an integrity zome refused the call with exactly this reason.
    #[track_caller]
    pub fn assert_rejected(&self, reason: &str) -> &Self {
        let reason = reason.to_owned();
        self.assert_error(&CallError::Rejected { reason })
    }

    /// Asserts that the function returned a guest error with exactly this message.
    #[track_caller]
    pub fn assert_guest_error(&self, message: &str) -> &Self {
        let message = message.to_owned();
        self.assert_error(&CallError::Guest { message })
    }

    /// Asserts that the call added nothing to any chain.
    #[track_caller]
    pub fn assert_wrote_nothing(&self) -> &Self {
        self.assert_wrote(&[])
    }

    /// Asserts that the call wrote exactly these kinds of action, in this order.
    #[track_caller]
    pub fn assert_wrote(&self, expected: &[ActionType]) -> &Self {
        let writes = |kinds: &[ActionType]| format!("writes {kinds:?}");
        let Some(written) = &self.written else {
            self.fail(&writes(expected), &self.describe());
        };
        let records = written.records.iter();
        let found: Vec<_> = records.map(|it| it.action().action_type()).collect();
        if found != expected {
            let places = match &written.elsewhere[..] {
                [] => String::new(),
                cells => format!(" (with writes in {})", cells.join(" and ")),
            };
            let found = format!("{}{places}, and {}", writes(&found), self.describe());
            self.fail(&writes(expected), &found);
        }
        self
    }

    #[track_caller]
    fn assert_error(&self, expected: &CallError) -> &Self {
        if self.result.as_ref().err() != Some(expected) {
            self.fail(&expected.to_string(), &self.describe());
        }
        self
    }

    fn describe(&self) -> String {
        match &self.result {
            Err(CallError::BadInput {
                reason: Some(reason),
                ..
            }) => format!("the zome could not decode the input: {reason}"),
            Err(error) => error.to_string(),
            Ok(_) => "success".to_owned(),
        }
    }

    #[track_caller]
    fn fail(&self, expected: &str, found: &str) -> ! {
        panic!("{}\n  expected  {expected}\n  found     {found}", self.call)
    }
}
