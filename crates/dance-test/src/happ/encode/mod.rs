//! Checks an input against its function's type, and gives it the form that the zome decodes.

use user_text::suggest;
use zome_probe::{Field, HashKind, Shape, Tagging, Variant};

use super::term::{Make, Slip, Term, TermKind};
use super::value::{Names, Value, bytes_of, cut, hash_in, is_record, key_text, show};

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
pub(crate) fn encode(
    function: &str,
    input: Option<&Term>,
    shape: &Shape,
    names: &Names,
) -> Result<Value, Slip> {
    let nothing = Term::new(TermKind::Value(Value::Nil));
    let mut encoder = Encoder {
        function,
        names,
        path: Vec::new(),
        within: Vec::new(),
    };
    encoder
        .encode(input.unwrap_or(&nothing), shape)
        .map_err(|slip| {
            let shape = cut(&shape.to_string(), SHAPE_LETTERS);
            match (input, &slip.help) {
                (None, _) => nothing.slip(format!("`{function}` needs an `input`: {shape}")),
                (Some(_), None) => slip.with_help(format!("its input is {shape}")),
                (Some(_), Some(_)) => slip,
            }
        })
}

impl<'a> Encoder<'a> {
    fn encode(&mut self, term: &Term, shape: &'a Shape) -> Result<Value, Slip> {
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

    /// A single value, or one from a result. The parts of that go back as they came.
    fn whole(&mut self, term: &Term, value: Value, shape: &'a Shape) -> Result<Value, Slip> {
        let hash = hash_in(&value);
        let kept = |fits: bool| fits.then(|| value.clone());
        let bytes = |length: &Option<usize>| {
            bytes_of(&value).filter(|it| length.is_none_or(|all| all == it.len()))
        };
        let encoded = match shape {
            Shape::Any
            | Shape::Unknown { .. }
            | Shape::Optional { .. }
            | Shape::Recursive { .. } => kept(true),
            Shape::Unit => kept(value.is_nil()),
            Shape::Boolean => kept(value.is_bool()),
            Shape::Float => kept(value.is_number()),
            Shape::Integer { name } => kept(fits_integer(&value, name)),
            Shape::Text if value.is_bin() && hash.is_some() => Some(key_text(&value).into()),
            Shape::Text => kept(value.is_str()),
            Shape::Bytes { length } => bytes(length).map(Value::Binary),
            Shape::Hash { name } => hash.as_ref().and_then(|(kind, bytes)| match kind {
                _ if name.takes(*kind) => Some(bytes.clone().into()),
                HashKind::AgentPubKey
                    if *name != HashKind::EntryHash && name.takes(HashKind::EntryHash) =>
                {
                    Some(HashKind::EntryHash.frame(&bytes[3..]).into())
                }
                _ => None,
            }),
            Shape::List { of, length } if matches!(&**of, Shape::Integer { name } if name == "u8") => {
                bytes(length).map(Value::from_iter)
            }
            Shape::List { .. } | Shape::Tuple { .. } => kept(value.is_array()),
            Shape::Map { .. } | Shape::Struct { .. } => kept(value.is_map()),
            Shape::Enum {
                tagging, variants, ..
            } if value.is_str() => {
                return self.bare_variant(term, &key_text(&value), tagging, variants);
            }
            Shape::Enum { .. } => kept(value.is_map()),
        };
        encoded.ok_or_else(|| {
            let found = match (&hash, is_record(&value)) {
                (Some((kind, _)), _) => format!("{} ({kind})", show(&value, self.names)),
                (None, true) => "a whole Record".to_owned(),
                (None, false) => cut(&show(&value, self.names), 80),
            };
            let slip = self.misfit(term, shape, &found);
            match (shape, &term.kind) {
                (Shape::Hash { .. }, TermKind::Name(name)) if is_record(&value) => {
                    slip.with_help(format!("its hash is `{name}.hash`"))
                }
                (Shape::Text, TermKind::Value(it)) if it.is_number() || it.is_bool() => {
                    slip.with_help("if it is text, put it in quotes")
                }
                (Shape::Hash { .. }, TermKind::Value(it)) if it.is_str() && hash.is_none() => slip
                    .with_help("a name has a `$` and no quotes, as in `$alice` and `$post.hash`"),
                _ => slip,
            }
        })
    }

    fn items(
        &mut self,
        items: &[Term],
        shapes: impl Iterator<Item = &'a Shape>,
    ) -> Result<Value, Slip> {
        let each = items.iter().zip(shapes).enumerate();
        let each = each
            .map(|(place, (item, shape))| self.at(place.to_string(), |it| it.encode(item, shape)));
        each.collect::<Result<_, _>>().map(Value::Array)
    }

    /// YAML's keys are text, so that of a map of numbers is read as one.
    fn key(&mut self, key: &Term, shape: &'a Shape) -> Result<Value, Slip> {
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
    ) -> Result<Vec<(Value, Value)>, Slip> {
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
            Some(lacking) => Err(term.slip(format!(
                "{} needs the field `{}`",
                self.subject(),
                lacking.name
            ))),
            None => Ok(encoded),
        }
    }

