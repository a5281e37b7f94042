//! The kinds of value that one call can leave for another.

use std::collections::BTreeSet;

use happ_cases::app::TypeId;
use happ_cases::play::WriteKind;
use zome_probe::HashKind;

#[derive(Clone)]
pub(crate) struct ValueKind {
    /// No other kind has it.
    pub(crate) label: String,
    pub(crate) form: Form,
    /// The name of its type, or of the field that had it.
    pub(crate) noun: String,
    pub(crate) is_private: bool,
    /// The functions that have left one.
    pub(crate) makers: BTreeSet<usize>,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Form {
    Action(WriteKind, TypeId),
    Entry(TypeId),
    /// One that no call of the case wrote.
    Hash(HashKind),
    Text,
    Integer,
    Bytes(usize),
    /// A map with these keys.
    Map(Vec<String>),
}

/// How a value stands to the agent that is given it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Standing {
    Own,
    Foreign,
    /// It has been updated.
    Stale,
    Deleted,
    /// It has not been delivered.
    Unseen,
}

impl ValueKind {
    pub(crate) fn new(form: Form, noun: &str) -> Self {
        let label = match &form {
            Form::Action(kind, subject) => format!("{} {subject:?}", kind.word()),
            Form::Entry(subject) => format!("entry {subject:?}"),
            Form::Hash(kind) => format!("{kind} {noun}"),
            Form::Text => format!("text {noun}"),
            Form::Integer => format!("number {noun}"),
            Form::Bytes(length) => format!("{length} bytes {noun}"),
            Form::Map(keys) => format!("map {keys:?}"),
        };
        Self {
            label,
            form,
            noun: noun.to_owned(),
            is_private: false,
            makers: BTreeSet::new(),
        }
    }
}

impl Form {
    pub(crate) fn hash_kind(&self) -> Option<HashKind> {
        match self {
            Self::Action(..) => Some(HashKind::ActionHash),
            Self::Entry(_) => Some(HashKind::EntryHash),
            Self::Hash(kind) => Some(*kind),
            Self::Text | Self::Integer | Self::Bytes(_) | Self::Map(_) => None,
        }
    }

    pub(crate) fn subject(&self) -> Option<&TypeId> {
        match self {
            Self::Action(_, subject) | Self::Entry(subject) => Some(subject),
            Self::Hash(_) | Self::Text | Self::Integer | Self::Bytes(_) | Self::Map(_) => None,
        }
    }
}

impl Standing {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Own => "own",
            Self::Foreign => "foreign",
            Self::Stale => "stale",
            Self::Deleted => "deleted",
            Self::Unseen => "unseen",
        }
    }
}
