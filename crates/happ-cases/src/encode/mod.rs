//! Checks an input against its function's type, and gives it the form that the zome decodes.

#[cfg(test)]
mod tests;
mod variants;
mod whole;

use dance_source::suggest;
pub use whole::integer_range;
use zome_probe::{Field, Shape};

use crate::term::{Make, Term, TermError, TermKind};
use crate::value::{Names, Value, cut, key_text};

const SHAPE_LETTERS: usize = 400;

type Pairs = [(Term, Term)];

struct Encoder<'a> {
    function: &'a str,
    names: &'a Names,
    path: Vec<String>,
    /// The structs and enums around the part in hand.
    within: Vec<(&'a str, &'a Shape)>,
}

/// A name that has no value yet passes as null, so a case can be checked before it is played.
pub fn encode(
    function: &str,
    input: Option<&Term>,
    shape: &Shape,
    names: &Names,
) -> Result<Value, TermError> {
    let nothing = Term::new(TermKind::Value(Value::Nil));
    let mut encoder = Encoder {
        function,
        names,
        path: Vec::new(),
        within: Vec::new(),
    };
    encoder
        .encode(input.unwrap_or(&nothing), shape)
        .map_err(|mistake| {
            let shape = cut(&shape.to_string(), SHAPE_LETTERS);
            match (input, &mistake.help) {
                (None, _) => nothing.mistake(format!("`{function}` needs an `input`: {shape}")),
                (Some(_), None) => mistake.with_help(format!("its input is {shape}")),
                (Some(_), Some(_)) => mistake,
            }
        })
}

impl<'a> Encoder<'a> {
    fn encode(&mut self, term: &Term, shape: &'a Shape) -> Result<Value, TermError> {
        let is_whole =
            term.maker().is_some() || !matches!(term.kind, TermKind::List(_) | TermKind::Map(_));
        let whole = match is_whole.then(|| term.value(self.names)).transpose()? {
            Some(None) => return Ok(Value::Nil),
            Some(Some(value)) if matches!(term.maker(), Some((Make::Unchecked, _))) => {
                return Ok(value);
            }
            whole => whole.flatten(),
        };
        match (shape, &term.kind, whole) {
            (Shape::Optional { .. }, _, Some(Value::Nil)) => Ok(Value::Nil),
            (Shape::Optional { of }, ..) => self.encode(term, of),
            (Shape::Recursive { name }, ..) => {
                let ancestor = self.within.iter().rfind(|it| it.0 == name).map(|it| it.1);
                self.encode(term, ancestor.unwrap_or(&Shape::Any))
            }
            (_, _, Some(value)) => self.whole(term, value, shape),
            (Shape::List { of, length }, TermKind::List(items), _)
                if length.is_none_or(|it| it == items.len()) =>
            {
                self.items(items, std::iter::repeat(&**of))
            }
            (Shape::Tuple { items: shapes }, TermKind::List(items), _)
                if shapes.len() == items.len() =>
            {
                self.items(items, shapes.iter())
            }
            (Shape::Map { key, value }, TermKind::Map(pairs), _) => {
                let pair = |(name, it): &(Term, Term)| {
                    Ok((self.key(name, key)?, self.part(name, it, value)?))
                };
                pairs
                    .iter()
                    .map(pair)
                    .collect::<Result<_, _>>()
                    .map(Value::Map)
            }
            (Shape::Struct { name, fields, open }, TermKind::Map(pairs), _) => {
                self.inside(name, shape, |it| {
                    it.fields(term, pairs, fields, *open).map(Value::Map)
                })
            }
            (
                Shape::Enum {
                    name,
                    tagging,
                    variants,
                },
                TermKind::Map(pairs),
                _,
            ) => self.inside(name, shape, |it| it.variant(term, pairs, tagging, variants)),
            (
                Shape::Any | Shape::Unknown { .. } | Shape::Hash { .. } | Shape::Bytes { .. },
                _,
                None,
            ) => term
                .value(self.names)?
                .map_or(Ok(Value::Nil), |it| self.whole(term, it, shape)),
            (_, _, None) => Err(self.misfit(term, shape, &term.to_string())),
        }
    }

