//! Zome calls, dances by name and custom steps, with the data that they carry.

use dance_source::yaml::{Kind, Node, Scalar};
use holons_model::{DanceRequest, DanceType, RequestBody, decode};
use rmpv::Value;
use serde::de::DeserializeOwned;

use super::{Planner, Step};
use crate::case_file::values::ReadHolons;
use crate::case_file::vocabulary::{BYTES, HOLON_ID};
use crate::script::Action;
use crate::steps::{ExpectedResult, Payload};

impl Planner<'_> {
    pub(super) fn call(&self, step: &Step<'_>) -> Option<Action> {
        let reader = self.reader;
        let function = reader.name(&step.subject);
        let zome = step.fields.need("zome").and_then(|it| reader.name(it));
        let input = match step.fields.get("input") {
            Some(input) => self.payload(input, true),
            None => Payload::new(()).ok(),
        };
        Some(Action::Call {
            expected: self.result(step)?,
            zome: zome?.to_owned(),
            function: function?.to_owned(),
            input: input?,
        })
    }

    pub(super) fn dance(&self, step: &Step<'_>) -> Option<Action> {
        let name = self.reader.text(&step.subject);
        let (acts_on, body) = (step.fields.get("acts_on"), step.fields.get("body"));
        let acts_on = acts_on.map_or(Some(DanceType::Standalone), |it| self.typed(it));
        let body = body.map_or(Some(RequestBody::None), |it| self.typed(it));
        let expected = self.result(step)?;
        let request = DanceRequest::new(name?, acts_on?, body?);
        Some(Action::Dance(request, expected))
    }

    pub(super) fn custom(&self, step: &Step<'_>) -> Option<Action> {
        let name = self.reader.name(&step.subject);
        let payload = step.fields.get("payload");
        Some(Action::Custom {
            holons: self.all(step.fields.items("holons")),
            payload: payload.map_or(Some(serde_json::Value::Null), |it| self.typed(it))?,
            name: name?.to_owned(),
        })
    }

    /// Here `returns: null` is a statement, unless the step is expected to fail.
    fn result(&self, step: &Step<'_>) -> Option<ExpectedResult> {
        let fails = step.fields.get("fails_saying");
        let failure = fails.or(step.fields.get("fails_with"));
        match (step.fields.entry("returns"), failure) {
            (Some((key, value)), Some(_)) if !value.is_null() => {
                (self.reader).refuse(key, "a step that is expected to fail returns nothing")
            }
            (Some((_, value)), None) => self.payload(value, true).map(ExpectedResult::Returns),
            _ => match fails {
                Some(text) => Some(ExpectedResult::FailsSaying(self.reader.text(text)?.into())),
                None => Some(ExpectedResult::Succeeds),
            },
        }
    }

    fn typed<T: DeserializeOwned>(&self, node: &Node) -> Option<T> {
        let typed = decode(&self.payload(node, false)?.0);
        let refuse = |error| {
            self.reader
                .error(node, format!("this does not fit: {error}"))
        };
        typed.map_err(refuse).ok()
    }

    fn payload(&self, node: &Node, takes_ids: bool) -> Option<Payload> {
        let payload = Payload::new(self.data(node, takes_ids)?);
        let refuse = |error: holons_model::HolonError| self.reader.error(node, error.to_string());
        payload.map_err(refuse).ok()
    }

    fn data(&self, node: &Node, takes_ids: bool) -> Option<Value> {
        let reader = self.reader;
        match &node.kind {
            Kind::List(items) => {
                let items: Vec<_> = items.iter().map(|it| self.data(it, takes_ids)).collect();
                items.into_iter().collect::<Option<_>>().map(Value::Array)
            }
            Kind::Map(pairs) => match &pairs[..] {
                [(tag, digits)] if tag.text() == Some(BYTES) => {
                    reader.bytes(digits).map(Value::Binary)
                }
                [(tag, _)] if tag.text() == Some(HOLON_ID) && !takes_ids => {
                    reader.refuse(tag, "a holon's id can stand only in `input` and `returns`")
                }
                [(tag, name)] if tag.text() == Some(HOLON_ID) => {
                    let variable = self.own_holon(name)?;
                    Some(Value::Map(vec![(HOLON_ID.into(), variable.into())]))
                }
                pairs => {
                    let field = |(name, value): &(Node, Node)| {
                        let value = self.data(value, takes_ids);
                        Some((reader.text(name)?.into(), value?))
                    };
                    let fields: Vec<_> = pairs.iter().map(field).collect();
                    fields.into_iter().collect::<Option<_>>().map(Value::Map)
                }
            },
            Kind::Plain(_) | Kind::Quoted(_) => match reader.scalar(node)? {
                Scalar::Null => Some(Value::Nil),
                Scalar::Boolean(truth) => Some(truth.into()),
                Scalar::Float(number) => Some(number.into()),
                Scalar::Text(text) => Some(text.into()),
                Scalar::Integer(number) => (i64::try_from(number).map(Value::from))
                    .or_else(|_| u64::try_from(number).map(Value::from))
                    .ok()
                    .or_else(|| reader.refuse(node, "this does not fit in 64 bits")),
            },
        }
    }
}
