//! Zome calls, dances by name, and steps from other crates.

use dance_report::Failure;
use holons_model::{DanceRequest, DanceResponse, HolonErrorKind, LocalId, decode, encode};
use rmpv::Value;

use crate::model::Node;
use crate::planning::Slip;
use crate::play::compare::figure;
use crate::play::player::Player;
use crate::play::{Checked, StepContext, agree};
use crate::space::CallFailure;
use crate::steps::{DanceTestStep, ExpectedResult, Payload, TestReference};

impl Player<'_> {
    pub(super) fn call_zome(
        &mut self,
        step: &DanceTestStep,
        zome: &str,
        function: &str,
        input: &Payload,
        expected: &ExpectedResult,
    ) -> Checked {
        let result = self
            .runtime
            .space
            .call(zome, function, self.with_ids(input)?.0);
        self.runtime.context().space_manager().clear_caches();
        let result = match result {
            Ok(output) => Ok(output),
            Err(CallFailure::Refused(message)) => Err(message),
            Err(CallFailure::Undelivered(why)) => return Err(Failure::new(why).into()),
        };
        self.check_result(expected, result)?;
        self.follow_writes(step)
    }

    pub(super) fn dance(
        &mut self,
        step: &DanceTestStep,
        request: &DanceRequest,
        expected: &ExpectedResult,
    ) -> Checked {
        let result = self
            .runtime
            .context()
            .dance(request.clone())
            .and_then(DanceResponse::into_result);
        let result = match (result, expected) {
            (Err(error), ExpectedResult::FailsSaying(_)) => {
                self.check_unchanged("the error came, but something changed")?;
                self.warn((error.kind() == HolonErrorKind::NotImplemented).then(|| {
                    Slip::OtherCause.warning(
                        format!(
                            "the error comes because there is no dance {:?}",
                            request.dance_name
                        ),
                        "correct the name, or say that it `fails_with` `NotImplemented`",
                    )
                }));
                Err(error.to_string())
            }
            (result, _) => match self.settle(step, result)? {
                Some(body) => Ok(encode(&body)?),
                None => return Ok(()),
            },
        };
        self.check_result(expected, result)?;
        self.follow_writes(step)
    }

    pub(super) fn custom(
        &mut self,
        step: &DanceTestStep,
        name: &str,
        payload: &serde_json::Value,
        tokens: &[TestReference],
    ) -> Checked {
        let unknown = || Failure::new(format!("no executor is registered for {name:?}"));
        let executor = self.executors.get(name).ok_or_else(unknown)?;
        executor.execute(&StepContext {
            holons: &self.holons,
            runtime: &self.runtime,
            cancelled: self.cancelled,
            payload,
            tokens,
        })?;
        self.follow_writes(step)
    }

    /// A step that wrote nothing leaves the model as sure of the space as it was.
    fn follow_writes(&mut self, step: &DanceTestStep) -> Checked {
        if self.written_in_step()? > 0 {
            self.holons.model.apply(step);
        }
        Ok(())
    }

    fn check_result(&self, expected: &ExpectedResult, result: Result<Vec<u8>, String>) -> Checked {
        let difference = match (expected, result) {
            (ExpectedResult::Succeeds, Ok(_)) => None,
            (ExpectedResult::Returns(value), Ok(output)) => {
                let (expected, found) = (
                    canonical(decode(&self.with_ids(value)?.0)?),
                    canonical(decode(&output)?),
                );
                figure("result", Shown(expected), Shown(found))
            }
            (ExpectedResult::FailsSaying(text), Err(message)) if message.contains(text) => None,
            (ExpectedResult::FailsSaying(text), result) => {
                let found = result.map_or_else(
                    |message| format!("the error {message:?}"),
                    |_| "success".to_owned(),
                );
                figure("outcome", format!("an error saying {text:?}"), found)
            }
            (_, Err(message)) => figure(
                "outcome",
                "success".to_owned(),
                format!("the error {message:?}"),
            ),
        };
        agree(Vec::from_iter(difference))
    }

    fn with_ids(&self, payload: &Payload) -> Checked<Payload> {
        payload.filled(&mut |holon| match self.holons.head(holon)? {
            Node::Version(version) => Ok(Value::Binary(self.holons.id(version)?.0.clone())),
            draft => Err(Failure::new(format!(
                "{:?} is not saved, so it has no id",
                self.holons.model.name(draft)
            ))
            .into()),
        })
    }
}

/// The same value, with the fields of every map in one order.
fn canonical(value: Value) -> Value {
    match value {
        Value::Array(items) => Value::Array(items.into_iter().map(canonical).collect()),
        Value::Map(fields) => {
            let mut fields: Vec<_> = fields
                .into_iter()
                .map(|(name, field)| (name, canonical(field)))
                .collect();
            fields.sort_by_cached_key(|(name, _)| name.to_string());
            Value::Map(fields)
        }
        plain => plain,
    }
}

/// Shows bytes as ids are shown, so that a report can put names in their place.
#[derive(PartialEq)]
struct Shown(Value);

impl std::fmt::Display for Shown {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let shown = |value: &Value| Shown(value.clone()).to_string();
        match &self.0 {
            Value::Binary(bytes) => write!(f, "bytes {}", LocalId(bytes.clone())),
            Value::Array(items) => write!(
                f,
                "[{}]",
                items.iter().map(shown).collect::<Vec<_>>().join(", ")
            ),
            Value::Map(fields) => {
                let fields: Vec<String> = fields
                    .iter()
                    .map(|(name, field)| format!("{name}: {}", shown(field)))
                    .collect();
                write!(f, "{{{}}}", fields.join(", "))
            }
            plain => plain.fmt(f),
        }
    }
}
