//! Inputs and results, as Holochain encodes them: MessagePack with named fields.

use std::any::TypeId;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::json::to_json;
use crate::data::CallError;

/// What `serde_json::Value` says that it expected, of a value and of a map's key.
const WANTS_JSON: [&str; 2] = ["expected any valid JSON value", "expected a string key"];

pub(crate) fn encode(input: impl Serialize) -> Result<Vec<u8>, CallError> {
    rmp_serde::to_vec_named(&input).map_err(|error| CallError::Codec {
        message: format!("the input cannot be encoded: {error}"),
    })
}

/// A type that is JSON, or has JSON in it, is given the result as JSON. Serde has no way to ask
/// for the second but to let it fail on the first hash.
pub(crate) fn decode<O: DeserializeOwned>(bytes: &[u8]) -> Result<O, CallError> {
    let from_json = || O::deserialize(to_json(bytes)?).map_err(|error| error.to_string());
    let decoded = match typeid::of::<O>() == TypeId::of::<Value>() {
        true => from_json(),
        false => rmp_serde::from_slice(bytes).or_else(|error| match error.to_string() {
            cause if WANTS_JSON.iter().any(|sign| cause.contains(sign)) => from_json(),
            cause => Err(cause),
        }),
    };
    decoded.map_err(|cause| CallError::Codec {
        message: format!(
            "the result is not a {}: {cause}",
            std::any::type_name::<O>()
        ),
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use holochain::prelude::ActionHash;
    use serde_json::json;

    use super::*;

    #[test]
    fn json_is_given_only_to_a_type_that_has_json_in_it() {
        let hash = ActionHash::from_raw_32(vec![7; 32]);
        let text = hash.to_string();
        let pair = encode((&hash, &hash)).unwrap();
        assert_eq!(decode::<Value>(&pair), Ok(json!([text, text])));
        assert_eq!(decode(&pair), Ok((hash.clone(), json!(text))));
        assert!(decode::<(String, String)>(&pair).is_err());

        assert_eq!(decode(&encode(f64::NAN).unwrap()), Ok(json!("NaN")));

        let by_hash = encode(BTreeMap::from([(&hash, 1)])).unwrap();
        assert_eq!(decode::<Value>(&by_hash), Ok(json!({ text: 1 })));
        let by_number = encode(BTreeMap::from([(3, 1)])).unwrap();
        assert_eq!(decode::<Value>(&by_number), Ok(json!({ "3": 1 })));
    }
}
