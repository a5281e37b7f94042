//! Walks an input's type, and chooses its form: which fields, how many items, which variant.

use happ_cases::term::{Term, TermKind};
use zome_probe::{Field, Shape, Tagging, Variant};

use super::draft::Draft;
use super::drafter::{Drafter, ODD, Site, choice};
use super::known_values::{Drawn, Source};
use crate::value_kind::Form;

/// Below this, whatever may be left out is.
const DEEP: usize = 6;
/// Only a type that must hold itself goes this far.
const TOO_DEEP: usize = 24;

/// The structs and enums around a place, by name.
type Within<'s> = [(&'s str, &'s Shape)];

impl Drafter<'_> {
    pub(crate) fn draft(mut self) -> Draft {
        let function = &self.explored.functions[self.function];
        let name = function.name.clone();
        let input = self.value(
            &Site {
                name,
                ..Site::default()
            },
            &function.shape,
            &[],
        );
        Draft {
            input,
            picks: self.picks,
            lack: self.lack,
        }
    }

    fn value(&mut self, site: &Site, shape: &Shape, within: &Within<'_>) -> Term {
        let known = self.fed(site).or_else(|| self.kept_term(site));
        if let Some(term) = known.or_else(|| self.given(site, shape)) {
            return term;
        }
        self.made(site, shape, within)
    }

    fn made(&mut self, site: &Site, shape: &Shape, within: &Within<'_>) -> Term {
        match shape {
            _ if site.depth > TOO_DEEP => Term::nil(),
            Shape::Unit => Term::nil(),
            Shape::Boolean => {
                let choices = [false, true].map(|it| choice(it.to_string(), 1.0, it));
                let truth = self.choose(site, choices.into()).unwrap_or_default();
                self.settle(site, Term::literal(truth))
            }
            Shape::Integer { name } => self.integer(site, name),
            Shape::Float => self.float(site),
            Shape::Text => self.text(site),
            Shape::Bytes { length } => self.bytes(site, *length),
            Shape::List { of, length } if matches!(&**of, Shape::Integer { name } if name == "u8") => {
                self.bytes(site, *length)
            }
            Shape::Hash { name } => self.hash(site, *name),
            Shape::Optional { of } if self.is_present(site, of) => self.made(site, of, within),
            Shape::Optional { .. } => Term::nil(),
            Shape::List { of, length } => {
                let count = length.unwrap_or_else(|| self.count(site));
                self.items(site, std::iter::repeat_n(&**of, count), false, within)
            }
            Shape::Tuple { items } => self.items(site, items.iter(), true, within),
            Shape::Map { key, value } => self.mapping(site, key, value, within),
            Shape::Struct { name, fields, .. } => self.whole(site, fields).unwrap_or_else(|| {
                Term::map(self.fields(site, fields, &[within, &[(name, shape)]].concat()))
            }),
            Shape::Enum {
                name,
                tagging,
                variants,
            } => self.variant(
                site,
                tagging,
                variants,
                &[within, &[(name, shape)]].concat(),
            ),
            Shape::Recursive { name } => match within.iter().rfind(|it| it.0 == name) {
                Some((_, shape)) => self.made(site, shape, within),
                None => Term::nil(),
            },
            Shape::Any | Shape::Unknown { .. } => self.anything(site),
        }
    }

    /// What the wished entry has in the field that this place feeds.
    fn fed(&self, site: &Site) -> Option<Term> {
        let field = self.profile().feeds.get(&site.place);
        let field = field.or(site.place.ends_with(&site.name).then_some(&site.name))?;
        let mut fields = self.hints.entry.as_ref()?.as_map()?.iter();
        let (_, value) = fields.find(|it| it.0.as_str() == Some(field))?;
        Some(self.pool.term_of(value))
    }

    /// Perhaps what one of the author's cases has in this place.
    fn given(&mut self, site: &Site, shape: &Shape) -> Option<Term> {
        let terms = self
            .profile()
            .given
            .get(&site.place)
            .filter(|_| self.uses_examples)?;
        let aside = site.aside("!");
        if let Some(term) = self.kept_term(&aside) {
            return Some(term);
        }
        let is_plain = matches!(shape, Shape::Text | Shape::Integer { .. });
        let prior = if !shape.is_complete() {
            4.0
        } else if is_plain {
            0.2
        } else {
            0.05
        };
        let choices = vec![choice("given", prior, true), choice("made", 1.0, false)];
        let is_given = self.hints.entry.is_none() && self.choose(&aside, choices)?;
        let term = is_given.then(|| self.dice.pick(terms))??.clone();
        Some(self.settle(&aside, term))
    }

    fn is_present(&mut self, site: &Site, shape: &Shape) -> bool {
        let choices = vec![choice("present", 1.0, true), choice("absent", 0.5, false)];
        let is_a_struct = matches!(shape, Shape::Struct { .. });
        let unfiltered = self
            .hints
            .is_unfiltered
            .then_some(usize::from(!is_a_struct));
        let wished = unfiltered.or(self.is_simplest.then_some(1));
        site.depth < DEEP
            && self
                .choose_rather(&site.aside("?"), choices, wished)
                .unwrap_or_default()
    }

    fn count(&mut self, site: &Site) -> usize {
        let choices = vec![
            choice("one item", 1.0, 1),
            choice("two items", 0.4, 2),
            choice("no items", 0.2, 0),
            choice(
                "many items",
                ODD,
                if site.path.contains('[') { 3 } else { 12 },
            ),
        ];
        (site.depth < DEEP)
            .then(|| self.choose_rather(site, choices, self.is_simplest.then_some(2)))
            .flatten()
            .unwrap_or(0)
    }

    /// The items of a tuple each have a place of their own.
    fn items<'s>(
        &mut self,
        site: &Site,
        shapes: impl Iterator<Item = &'s Shape>,
        is_tuple: bool,
        within: &Within<'_>,
    ) -> Term {
        Term::list(shapes.enumerate().map(|(number, shape)| {
            let path = format!("[{number}]");
            self.value(
                &site.within(if is_tuple { &path } else { "[]" }, &path),
                shape,
                within,
            )
        }))
    }

    fn mapping(&mut self, site: &Site, key: &Shape, value: &Shape, within: &Within<'_>) -> Term {
        let mut pairs: Vec<(Term, Term)> = Vec::new();
        for number in 0..self.count(site) {
            let at = |part: &str| site.within(&format!("[{part}]"), &format!("[{part}{number}]"));
            let pair = (
                self.value(&at("key"), key, within),
                self.value(&at("value"), value, within),
            );
            // A case file has no way to write another key.
            let is_new = pairs
                .iter()
                .all(|it| it.0.to_string() != pair.0.to_string());
            if is_new && matches!(pair.0.kind, TermKind::Value(_) | TermKind::Name(_)) {
                pairs.push(pair);
            }
        }
        Term::map(pairs)
    }

    fn fields(&mut self, site: &Site, fields: &[Field], within: &Within<'_>) -> Vec<(Term, Term)> {
        let mut pairs = Vec::new();
        for field in fields {
            let site = site.field(&field.name);
            let is_optional = matches!(field.shape, Shape::Optional { .. });
            if field.required
                || is_optional
                || self.fed(&site).is_some()
                || self.hints.is_unfiltered
                || self.is_present(&site, &field.shape)
            {
                pairs.push((
                    Term::literal(&*field.name),
                    self.value(&site, &field.shape, within),
                ));
            }
        }
        pairs
    }

    /// Perhaps an earlier result that has all of these fields, such as a signed invitation.
    fn whole(&mut self, site: &Site, fields: &[Field]) -> Option<Term> {
        let fits = |form: &Form| {
            let has_all = |keys: &[String]| fields.iter().all(|it| keys.contains(&it.name));
            matches!(form, Form::Map(keys) if keys.len() == fields.len() && has_all(keys))
        };
        let value_kind = self
            .knowledge
            .value_kinds
            .values()
            .find(|it| fits(&it.form))?;
        let aside = site.aside("=");
        if let Some(term) = self.kept_term(&aside) {
            return Some(term);
        }
        if self.hints.entry.is_some() {
            return None;
        }

        let choices = vec![
            choice("made", 1.0, Source::Made(())),
            choice("whole", 0.02, Source::Left(value_kind)),
        ];
        match self.draw(&aside, choices) {
            Drawn::Left(known_value) => Some(self.settle(&aside, known_value.term.clone())),
            Drawn::Made(()) | Drawn::Lacking => None,
        }
    }

    fn variant(
        &mut self,
        site: &Site,
        tagging: &Tagging,
        variants: &[Variant],
        within: &Within<'_>,
    ) -> Term {
        let has_bare = variants.iter().any(|it| it.holds.is_none());
        let fitting = variants
            .iter()
            .filter(|it| it.holds.is_none() || !has_bare || site.depth < DEEP);
        let Some(variant) =
            self.choose(site, fitting.map(|it| choice(&it.name, 1.0, it)).collect())
        else {
            return Term::nil();
        };
        let name = Term::literal(&*variant.name);
        let Some(holds) = &variant.holds else {
            return name;
        };
        let step = format!(".{}", variant.name);
        let inner = site.within(&step, &step);
        Term::map(match (tagging, holds) {
            (Tagging::External, _) => vec![(name, self.value(&inner, holds, within))],
            (Tagging::Internal { tag }, Shape::Struct { fields, .. }) => [
                vec![(Term::literal(&**tag), name)],
                self.fields(&inner, fields, within),
            ]
            .concat(),
            (Tagging::Internal { tag }, _) => vec![(Term::literal(&**tag), name)],
            (Tagging::Adjacent { tag, content }, _) => vec![
                (Term::literal(&**tag), name),
                (
                    Term::literal(content.as_deref().unwrap_or_default()),
                    self.value(&inner, holds, within),
                ),
            ],
        })
    }

    /// For a place whose type is not known: a value of each kind, or one that a call has left.
    fn anything(&mut self, site: &Site) -> Term {
        let made = [
            ("a word", Term::literal(self.word())),
            ("null", Term::nil()),
            ("a number", Term::literal(1)),
            ("a map", Term::map([])),
            ("a list", Term::list([])),
        ];
        let mut choices = self.sorts_like(site, |it| !matches!(it, Form::Text | Form::Integer));
        choices.extend(made.map(|(label, term)| choice(label, 0.5, Source::Made(term))));
        match self.draw(site, choices) {
            Drawn::Left(known_value) => self.settle(site, known_value.term.clone()),
            Drawn::Made(term) => self.settle(site, term),
            Drawn::Lacking => Term::nil(),
        }
    }
}
