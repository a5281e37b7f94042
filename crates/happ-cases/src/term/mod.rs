//! An input or a pattern as its author wrote it, before its names have values.

mod marker;
mod parts;
mod read;
mod yaml;

use std::fmt;

use dance_report::Failure;
use dance_source::Origin;
pub use marker::{Check, Make, Marker};
pub(crate) use read::Terms;
use sweet_stage::sign_as;
pub use yaml::flow;

use crate::value::{Name, Names, Value, bytes_of, cut, hash_in, is_record, pack};

/// Four times Holochain's largest entry.
const MAX_REPEATED_BYTES: usize = 16 << 20;

/// A value that may have names and markers in it.
#[derive(Clone, Debug)]
pub struct Term {
    /// What it is.
    pub kind: TermKind,
    pub(crate) at: At,
}

/// The forms of a [`Term`].
#[derive(Clone, Debug)]
pub enum TermKind {
    /// A value as it stands.
    Value(Value),
    /// An agent, or a part of an earlier result.
    Name(Name),
    /// A list of terms.
    List(Vec<Term>),
    /// A mapping of terms.
    Map(Vec<(Term, Term)>),
    /// Only as a map's key.
    Marker(Marker),
}

/// A line and a column of the step's file.
#[derive(Clone, Copy, Default)]
pub(crate) struct At(pub(crate) u32, pub(crate) u32);

/// Empty, so that steps which differ only in their places print alike, and share a template.
impl fmt::Debug for At {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}

/// What is wrong with a term, and where.
#[derive(Debug)]
pub struct TermError {
    pub(crate) at: At,
    pub(crate) message: String,
    pub(crate) help: Option<String>,
}

impl TermError {
    pub(crate) fn with_help(self, help: impl Into<String>) -> Self {
        let help = Some(help.into());
        Self { help, ..self }
    }

    /// `step` is where the term's step is.
    pub(crate) fn into_failure(self, step: &Origin) -> Box<Failure> {
        let mut origin = step.clone();
        if let At(line @ 1.., column) = self.at {
            (origin.line, origin.column) = (line, column);
        }
        let mut failure = Failure::new(self.message).at(origin);
        failure.hints.extend(self.help);
        failure.into()
    }
}

impl Term {
    pub(crate) fn new(kind: TermKind) -> Self {
        let at = At::default();
        Self { kind, at }
    }

    /// A Rust value, in which a key such as `$length` is that marker. In a pattern, a `Record` and an
    /// empty map within another value stand for themselves.
    pub(crate) fn of_value(value: Value, is_pattern: bool) -> Self {
        let inner = |it: Value| match it.as_map().is_some_and(Vec::is_empty) && is_pattern {
            true => Self::new(TermKind::Value(it)),
            false => Self::of_value(it, is_pattern),
        };
        let key = |it: Value| {
            Self::new(
                it.as_str()
                    .and_then(Marker::of)
                    .map_or(TermKind::Value(it), TermKind::Marker),
            )
        };
        Self::new(match value {
            _ if is_record(&value) => TermKind::Value(value),
            Value::Array(items) => TermKind::List(items.into_iter().map(inner).collect()),
            Value::Map(pairs) => {
                TermKind::Map(pairs.into_iter().map(|(k, v)| (key(k), inner(v))).collect())
            }
            _ => TermKind::Value(value),
        })
    }

    pub(crate) fn mistake(&self, message: impl Into<String>) -> TermError {
        TermError {
            at: self.at,
            message: message.into(),
            help: None,
        }
    }

    pub(crate) fn marker(&self) -> Option<Marker> {
        match self.kind {
            TermKind::Marker(marker) => Some(marker),
            TermKind::Value(_) | TermKind::Name(_) | TermKind::List(_) | TermKind::Map(_) => None,
        }
    }

