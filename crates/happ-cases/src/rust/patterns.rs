//! The patterns that a plain value cannot say. Each is a map with one key, as in a case file, so
//! they also nest within `serde_json::json!`.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::term::{Check, Marker};

fn marked<T>(check: Check, argument: T) -> BTreeMap<&'static str, T> {
    BTreeMap::from([(Marker::Check(check).word(), argument)])
}

/// A list whose items match these, one each, in any order.
pub fn any_order<T: Serialize>(patterns: T) -> impl Serialize {
    marked(Check::AnyOrder, patterns)
}

/// A list in which each of these matches an item of its own; or a text that has this text in it.
pub fn contains<T: Serialize>(patterns: T) -> impl Serialize {
    marked(Check::Contains, patterns)
}

/// A list, map, text or bytes of this length.
pub fn length(length: usize) -> impl Serialize {
    marked(Check::Length, length)
}

/// A value that differs from the pattern. One that lacks a field of the pattern fails.
pub fn not<T: Serialize>(pattern: T) -> impl Serialize {
    marked(Check::Not, pattern)
}

/// A map with these fields and no other.
pub fn exactly<T: Serialize>(map: T) -> impl Serialize {
    marked(Check::Exactly, map)
}

/// A number, or a timestamp, that is no smaller.
pub fn at_least<T: Serialize>(bound: T) -> impl Serialize {
    marked(Check::AtLeast, bound)
}

/// A number, or a timestamp, that is no larger.
pub fn at_most<T: Serialize>(bound: T) -> impl Serialize {
    marked(Check::AtMost, bound)
}