    fn variant(
        &mut self,
        term: &Term,
        pairs: &Pairs,
        tagging: &Tagging,
        variants: &'a [Variant],
    ) -> Result<Value, Slip> {
        let (tag, content) = match (tagging, pairs) {
            (Tagging::External, [(key, held)]) => {
                let variant = self.chosen(key, &self.name(key)?, variants)?;
                let held = self.part(key, held, variant.holds.as_ref().unwrap_or(&Shape::Unit))?;
                return Ok(Value::Map(vec![(variant.name.as_str().into(), held)]));
            }
            (Tagging::External, _) => {
                return Err(term.slip(format!("{} takes one variant", self.subject())));
            }
            (Tagging::Internal { tag }, _) => (tag, None),
            (Tagging::Adjacent { tag, content }, _) => {
                (tag, Some(content.as_deref().unwrap_or_default()))
            }
        };
        let is_tag = |it: &(Term, Term)| self.name(&it.0).is_ok_and(|name| name == *tag);
        let (tags, rest): (Vec<_>, Vec<_>) = pairs.iter().cloned().partition(is_tag);
        let lacking = || {
            term.slip(format!(
                "{} needs the field `{tag}`, with its variant",
                self.subject()
            ))
        };
        let (_, chosen) = tags.first().ok_or_else(lacking)?;
        let Some(name) = chosen.value(self.names)? else {
            return Ok(Value::Nil);
        };
        let variant = self.chosen(chosen, &key_text(&name), variants)?;
        let fields = match (content, &variant.holds, &rest[..]) {
            (None, Some(Shape::Struct { fields, open, .. }), _) => {
                self.fields(term, &rest, fields, *open)?
            }
            (Some(content), Some(holds), [(key, held)]) if self.name(key)? == content => {
                vec![(content.into(), self.part(key, held, holds)?)]
            }
            (Some(content), Some(holds), _)
                if !rest.is_empty() || !matches!(holds, Shape::Optional { .. }) =>
            {
                return Err(term.slip(format!(
                    "{} takes the fields `{tag}` and `{content}`",
                    self.subject()
                )));
            }
            _ => self.fields(term, &rest, &[], false)?,
        };
        Ok(Value::Map(
            [vec![(tag.as_str().into(), name)], fields].concat(),
        ))
    }

    /// A variant that holds nothing is written as its name, however the enum is tagged.
    fn bare_variant(
        &mut self,
        term: &Term,
        name: &str,
        tagging: &Tagging,
        variants: &'a [Variant],
    ) -> Result<Value, Slip> {
        match (&self.chosen(term, name, variants)?.holds, tagging) {
            (Some(holds), _) => Err(term.slip(format!(
                "the variant `{name}` of {} holds {holds}",
                self.subject()
            ))),
            (None, Tagging::External) => Ok(name.into()),
            (None, Tagging::Internal { tag } | Tagging::Adjacent { tag, .. }) => {
                Ok(Value::Map(vec![(tag.as_str().into(), name.into())]))
            }
        }
    }

    fn chosen(
        &self,
        term: &Term,
        name: &str,
        variants: &'a [Variant],
    ) -> Result<&'a Variant, Slip> {
        let found = variants.iter().find(|it| it.name == name);
        found.ok_or_else(|| {
            self.stranger(term, "variant", name, variants.iter().map(|it| &*it.name))
        })
    }

    fn name(&self, key: &Term) -> Result<String, Slip> {
        Ok(key
            .value(self.names)?
            .map_or_else(|| key.to_string(), |it| key_text(&it)))
    }

    fn part(&mut self, key: &Term, value: &Term, shape: &'a Shape) -> Result<Value, Slip> {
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

    fn misfit(&self, term: &Term, shape: &Shape, found: &str) -> Slip {
        let shape = cut(&shape.to_string(), SHAPE_LETTERS);
        term.slip(format!(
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
    ) -> Slip {
        let nearest = suggest(name, known).map(|it| format!("; did you mean `{it}`?"));
        term.slip(format!(
            "{} has no {what} `{}`{}",
            self.subject(),
            cut(name, 80),
            nearest.unwrap_or_default()
        ))
    }
}

/// A zome's `usize` has 32 bits.
fn fits_integer(value: &Value, name: &str) -> bool {
    let number = value
        .as_i64()
        .map(i128::from)
        .or(value.as_u64().map(i128::from));
    let bits: u32 = name[1..].parse().unwrap_or(32);
    let range = match name.starts_with('u') {
        true => 0..1 << bits,
        false => -(1 << (bits - 1))..1 << (bits - 1),
    };
    number.is_some_and(|it| range.contains(&it))
}

#[cfg(test)]
mod tests;