    /// The marker and its argument, if this is a map that makes a value.
    pub fn maker(&self) -> Option<(Make, &Self)> {
        match &self.kind {
            TermKind::Map(pairs) if pairs.len() == 1 => match pairs[0].0.marker()? {
                Marker::Make(make) => Some((make, &pairs[0].1)),
                Marker::Check(_) => None,
            },
            TermKind::Map(_)
            | TermKind::Value(_)
            | TermKind::Name(_)
            | TermKind::List(_)
            | TermKind::Marker(_) => None,
        }
    }

    /// None if it has a name that has no value yet.
    pub fn value(&self, names: &Names) -> Result<Option<Value>, TermError> {
        if let Some((make, argument)) = self.maker() {
            let made = argument.value(names)?.map(|it| made(make, it));
            return made.transpose().map_err(|why| {
                argument.mistake(format!("`{}` takes {why}", Marker::Make(make).word()))
            });
        }
        Ok(match &self.kind {
            TermKind::Value(value) => Some(value.clone()),
            TermKind::Name(name) => names
                .value_of(name)
                .map_err(|why| self.mistake(names.in_text(&why)))?,
            TermKind::List(items) => {
                let items = items
                    .iter()
                    .map(|it| it.value(names))
                    .collect::<Result<Vec<_>, _>>()?;
                items.into_iter().collect::<Option<_>>().map(Value::Array)
            }
            TermKind::Map(pairs) => {
                let pair =
                    |(key, value): &(Self, Self)| Ok(key.value(names)?.zip(value.value(names)?));
                let pairs = pairs
                    .iter()
                    .map(pair)
                    .collect::<Result<Vec<_>, TermError>>()?;
                pairs.into_iter().collect::<Option<_>>().map(Value::Map)
            }
            TermKind::Marker(marker @ Marker::Check(_)) => {
                return Err(self.mistake(format!(
                    "`{}` is for a pattern, and this is a value",
                    marker.word()
                )));
            }
            TermKind::Marker(marker @ Marker::Make(_)) => {
                return Err(self.mistake(format!(
                    "`{}` is the only key of its mapping",
                    marker.word()
                )));
            }
        })
    }
}

/// The error says what the marker takes.
fn made(make: Make, argument: Value) -> Result<Value, &'static str> {
    let bytes = |it: &Value| hash_in(it).map(|it| it.1).or_else(|| bytes_of(it));
    match make {
        Make::Unchecked => Ok(argument),
        Make::Packed => Ok(pack(&argument).into()),
        Make::Bytes => bytes(&argument)
            .map(Value::from_iter)
            .ok_or("a text, a hash, or a list of numbers up to 255"),
        Make::Repeat => {
            let is_pair = argument.as_array().is_some_and(|it| it.len() == 2);
            let pair = argument[0]
                .as_str()
                .zip(argument[1].as_u64())
                .filter(|_| is_pair);
            let (text, count) = pair.ok_or("a text and a count, as in `[x, 1000]`")?;
            match text.len().saturating_mul(count as usize) {
                ..=MAX_REPEATED_BYTES => Ok(text.repeat(count as usize).into()),
                _ => Err("a count that makes at most 16 MiB"),
            }
        }
        Make::Signature => {
            let pair = argument["by"].as_str().zip(bytes(&argument["of"]));
            let signed = pair.and_then(|(agent, bytes)| sign_as(agent, &bytes).ok());
            signed
                .map(|it| it.0[..].into())
                .ok_or("an agent's name and bytes, as in `{by: alice, of: $bob}`")
        }
    }
}

/// Briefly, with names as they are written.
impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            TermKind::Name(name) => name.fmt(f),
            TermKind::Marker(marker) => f.write_str(marker.word()),
            TermKind::Value(Value::Nil) => f.write_str("null"),
            TermKind::Value(Value::Map(_)) | TermKind::Map(_) => f.write_str("a mapping"),
            TermKind::List(items) => write!(f, "a list of {}", items.len()),
            TermKind::Value(value) => f.write_str(&cut(&value.to_string(), 60)),
        }
    }
}
