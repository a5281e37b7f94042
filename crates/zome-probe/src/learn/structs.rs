//! A struct's fields. Serde takes a field's number in place of its name, and names a field that
//! comes twice. So even those that may be left out are found.

use rmpv::Value;

use super::hole::{Pairs, Segment};
use super::{Learner, Learnt, missing_field};
use crate::shape::{Field, Shape};

/// Within a tagged enum, serde takes no field number of two bytes.
const MAX_FIELDS: usize = 255;

struct Found {
    /// Unknown until a value has decoded in the field, or the field has been missed.
    name: Option<String>,
    learnt: Learnt,
    required: bool,
}

impl Learner<'_> {
    pub(super) fn named_struct(&mut self, name: &str) -> Learnt {
        let as_list = self.objection(Value::Array(Vec::new()));
        let takes_a_list = !as_list.starts_with("invalid type");
        let marks = vec![
            name.to_owned(),
            as_list,
            self.objection(Value::Map(Vec::new())),
        ];
        self.once(name, marks, |it| it.fields(name, takes_a_list))
    }

    /// A struct with `#[serde(flatten)]` takes neither a list nor numbers, so only the fields that it
    /// misses are found.
    pub(super) fn fields(&mut self, name: &str, takes_a_list: bool) -> Learnt {
        let numbered = self
            .numbered_fields()
            .filter(|it| !it.is_empty() || takes_a_list);
        let mut open = numbered.is_none();
        let (mut found, mut present) = (numbered.unwrap_or_default(), Pairs::new());
        let sample = loop {
            let Err(complaint) = self.hole.offer(Value::Map(present.clone())) else {
                break Some(Value::Map(present));
            };
            let Some(missing) = missing_field(&complaint).filter(|_| found.len() <= MAX_FIELDS)
            else {
                break None;
            };
            let named = found
                .iter()
                .position(|it| it.name.as_deref() == Some(missing));
            let known = named.or_else(|| found.iter().position(|it| it.name.is_none()));
            let place = known.unwrap_or_else(|| {
                open = true;
                found.push(self.field(present.clone(), missing.into()));
                found.len() - 1
            });
            let field = &mut found[place];
            field.name = Some(missing.to_owned());
            match (
                std::mem::replace(&mut field.required, true),
                &field.learnt.sample,
            ) {
                (false, Some(sample)) => present.push((missing.into(), sample.clone())),
                _ => break None,
            }
        };
        open |= self.hole.is_spent() || found.iter().any(|it| it.name.is_none());
        let fields = found.into_iter().filter_map(|it| {
            Some(Field {
                name: it.name?,
                required: it.required,
                shape: it.learnt.shape,
            })
        });
        let (name, fields) = (name.to_owned(), fields.collect());
        let shape = Shape::Struct { name, fields, open };
        Learnt { shape, sample }
    }

    /// None if every number seems to be a field, as in a map.
    fn numbered_fields(&mut self) -> Option<Vec<Found>> {
        let of_nothing = self.hole.complaint(Value::Map(Vec::new()));
        let exists = |learner: &mut Self, number: usize| {
            let twice = Value::Map(vec![(number.into(), true.into()); 2]);
            let complaint = learner.hole.complaint(twice);
            complaint != of_nothing && !complaint.is_some_and(|it| it.contains("field index"))
        };
        if exists(self, MAX_FIELDS) {
            return None;
        }
        let mut found = Vec::new();
        while found.len() < MAX_FIELDS && !self.hole.is_spent() && exists(self, found.len()) {
            found.push(self.field(Pairs::new(), found.len().into()));
        }
        Some(found)
    }

    fn field(&mut self, before: Pairs, key: Value) -> Found {
        self.inside(Segment::Field { before, key }, |it| {
            let learnt = it.learn();
            let said = learnt
                .sample
                .clone()
                .and_then(|sample| it.hole.offer(sample).ok());
            Found {
                name: said.and_then(|it| it.strip_suffix('`').map(str::to_owned)),
                learnt,
                required: false,
            }
        })
    }
}
