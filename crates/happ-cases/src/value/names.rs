//! The author's names: `$alice`, `$post` and `$post.entry.title`.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;

use dance_engine::replace_ids;
use dance_source::suggest;
use rmpv::Value;
use serde::{Deserialize, Serialize};

use super::view::{cut, hash_in, is_same_key, key_text, members};

/// How many parts of one result are searched for hashes to name.
const PARTS_SEARCHED: usize = 20_000;

/// The clock's time, unless the case has given something else this name.
pub(crate) const NOW: &str = "now";

/// An agent or an earlier result, and the way to a part of it.
#[derive(Clone, Debug)]
pub struct Name {
    /// The agent or the result, without its `$`.
    pub root: String,
    pub(crate) path: Vec<String>,
}

impl Name {
    /// `text` is without its `$`.
    pub(crate) fn parse(text: &str) -> Self {
        let mut parts = text.split('.').map(str::to_owned);
        Self {
            root: parts.next().unwrap_or_default(),
            path: parts.collect(),
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "${}", self.root)?;
        self.path.iter().try_for_each(|part| write!(f, ".{part}"))
    }
}

/// What each name stands for, and what each hash is called in a report.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Names {
    values: BTreeMap<String, Value>,
    /// By the bytes after a hash's prefix, so that an agent is itself in a link too.
    labels: BTreeMap<Vec<u8>, String>,
    /// How often each name has had a value before.
    rebound: BTreeMap<String, usize>,
    /// The entry type or link type of each action that the case wrote, by its hash.
    pub(crate) types: BTreeMap<Vec<u8>, String>,
    /// In microseconds, when the step in hand began.
    pub(crate) now: Option<i64>,
}

impl Names {
    /// A hash keeps the first name that reaches it, by the shortest way. When that name gets another
    /// value, as in a `repeat`, the hash's name says which of its values it was.
    pub fn bind(&mut self, name: &str, value: Value) {
        if let Some(earlier) = self.values.remove(name).filter(|it| *it != value) {
            let count = self.rebound.entry(name.to_owned()).or_default();
            *count += 1;
            for (hash, path) in hashes_in(&format!("${name}"), &earlier) {
                let label = self.labels.get_mut(&hash[3..]).filter(|it| **it == path);
                label
                    .into_iter()
                    .for_each(|it| *it = format!("{path} (value {count})"));
            }
        }
        for (hash, path) in hashes_in(&format!("${name}"), &value) {
            self.label(&hash, path);
        }
        self.values.insert(name.to_owned(), value);
    }

    /// A label that is no `$name` gives way to one that is.
    pub(crate) fn label(&mut self, hash: &[u8], label: String) {
        let known = self
            .labels
            .entry(hash.get(3..).unwrap_or_default().to_vec())
            .or_default();
        if known.is_empty() || (label.starts_with('$') && !known.starts_with('$')) {
            *known = label;
        }
    }

    pub(crate) fn label_of(&self, hash: &[u8]) -> Option<&str> {
        self.labels.get(hash.get(3..)?).map(String::as_str)
    }

    /// Gives `name` another value, or none, and returns the one that it had. No label changes.
    pub(crate) fn swap(&mut self, name: &str, value: Option<Value>) -> Option<Value> {
        match value {
            Some(value) => self.values.insert(name.to_owned(), value),
            None => self.values.remove(name),
        }
    }

    pub(crate) fn whole(&self, name: &str) -> Option<&Value> {
        self.values.get(name)
    }

    /// None if nothing has the name yet. The error says which part is not there.
    pub(crate) fn value_of(&self, name: &Name) -> Result<Option<Value>, String> {
        let now = || self.now.filter(|_| name.root == NOW).map(Value::from);
        let Some(mut value) = self.values.get(&name.root).cloned().or_else(now) else {
            return Ok(None);
        };
        let mut whole = format!("${}", name.root);
        for part in &name.path {
            value = part_of(&value, part)
                .map_err(|why| format!("`{name}` is not there: `{whole}` {why}"))?;
            whole = format!("{whole}.{part}");
        }
        Ok(Some(value))
    }

    /// A zome's text, with names in place of the hashes that it spells out.
    pub(crate) fn in_text(&self, text: &str) -> String {
        let is_other = |letter: char| !letter.is_ascii_alphanumeric() && !"-_".contains(letter);
        let words = text.split_inclusive(is_other).map(|piece| {
            let word = piece.trim_end_matches(is_other);
            let label = hash_in(&word.into()).and_then(|(_, hash)| self.label_of(&hash));
            label.map_or(piece.to_owned(), |label| {
                format!("{label}{}", &piece[word.len()..])
            })
        });
        replace_ids(&words.collect::<String>(), |hash| {
            self.label_of(hash).map(str::to_owned)
        })
    }
}

/// Each hash in a value, with its path from `name`. The shortest paths come first.
pub(crate) fn hashes_in(name: &str, value: &Value) -> Vec<(Vec<u8>, String)> {
    let (mut parts, mut hashes) = (
        VecDeque::from([(name.to_owned(), value.clone())]),
        Vec::new(),
    );
    for _ in 0..PARTS_SEARCHED {
        let Some((path, part)) = parts.pop_front() else {
            break;
        };
        if let Some((_, hash)) = hash_in(&part) {
            hashes.push((hash, path));
        } else if let Some(fields) = members(&part) {
            let inner =
                |(key, it): &(Value, Value)| (format!("{path}.{}", key_text(key)), it.clone());
            parts.extend(fields.iter().map(inner));
        } else if let Value::Array(items) = part {
            let items = items.into_iter().enumerate().filter(|it| !it.1.is_number());
            parts.extend(items.map(|(place, it)| (format!("{path}.{place}"), it)));
        }
    }
    hashes
}

fn part_of(value: &Value, part: &str) -> Result<Value, String> {
    if let Some(fields) = members(value) {
        let found = fields.iter().find(|it| is_same_key(&it.0, &part.into()));
        return found.map(|it| it.1.clone()).ok_or_else(|| {
            let keys = Vec::from_iter(fields.iter().map(|it| key_text(&it.0)));
            match suggest(part, keys.iter().map(String::as_str)) {
                Some(nearest) => format!("has no field `{part}`; did you mean `{nearest}`?"),
                None => format!("has the fields {}", cut(&keys.join(", "), 200)),
            }
        });
    }
    match (value, part.parse::<isize>(), hash_in(value)) {
        (Value::Array(items), Ok(place), _) => {
            let from_start = if place < 0 {
                items.len().checked_add_signed(place)
            } else {
                Some(place as usize)
            };
            let item = from_start.and_then(|it| items.get(it)).cloned();
            item.ok_or_else(|| format!("is a list of {}", items.len()))
        }
        (_, _, Some((kind, _))) => Err(format!("is itself a hash ({kind})")),
        (Value::Array(_), Err(_), None) => {
            Err("is a list, whose items go by number, from 0".to_owned())
        }
        (Value::Nil, ..) => Err("is null".to_owned()),
        _ => Err("has no parts".to_owned()),
    }
}
