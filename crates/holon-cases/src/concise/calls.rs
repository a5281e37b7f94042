//! Zome calls, dances by name, and steps from other crates.

use holons_model::{DanceRequest, HolonErrorKind};
use serde::Serialize;

use super::{Dance, PlannedHolon, PlannedStep};
use crate::script::Action;
use crate::steps::{ExpectedResult, Payload};

/// A zome call. Unless told otherwise, it must succeed.
pub struct PlannedCall(PlannedStep);

/// A dance sent by name. Unless told otherwise, it must succeed.
pub struct PlannedDance(PlannedStep);

impl Dance {
    /// Calls a zome function. Any zome but `holons` needs a conductor.
    #[track_caller]
    pub fn call(&self, zome: &str, function: &str, input: impl Serialize) -> PlannedCall {
        PlannedCall(self.add(Action::Call {
            zome: zome.to_owned(),
            function: function.to_owned(),
            input: self.payload(input),
            expected: ExpectedResult::Succeeds,
        }))
    }

    /// Sends a dance by name, in the active transaction.
    #[track_caller]
    pub fn dance(&self, request: DanceRequest) -> PlannedDance {
        PlannedDance(self.add(Action::Dance(request, ExpectedResult::Succeeds)))
    }

    /// Adds a step for the executor that the `Bootstrap` has under `name`.
    #[track_caller]
    pub fn custom(&self, name: &str, payload: impl Serialize, holons: &[&PlannedHolon]) {
        let holons = self.names(holons.iter().copied());
        match serde_json::to_value(payload) {
            Ok(payload) => drop(self.add(Action::Custom {
                name: name.to_owned(),
                payload,
                holons,
            })),
            Err(error) => self.note_mistake(error),
        }
    }

    #[track_caller]
    fn payload(&self, value: impl Serialize) -> Payload {
        match Payload::new(value) {
            Ok(payload) => payload,
            Err(error) => {
                self.note_mistake(error);
                Payload(Vec::new())
            }
        }
    }
}

fn expect(step: &PlannedStep, result: ExpectedResult) {
    step.edit(|statement| {
        if let Action::Call { expected, .. } | Action::Dance(_, expected) = &mut statement.action {
            *expected = result;
        }
    });
}

impl PlannedCall {
    /// The function returns this value.
    #[track_caller]
    pub fn returns(self, value: impl Serialize) {
        expect(
            &self.0,
            ExpectedResult::Returns(self.0.dance.payload(value)),
        );
    }

    /// The function, or validation of what it wrote, fails with a message that contains `text`.
    pub fn fails_saying(self, text: &str) {
        expect(&self.0, ExpectedResult::FailsSaying(text.to_owned()));
    }
}

impl PlannedDance {
    /// The response has this body.
    #[track_caller]
    pub fn returns(self, body: impl Serialize) {
        expect(&self.0, ExpectedResult::Returns(self.0.dance.payload(body)));
    }

    /// The guest must refuse the dance with this kind of error, and change nothing.
    pub fn fails_with(self, kind: HolonErrorKind) {
        self.0.fails_with(kind);
    }
}
