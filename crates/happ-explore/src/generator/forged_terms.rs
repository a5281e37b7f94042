//! Says a write that a call has made as a forgery would.

use happ_cases::forgery::ForgedWrite;
use happ_cases::play::{Write, WriteKind};
use happ_cases::term::Term;
use happ_cases::value::{Value, is_same, key_text, leaves};

use super::state::Generator;
use crate::planned_step::writes_name;

/// A write of the case, and where to find it.
#[derive(Clone, Copy)]
pub(super) struct Model<'a> {
    pub(super) write: &'a Write,
    /// The id of its call, and its place among that call's writes.
    pub(super) call: usize,
    pub(super) place: usize,
}

/// Values that a copy has another term for.
pub(super) type Swaps = [(Value, Term)];

impl Model<'_> {
    fn part(&self, path: &[&str]) -> Term {
        let path = [self.place.to_string()]
            .into_iter()
            .chain(path.iter().map(|it| (*it).to_owned()));
        Term::name(writes_name(self.call), path.collect())
    }
}

impl Generator<'_> {
    /// The same write by `by`, with `entry` if it has one.
    pub(super) fn copy_of(
        &self,
        model: Model<'_>,
        by: usize,
        entry: Option<&Value>,
        swaps: &Swaps,
    ) -> ForgedWrite {
        let (write, app) = (model.write, self.explored.app());
        let mut copy = ForgedWrite::new(&self.explored.agents[by], write.content.kind);
        copy.entry = entry.map(|it| self.entry_term(model, it, swaps));
        copy.of = write
            .original
            .as_ref()
            .map(|it| self.pool.term_of(&it.get_raw_39().into()));
        if let Some((ends, tag)) = write.link() {
            let end = |at: usize| {
                write.paths[at]
                    .as_deref()
                    .map_or_else(|| self.swapped(&ends[at], swaps), Term::literal)
            };
            (copy.base, copy.target) = (Some(end(0)), Some(end(1)));
            let text = str::from_utf8(tag)
                .ok()
                .filter(|it| !it.contains(char::is_control));
            copy.tag =
                (!tag.is_empty()).then(|| text.map_or_else(|| Term::literal(tag), Term::literal));
        }
        if let Some(subject) = write.content.subject.as_ref().filter(|_| copy.of.is_none()) {
            copy.subject = Some(app.type_name(subject));
            if copy.type_in(app, None).is_err() {
                copy.role = Some(Term::literal(&*subject.role));
                copy.zome = app.zome_of(subject).map(|it| it.code.name.clone());
            }
        }
        copy
    }

    /// An update of the model, if there is an `entry`, and otherwise its delete.
    pub(super) fn change_of(
        &self,
        model: Model<'_>,
        by: usize,
        entry: Option<&Value>,
        swaps: &Swaps,
    ) -> ForgedWrite {
        let kind = match (entry, model.write.link()) {
            (Some(_), _) => WriteKind::Update,
            (None, Some(_)) => WriteKind::DeleteLink,
            (None, None) => WriteKind::Delete,
        };
        ForgedWrite {
            of: Some(self.pool.term_of(&model.write.hash.get_raw_39().into())),
            entry: entry.map(|it| self.entry_term(model, it, swaps)),
            ..ForgedWrite::new(&self.explored.agents[by], kind)
        }
    }

    /// A field that the model has too goes by its name there, so that it keeps its form and its time.
    fn entry_term(&self, model: Model<'_>, entry: &Value, swaps: &Swaps) -> Term {
        let own = model.write.entry().unwrap_or(&Value::Nil);
        let is_swapped = |value: &Value| {
            leaves(value)
                .iter()
                .any(|part| swaps.iter().any(|it| is_same(&it.0, part)))
        };
        let Some(fields) = entry.as_map().filter(|_| own != entry || is_swapped(entry)) else {
            return if own == entry {
                model.part(&["entry"])
            } else {
                self.swapped(entry, swaps)
            };
        };
        Term::map(fields.iter().map(|(key, value)| {
            let field = key_text(key);
            let term = match own[&*field] == *value && !is_swapped(value) && !value.is_nil() {
                true => model.part(&["entry", &field]),
                false => self.swapped(value, swaps),
            };
            (Term::literal(key.clone()), term)
        }))
    }

    fn swapped(&self, value: &Value, swaps: &Swaps) -> Term {
        match (swaps.iter().find(|it| is_same(&it.0, value)), value) {
            (Some((_, term)), _) => term.clone(),
            (None, Value::Array(items)) if !items.iter().all(Value::is_number) => {
                Term::list(items.iter().map(|it| self.swapped(it, swaps)))
            }
            (None, _) => self.pool.term_of(value),
        }
    }
}
