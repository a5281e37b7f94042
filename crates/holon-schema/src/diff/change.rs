//! One difference between two schemas, and the list that tells each once.

use std::collections::HashMap;

use serde::Serialize;

use super::example::{Example, Trigger};

/// How many of the types that a change reaches are tried for its example.
const MOST_TRIGGERS: usize = 3;

/// A difference, as one type or member sees it.
#[derive(Clone)]
pub(super) struct Observation {
    /// The key of the holon that was edited.
    pub(super) subject: String,
    /// A word for programs.
    pub(super) kind: &'static str,
    /// What happened to the subject.
    pub(super) text: String,
    pub(super) breaks: bool,
    pub(super) trigger: Option<Trigger>,
}

impl Observation {
    /// A difference that leaves all valid data valid.
    pub(super) fn safe(subject: &str, kind: &'static str, text: impl Into<String>) -> Self {
        Self {
            subject: subject.to_owned(),
            kind,
            text: text.into(),
            breaks: false,
            trigger: None,
        }
    }

    pub(super) fn breaking_if(self, breaks: bool) -> Self {
        Self { breaks, ..self }
    }

    pub(super) fn shown_by(self, trigger: impl Into<Option<Trigger>>) -> Self {
        let trigger = trigger.into();
        Self { trigger, ..self }
    }
}

#[derive(Serialize)]
pub(super) struct Change {
    pub(super) subject: String,
    pub(super) kind: &'static str,
    pub(super) text: String,
    pub(super) breaking: bool,
    /// The keys of the concrete types that see it.
    pub(super) reaches: Vec<String>,
    pub(super) example: Option<Example>,
    /// Each with the type to try it on.
    #[serde(skip)]
    pub(super) triggers: Vec<(String, Trigger)>,
}

/// Who sees a difference.
#[derive(Clone, Copy)]
pub(super) enum Observer<'a> {
    /// A type that could have instances.
    Concrete(&'a str),
    /// An abstract type of Core or a dependency, whose concrete descendants say whether it breaks.
    Ancestor,
    /// The types of other packages, which may extend or use a declaration as it stands.
    OtherPackages,
}

#[derive(Default)]
pub(super) struct Changes {
    list: Vec<Change>,
    positions: HashMap<(String, String), usize>,
}

impl Changes {
    pub(super) fn note(&mut self, observer: Observer<'_>, observation: &Observation) {
        let identity = (observation.subject.clone(), observation.text.clone());
        let position = *self.positions.entry(identity).or_insert(self.list.len());
        if position == self.list.len() {
            self.list.push(Change {
                subject: observation.subject.clone(),
                kind: observation.kind,
                text: observation.text.clone(),
                breaking: false,
                reaches: Vec::new(),
                example: None,
                triggers: Vec::new(),
            });
        }
        let change = &mut self.list[position];
        match observer {
            Observer::Ancestor => {}
            Observer::OtherPackages => change.breaking |= observation.breaks,
            Observer::Concrete(key) => {
                change.breaking |= observation.breaks;
                if change.reaches.last().is_none_or(|last| last != key) {
                    change.reaches.push(key.to_owned());
                }
                if observation.breaks && change.triggers.len() < MOST_TRIGGERS {
                    let trigger = observation.trigger.clone();
                    change
                        .triggers
                        .extend(trigger.map(|it| (key.to_owned(), it)));
                }
            }
        }
    }

    /// Those that break come first. The order does not depend on that of the import files.
    pub(super) fn into_sorted(mut self) -> Vec<Change> {
        self.list.iter_mut().for_each(|it| it.reaches.sort());
        self.list.sort_by(|a, b| {
            (!a.breaking, &a.subject, &a.text).cmp(&(!b.breaking, &b.subject, &b.text))
        });
        self.list
    }
}
