//! What the calls of one case have given, written and returned, for later calls to use.
//!
//! A hash goes by the call that wrote it, and never by its place in a list. Hashes differ from run
//! to run, and so may the order of a list.

use std::collections::{BTreeMap, BTreeSet};

use happ_cases::app::TypeId;
use happ_cases::judge::Answer;
use happ_cases::play::{Write, WriteKind};
use happ_cases::term::{Term, TermKind};
use happ_cases::value::{Value, hash_in, is_same, key_text, leaves};
use sweet_stage::holochain::prelude::ActionHash;
use sweet_stage::key_of;

use crate::explored_app::ExploredApp;
use crate::parts::{Part, parts};
use crate::planned_step::{PlannedCall, result_name, writes_name};
use crate::value_kind::{Form, Standing, ValueKind};

pub(crate) struct KnownValue {
    pub(crate) value_kind: ValueKind,
    pub(crate) term: Term,
    pub(crate) value: Value,
    /// The id of the call that left it.
    pub(crate) call: usize,
    pub(crate) author: usize,
    action: Option<ActionHash>,
    /// The agents that have its action.
    holders: BTreeSet<usize>,
    /// `Stale` or `Deleted`.
    fate: Option<Standing>,
}

pub(crate) struct ValuePool<'a> {
    explored: &'a ExploredApp,
    keys: Vec<Value>,
    pub(crate) known_values: Vec<KnownValue>,
    /// By call: the things that it was given or left, and the types that it wrote.
    involved: BTreeMap<usize, (Vec<usize>, BTreeSet<TypeId>)>,
}

impl KnownValue {
    pub(crate) fn standing(&self, agent: usize) -> Standing {
        match self.fate {
            _ if self.action.is_some() && !self.holders.contains(&agent) => Standing::Unseen,
            Some(fate) => fate,
            None if self.author == agent || self.action.is_none() => Standing::Own,
            None => Standing::Foreign,
        }
    }
}

impl<'a> ValuePool<'a> {
    pub(crate) fn new(explored: &'a ExploredApp) -> Self {
        let keys = explored.agents.iter().filter_map(|it| key_of(it).ok());
        Self {
            explored,
            keys: keys.map(|it| it.get_raw_39().into()).collect(),
            known_values: Vec::new(),
            involved: BTreeMap::new(),
        }
    }

    pub(crate) fn involved_in(&self, call: usize) -> impl Iterator<Item = &KnownValue> {
        let places = self.involved.get(&call).into_iter().flat_map(|it| &it.0);
        places.map(|it| &self.known_values[*it])
    }

    /// The value that this name stands for.
    pub(crate) fn named(&self, term: &Term) -> Option<&KnownValue> {
        let name = matches!(term.kind, TermKind::Name(_)).then(|| term.to_string())?;
        self.known_values
            .iter()
            .find(|it| matches!(it.term.kind, TermKind::Name(_)) && it.term.to_string() == name)
    }

    pub(crate) fn with_value(&self, value: &Value) -> Option<&KnownValue> {
        self.place_of(value).map(|it| &self.known_values[it])
    }

    /// Lets later inputs be about a call that is yet to be made with this input.
    pub(crate) fn foresee(&mut self, call: usize, input: &Term) {
        let names = Vec::from_iter(input.names().iter().map(ToString::to_string));
        let known = self.known_values.iter().enumerate();
        let places = known
            .filter(|it| names.contains(&it.1.term.to_string()))
            .map(|it| it.0);
        self.involved
            .insert(call, (places.collect(), BTreeSet::new()));
    }

    pub(crate) fn caller_of(&self, call: usize) -> Option<usize> {
        Some(self.known_values.iter().find(|it| it.call == call)?.author)
    }

    /// The types that were written by the calls from which parts of `value` come.
    pub(crate) fn types_behind(&self, value: &Value) -> BTreeSet<TypeId> {
        // Not all of its leaves: a `Record` also has the hash of whatever was written before it.
        let places = parts(value)
            .into_iter()
            .filter_map(|it| self.place_of(&it.value));
        let calls = places.filter_map(|it| self.involved.get(&self.known_values[it].call));
        calls.flat_map(|it| it.1.iter().cloned()).collect()
    }

    /// The types of the entries whose hashes are in `value`.
    pub(crate) fn entries_in(&self, value: &Value) -> Vec<TypeId> {
        let places = leaves(value)
            .into_iter()
            .filter_map(|it| self.place_of(&it));
        let types = places.filter_map(|it| self.known_values[it].value_kind.form.subject());
        types.filter(|it| !it.is_link).cloned().collect()
    }

    pub(crate) fn accepted(&mut self, agent: &str, action: &ActionHash) {
        let agent = self.explored.agents.iter().position(|it| it == agent);
        let known_values = self.known_values.iter_mut();
        (known_values.filter(|it| it.action.as_ref() == Some(action)))
            .for_each(|it| it.holders.extend(agent));
    }