    fn items(
        &mut self,
        items: &[Term],
        shapes: impl Iterator<Item = &'a Shape>,
    ) -> Result<Value, TermError> {
        let each = items.iter().zip(shapes).enumerate();
        let each = each
            .map(|(place, (item, shape))| self.at(place.to_string(), |it| it.encode(item, shape)));
        each.collect::<Result<_, _>>().map(Value::Array)
    }

    /// YAML's keys are text, so that of a map of numbers is read as one.
    fn key(&mut self, key: &Term, shape: &'a Shape) -> Result<Value, TermError> {
        let text = key
            .value(self.names)?
            .and_then(|it| it.as_str().map(str::to_owned));
        match (shape, text.and_then(|it| it.parse::<i64>().ok())) {
            (Shape::Integer { .. }, Some(number)) => self.whole(key, number.into(), shape),
            _ => self.encode(key, shape),
        }
    }

    fn fields(
        &mut self,
        term: &Term,
        pairs: &Pairs,
        fields: &'a [Field],
        is_open: bool,
    ) -> Result<Vec<(Value, Value)>, TermError> {
        let mut encoded = Vec::new();
        for (key, value) in pairs {
            let name = self.name(key)?;
            let shape = match fields.iter().find(|it| it.name == name) {
                Some(field) => &field.shape,
                None if is_open => &Shape::Any,
                None => {
                    return Err(self.stranger(
                        key,
                        "field",
                        &name,
                        fields.iter().map(|it| &*it.name),
                    ));
                }
            };
            encoded.push((name.into(), self.part(key, value, shape)?));
        }
        let is_given = |field: &Field| {
            encoded
                .iter()
                .any(|it: &(Value, _)| it.0.as_str() == Some(&field.name))
        };
        match fields.iter().find(|it| it.required && !is_given(it)) {
            Some(lacking) => Err(term.mistake(format!(
                "{} needs the field `{}`",
                self.subject(),
                lacking.name
            ))),
            None => Ok(encoded),
        }
    }

    fn name(&self, key: &Term) -> Result<String, TermError> {
        Ok(key
            .value(self.names)?
            .map_or_else(|| key.to_string(), |it| key_text(&it)))
    }

    fn part(&mut self, key: &Term, value: &Term, shape: &'a Shape) -> Result<Value, TermError> {
        self.at(self.names.in_text(&self.name(key)?), |it| {
            it.encode(value, shape)
        })
    }

    fn at<T>(&mut self, part: String, work: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push(part);
        let result = work(self);
        self.path.pop();
        result
    }

    fn inside<T>(
        &mut self,
        name: &'a str,
        shape: &'a Shape,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.within.push((name, shape));
        let result = work(self);
        self.within.pop();
        result
    }

    fn subject(&self) -> String {
        match self.path.is_empty() {
            true => format!("`{}`", self.function),
            false => format!("`{}` of `{}`", self.path.join("."), self.function),
        }
    }

    fn misfit(&self, term: &Term, shape: &Shape, found: &str) -> TermError {
        let shape = cut(&shape.to_string(), SHAPE_LETTERS);
        term.mistake(format!(
            "{} takes {shape}, and this is {found}",
            self.subject()
        ))
    }

    fn stranger<'n>(
        &self,
        term: &Term,
        what: &str,
        name: &str,
        known: impl Iterator<Item = &'n str>,
    ) -> TermError {
        let nearest = suggest(name, known).map(|it| format!("; did you mean `{it}`?"));
        term.mistake(format!(
            "{} has no {what} `{}`{}",
            self.subject(),
            cut(name, 80),
            nearest.unwrap_or_default()
        ))
    }
}
