//! The arguments and expected results of zome calls and dances.

use holons_model::HolonError;
use rmpv::Value;
use serde::{Deserialize, Serialize};

use crate::steps::TestReference;

const SAVED_ID_FIELD: &str = "$holon";

/// Stands, anywhere in a [`Payload`], for the id that a holon is saved under when the step plays.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct SavedId {
    #[serde(rename = "$holon")]
    pub(crate) holon: usize,
}

impl SavedId {
    /// The id of the holon that `token` names.
    pub fn of(token: &TestReference) -> Self {
        Self {
            holon: token.holon(),
        }
    }
}

/// A value as it goes to or comes from a zome: MessagePack with named fields.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Payload(pub(crate) Vec<u8>);

impl Payload {
    /// Encodes `value`.
    pub fn new(value: impl Serialize) -> Result<Self, HolonError> {
        holons_model::encode(&value).map(Self)
    }

    /// The value, with each [`SavedId`] replaced by what `fill` gives for its holon.
    pub(crate) fn filled<E: From<HolonError>>(
        &self,
        fill: &mut impl FnMut(usize) -> Result<Value, E>,
    ) -> Result<Self, E> {
        let mut value: Value = holons_model::decode(&self.0)?;
        fill_ids(&mut value, fill)?;
        Ok(Self::new(value)?)
    }

    /// The value, with each [`SavedId`] made to name another holon.
    pub(crate) fn renumbered(
        &self,
        mut renumber: impl FnMut(usize) -> Result<usize, HolonError>,
    ) -> Result<Self, HolonError> {
        self.filled(&mut |holon| {
            Ok(Value::Map(vec![(
                SAVED_ID_FIELD.into(),
                renumber(holon)?.into(),
            )]))
        })
    }
}

fn fill_ids<E>(
    value: &mut Value,
    fill: &mut impl FnMut(usize) -> Result<Value, E>,
) -> Result<(), E> {
    match value {
        Value::Array(items) => items.iter_mut().try_for_each(|item| fill_ids(item, fill)),
        Value::Map(fields) => {
            if let [(name, Value::Integer(holon))] = fields.as_slice()
                && name.as_str() == Some(SAVED_ID_FIELD)
                && let Some(holon) = holon.as_u64()
            {
                *value = fill(holon as usize)?;
                return Ok(());
            }
            fields
                .iter_mut()
                .try_for_each(|(_, field)| fill_ids(field, fill))
        }
        _ => Ok(()),
    }
}

/// What a zome call or a dance must answer.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ExpectedResult {
    /// Any success.
    #[default]
    Succeeds,
    /// This value. The order of a map's fields does not matter.
    Returns(Payload),
    /// An error from the zome whose text contains this.
    FailsSaying(String),
}