    /// Takes in a call that succeeded, and gives its new things.
    pub(crate) fn take(
        &mut self,
        call: &PlannedCall,
        answer: &Answer,
        result: &Value,
    ) -> &[KnownValue] {
        let (before, returned) = (self.known_values.len(), parts(result));
        for (place, write) in answer.writes.iter().enumerate() {
            self.take_write(call, write, place, &returned);
        }
        if !answer.writes.is_empty() {
            for part in parts(&answer.input)
                .into_iter()
                .filter(|it| is_literal(&it.value))
            {
                let term = Term::literal(part.value.clone());
                self.take_part(call, part, term);
            }
        }
        let given = leaves(&answer.input);
        for part in returned.into_iter().filter(|it| !given.contains(&it.value)) {
            let term = Term::name(result_name(call.id), part.path.clone());
            self.take_part(call, part, term);
        }
        for (place, write) in answer.writes.iter().enumerate() {
            for part in write.entry().map(parts).unwrap_or_default() {
                let path = [&[place.to_string(), "entry".to_owned()], &part.path[..]].concat();
                self.take_part(call, part, Term::name(writes_name(call.id), path));
            }
        }
        let used = given.iter().filter_map(|it| self.place_of(it));
        let places = BTreeSet::from_iter(used.chain(before..self.known_values.len()));
        let types = answer
            .writes
            .iter()
            .filter_map(|it| it.content.subject.clone());
        (self.involved).insert(
            call.id,
            (places.into_iter().rev().collect(), types.collect()),
        );
        &self.known_values[before..]
    }

    fn take_write(&mut self, call: &PlannedCall, write: &Write, place: usize, returned: &[Part]) {
        let changed = (self.known_values.iter_mut())
            .filter(|it| it.action.is_some() && it.action == write.original);
        for known_value in changed.filter(|it| it.fate != Some(Standing::Deleted)) {
            let is_update = write.is(WriteKind::Update);
            known_value.fate = Some(if is_update {
                Standing::Stale
            } else {
                Standing::Deleted
            });
        }
        let Some(subject) = &write.content.subject else {
            return;
        };
        let author = self
            .explored
            .agents
            .iter()
            .position(|it| *it == write.author);
        let (own, author) = (write.as_value(), author.unwrap_or(call.by));
        let forms = [
            ("hash", Form::Action(write.content.kind, subject.clone())),
            ("entry_hash", Form::Entry(subject.clone())),
        ];
        for (field, form) in forms.into_iter().filter(|it| !own[it.0].is_nil()) {
            let value = own[field].clone();
            let term = match returned.iter().find(|it| is_same(&it.value, &value)) {
                Some(part) => Term::name(result_name(call.id), part.path.clone()),
                None => Term::name(
                    writes_name(call.id),
                    vec![place.to_string(), field.to_owned()],
                ),
            };
            let mut value_kind = ValueKind::new(form, &self.explored.app().type_name(subject));
            value_kind.is_private = write.content.is_private;
            self.known_values.push(KnownValue {
                value_kind,
                term,
                value,
                call: call.id,
                author,
                action: Some(write.hash.clone()),
                holders: BTreeSet::from([author]),
                fate: None,
            });
        }
    }

    fn take_part(&mut self, call: &PlannedCall, part: Part, term: Term) {
        let function = &self.explored.functions[call.function].name;
        let value_kind = ValueKind::new(part.form, part.field.as_ref().unwrap_or(function));
        let is_known = |it: &KnownValue| match value_kind.form {
            Form::Map(_) => it.value_kind.label == value_kind.label && it.value == part.value,
            Form::Action(..)
            | Form::Entry(_)
            | Form::Hash(_)
            | Form::Text
            | Form::Integer
            | Form::Bytes(_) => is_same(&it.value, &part.value),
        };
        if self.agent_of(&part.value).is_none() && !self.known_values.iter().any(is_known) {
            self.known_values.push(KnownValue {
                value_kind,
                term,
                value: part.value,
                call: call.id,
                author: call.by,
                action: None,
                holders: BTreeSet::new(),
                fate: None,
            });
        }
    }

    pub(crate) fn agent_of(&self, value: &Value) -> Option<usize> {
        self.keys.iter().position(|it| is_same(it, value))
    }

    /// Numbers are equal too often by chance.
    fn place_of(&self, value: &Value) -> Option<usize> {
        let mut known_values = self.known_values.iter();
        known_values.position(|it| !value.is_number() && is_same(&it.value, value))
    }

    pub(crate) fn agent_term(&self, agent: usize) -> Term {
        Term::name(self.explored.agents[agent].clone(), Vec::new())
    }

    /// As a case would write it, with a name for each hash that has one.
    pub(crate) fn term_of(&self, value: &Value) -> Term {
        match (hash_in(value), value) {
            (Some((_, hash)), _) => match (self.agent_of(value), self.place_of(value)) {
                (Some(agent), _) => self.agent_term(agent),
                (None, Some(place)) => self.known_values[place].term.clone(),
                (None, None) => Term::literal(key_text(&hash.into())),
            },
            (None, Value::Array(items)) => Term::list(items.iter().map(|it| self.term_of(it))),
            (None, Value::Map(pairs)) => Term::map(
                pairs
                    .iter()
                    .map(|it| (self.term_of(&it.0), self.term_of(&it.1))),
            ),
            (None, _) => Term::literal(value.clone()),
        }
    }
}

/// Whether it is the same in every run.
fn is_literal(value: &Value) -> bool {
    (value.is_str() && hash_in(value).is_none()) || value.is_number()
}
