//! Whether a value matches a pattern.

use std::cmp::Ordering;

use convert_case::{Case, Casing};
use dance_source::suggest;
use zome_probe::HashKind;

use super::index::Index;
use super::pairing;
use super::tree::Pattern;
use crate::value::{Value, bytes_of, hash_in, is_same, is_same_key, members};

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Yes,
    No,
    /// The value lacks a field that the pattern names, or is of another kind. So that a slip in a
    /// pattern is no pass, `$not` does not turn this into a match.
    Unlike,
}

impl From<bool> for Fit {
    fn from(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }
}

pub(super) fn fit(pattern: &Pattern, found: &Value) -> Fit {
    let items = found.as_array();
    let fit = match pattern {
        Pattern::Equals(value) => fit_value(value, found),
        Pattern::List(wanted) if found.is_bin() => {
            let bytes = found.as_slice().unwrap_or_default().iter().copied();
            Some(fit(
                &Pattern::List(wanted.clone()),
                &Value::from_iter(bytes),
            ))
        }
        Pattern::List(wanted) => items.map(|items| match wanted.len() == items.len() {
            true => worst(wanted.iter().zip(items).map(|(it, item)| fit(it, item))),
            false => Fit::No,
        }),
        Pattern::Map { fields, is_exact } => fit_fields(fields, *is_exact, found),
        Pattern::AnyOrder(wanted) => items.map(|items| match wanted.len() == items.len() {
            true => fit_among(wanted, items),
            false => Fit::No,
        }),
        Pattern::Contains(wanted) => match (&wanted[..], found.as_str()) {
            ([Pattern::Equals(part)], Some(text)) => {
                part.as_str().map(|it| text.contains(it).into())
            }
            _ => items.map(|items| fit_among(wanted, items)),
        },
        Pattern::Length(length) => length_of(found).map(|it| (it == *length).into()),
        Pattern::Not(inner) => match fit(inner, found) {
            Fit::Yes => Some(Fit::No),
            Fit::No => Some(Fit::Yes),
            Fit::Unlike => None,
        },
        Pattern::AtLeast(bound) => compare(found, bound).map(|it| it.is_ge().into()),
        Pattern::AtMost(bound) => compare(found, bound).map(|it| it.is_le().into()),
        Pattern::Write(wanted) => found.as_str().map(|it| is_such_a_write(wanted, it).into()),
        Pattern::All(all) => Some(worst(all.iter().map(|it| fit(it, found)))),
    };
    fit.unwrap_or(Fit::Unlike)
}

fn worst(fits: impl Iterator<Item = Fit>) -> Fit {
    fits.max().unwrap_or(Fit::Yes)
}

fn fit_fields(fields: &[(Value, Pattern)], is_exact: bool, found: &Value) -> Option<Fit> {
    let own = members(found)?;
    let of_field =
        |(key, pattern): &(Value, Pattern)| match own.iter().find(|it| is_same_key(key, &it.0)) {
            Some((_, value)) => fit(pattern, value),
            // A map of agents that has no such agent is no slip.
            None if hash_in(key).is_some() => Fit::No,
            None => Fit::Unlike,
        };
    let has_others = is_exact && own.len() > fields.len();
    let all = fields.iter().map(of_field).chain([Fit::from(!has_others)]);
    Some(if is_another_variant(fields, &own) {
        Fit::No
    } else {
        worst(all)
    })
}

/// An enum's tag is its first field. Where that differs, so may the other fields' names, unless one
/// looks mistyped.
fn is_another_variant(fields: &[(Value, Pattern)], own: &[(Value, Value)]) -> bool {
    let Some((tag, variant)) = own.first().filter(|it| it.1.is_str()) else {
        return false;
    };
    let names = || own.iter().filter_map(|it| it.0.as_str());
    let is_mistyped = |name: &str| names().all(|it| it != name) && suggest(name, names()).is_some();
    fields
        .iter()
        .any(|(key, pattern)| key == tag && fit(pattern, variant) == Fit::No)
        && !fields
            .iter()
            .any(|it| it.0.as_str().is_some_and(is_mistyped))
}

/// None if the two are not even of one kind. Anything may be null.
fn fit_value(wanted: &Value, found: &Value) -> Option<Fit> {
    // A `Vec<u8>` is a list of numbers.
    let bytes = found
        .as_array()
        .filter(|it| wanted.is_str() && !it.is_empty())
        .and_then(|_| bytes_of(found));
    let as_bytes = bytes.map(Value::Binary);
    let found = as_bytes.as_ref().unwrap_or(found);
    if is_same(wanted, found) {
        return Some(Fit::Yes);
    }
    let is_variant = |it: &Value| it.is_str() || it.as_map().is_some_and(|it| it.len() == 1);
    let is_agent = |kind| matches!(kind, HashKind::AgentPubKey | HashKind::EntryHash);
    let both = |is: fn(&Value) -> bool| is(wanted) && is(found);
    let are_alike = match (hash_in(wanted), hash_in(found)) {
        (Some((a, _)), Some((b, _))) => a == b || (is_agent(a) && is_agent(b)),
        (None, None) => {
            both(Value::is_number)
                || both(Value::is_bool)
                || both(Value::is_array)
                || both(Value::is_map)
                || (is_variant(wanted) && is_variant(found))
                || wanted.as_slice().and(found.as_slice()).is_some()
        }
        _ => false,
    };
    (are_alike || wanted.is_nil() || found.is_nil()).then_some(Fit::No)
}

pub(super) fn length_of(value: &Value) -> Option<usize> {
    match value {
        Value::Array(items) => Some(items.len()),
        Value::Map(_) => members(value).map(|it| it.len()),
        Value::Binary(bytes) => Some(bytes.len()),
        _ => value.as_str().map(|it| it.chars().count()),
    }
}

fn compare(a: &Value, b: &Value) -> Option<Ordering> {
    let whole = |it: &Value| it.as_i64().map(i128::from).or(it.as_u64().map(i128::from));
    match (whole(a), whole(b)) {
        (Some(a), Some(b)) => Some(a.cmp(&b)),
        _ => a.as_f64()?.partial_cmp(&b.as_f64()?),
    }
}

fn fit_among(wanted: &[Pattern], items: &[Value]) -> Fit {
    let Some(unmatched) = first_unmatched(wanted, items) else {
        return Fit::Yes;
    };
    let is_unlike_all =
        !items.is_empty() && items.iter().all(|it| fit(unmatched, it) == Fit::Unlike);
    if is_unlike_all { Fit::Unlike } else { Fit::No }
}

/// Gives each pattern an item of its own, and names the first for which none can be found.
pub(super) fn first_unmatched<'a>(wanted: &'a [Pattern], items: &[Value]) -> Option<&'a Pattern> {
    let mut index = Index::new(items);
    let fits = |pattern: usize, item: usize| fit(&wanted[pattern], &items[item]) == Fit::Yes;
    let unmatched = pairing::first_unpaired(wanted.len(), items.len(), &fits, |it| {
        index.guess(&wanted[it])
    });
    unmatched.map(|it| &wanted[it])
}

fn is_such_a_write(wanted: &str, found: &str) -> bool {
    match (wanted.split_once(' '), found.split_once(' ')) {
        (Some(wanted), Some(found)) => wanted.0 == found.0 && is_the_type(wanted.1, found.1),
        (None, Some((kind, _))) => wanted == kind,
        (_, None) => wanted == found,
    }
}

/// The hdi calls the entry type `BlogPost` `blog_post`, and a case may write either.
pub(crate) fn is_the_type(written: &str, name: &str) -> bool {
    written == name || written == name.to_case(Case::Pascal)
}
