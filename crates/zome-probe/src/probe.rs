//! The questions that can be put to one zome.

use rmpv::Value;
use serde::Serialize;

use crate::complaint::{Complaint, Source};
use crate::learn::learn;
use crate::sandbox::{ProbeError, Sandbox};
use crate::shape::Shape;

/// For learning one function's input: about a second. Holochain's `Record` takes a third of it.
const FUEL_PER_FUNCTION: u64 = 1_000_000_000;
/// No type decodes it, since MessagePack leaves this byte unused.
const NO_VALUE: &[u8] = &[0xc1];

/// One zome, in an interpreter with bounded fuel and memory and no host.
pub struct Probe(Sandbox);

/// An entry type of an integrity zome.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct EntryType {
    /// Its name in the zome.
    pub name: String,
    /// Whether its entries stay on their author's chain.
    pub private: bool,
}

impl Probe {
    /// Loads a module. Its functions are translated only as they are called.
    pub fn new(wasm: &[u8]) -> Result<Self, ProbeError> {
        Sandbox::new(wasm).map(Self)
    }

    /// Why the function cannot decode this MessagePack, if it cannot.
    pub fn refusal(&mut self, function: &str, input: &[u8]) -> Result<Option<String>, ProbeError> {
        let run = self.0.call(function, input)?;
        let result = run
            .returned
            .and_then(|it| unpack(&it))
            .unwrap_or(Value::Nil);
        let refused = result["Err"]["error"]["Deserialize"].clone();
        if bytes_of(refused).as_deref() != Some(input) {
            return Ok(None);
        }
        let complaint = run.logged.as_deref().and_then(Complaint::parse);
        let silent = || "the zome does not log why".to_owned();
        Ok(Some(complaint.map_or_else(silent, |it| it.reason)))
    }

    /// Where the function is written, unless the zome was built not to log.
    pub fn source(&mut self, function: &str) -> Option<Source> {
        let logged = self.0.call(function, NO_VALUE).ok()?.logged?;
        Some(Complaint::parse(&logged)?.source)
    }

    /// The type of the function's input, as far as it can be learnt.
    pub fn input(&mut self, function: &str) -> Shape {
        if !matches!(self.refusal(function, NO_VALUE), Ok(Some(_))) {
            let says = "it decodes its input in its own way".to_owned();
            return Shape::Unknown { says };
        }
        let limit = self.0.spent + FUEL_PER_FUNCTION;
        learn(&mut |input| match self.0.spent < limit {
            true => self.refusal(function, input).ok(),
            false => None,
        })
    }

    /// The entry types of an integrity zome, in their order.
    pub fn entry_types(&mut self) -> Vec<EntryType> {
        let run = self.0.call("entry_defs", &[0xc0]).ok();
        let result = run.and_then(|it| unpack(&it.returned?));
        let defined = result.and_then(|it| unpack(it["Ok"].as_slice()?));
        let defined = defined.unwrap_or(Value::Nil);
        let entry_type = |it: &Value| EntryType {
            name: it["id"]["App"].as_str().unwrap_or_default().to_owned(),
            private: it["visibility"].as_str() == Some("Private"),
        };
        let all = defined["Defs"].as_array().into_iter().flatten();
        all.map(entry_type).collect()
    }

    /// How many link types an integrity zome has. Its WASM does not name them.
    pub fn link_type_count(&mut self) -> usize {
        let count = self.0.constant("__num_link_types");
        count.map_or(0, |it| usize::from(it as u8))
    }
}

fn unpack(mut bytes: &[u8]) -> Option<Value> {
    rmpv::decode::read_value_with_max_depth(&mut bytes, 32).ok()
}

fn bytes_of(value: Value) -> Option<Vec<u8>> {
    match value {
        Value::Binary(bytes) => Some(bytes),
        Value::Array(items) => (items.iter().map(|it| it.as_u64()?.try_into().ok())).collect(),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn zome(memory: &str, body: &str) -> Result<Probe, ProbeError> {
        let text = format!(
            r#"(module (memory (export "memory") {memory})
                (func (export "__hc__allocate_1") (param i32) (result i32) i32.const 8)
                (func $f (export "f") (param i32 i32) (result i64) {body}))"#
        );
        Probe::new(&wat::parse_str(text).unwrap())
    }

    #[test]
    fn a_function_that_never_ends_or_points_nowhere_is_unknown() {
        for body in [
            "(loop br 0) i64.const 0",
            "local.get 0 local.get 1 call $f",
            "i64.const -1",
            "unreachable",
        ] {
            let mut probe = zome("1", body).unwrap();
            assert!(!probe.input("f").is_complete(), "{body}");
            assert_eq!(probe.source("f"), None);
        }
    }

    #[test]
    fn memory_past_the_limit_is_refused() {
        assert!(zome("4097", "i64.const 0").is_err());

        let grow =
            "(if (i32.ge_s (memory.grow (i32.const 4096)) (i32.const 0)) (then unreachable))";
        let mut probe = zome("1", &format!("{grow} i64.const 0")).unwrap();
        assert_eq!(probe.0.call("f", NO_VALUE).unwrap().returned, Some(vec![]));
    }
}
