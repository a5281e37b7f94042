//! A call that was tried, as a case in Rust has it.

use super::trial::Seen;
use crate::app::Zome;
use crate::value::Value;

/// Of a function that takes no input. `is_unique` if no other zome has its name.
pub(super) fn in_rust(zome: &Zome, function: &str, is_unique: bool, seen: &Seen) -> String {
    let aim = match is_unique {
        true => String::new(),
        false => format!(".role({:?}).zome({:?})", zome.role, zome.code.name),
    };
    let returns = match &seen.result {
        Some(Value::Nil) => ".returns(())".to_owned(),
        Some(Value::Array(items)) => format!(".returns(dance_test::happ::length({}))", items.len()),
        _ => String::new(),
    };
    format!(
        "alice{aim}.call({function:?}, ()).writes(&{:?}){returns};",
        seen.writes
    )
}
