//! A pattern whose names have their values.

use crate::term::{Check, Marker, Term, TermError, TermKind};
use crate::value::{Names, Value, cut, show};

#[derive(Clone)]
pub(crate) enum Pattern {
    Equals(Value),
    List(Vec<Pattern>),
    /// An exact one allows no other field.
    Map {
        fields: Vec<(Value, Pattern)>,
        is_exact: bool,
    },
    AnyOrder(Vec<Pattern>),
    /// Each in an item of its own. One text is also found within a text.
    Contains(Vec<Pattern>),
    Length(usize),
    Not(Box<Pattern>),
    AtLeast(Value),
    AtMost(Value),
    All(Vec<Pattern>),
    /// A write, as in `create Post`. A kind alone matches that of any type.
    Write(String),
}

impl Pattern {
    /// A name that has no value yet stands as null, so a pattern can be checked before it is played.
    pub(crate) fn of(term: &Term, names: &Names) -> Result<Self, TermError> {
        match &term.kind {
            TermKind::List(items) => Self::each(items, names).map(Self::List),
            TermKind::Map(pairs) if pairs.is_empty() => {
                let mistake = term.mistake("`{}` matches every mapping, so it checks nothing");
                Err(mistake.with_help("name a field, or write `{$exactly: {}}` for an empty one"))
            }
            TermKind::Map(pairs) if term.maker().is_none() => Self::map(pairs, false, names),
            TermKind::Map(_) | TermKind::Value(_) | TermKind::Name(_) | TermKind::Marker(_) => {
                Ok(Self::Equals(term.value(names)?.unwrap_or(Value::Nil)))
            }
        }
    }

    fn each(items: &[Term], names: &Names) -> Result<Vec<Self>, TermError> {
        items.iter().map(|it| Self::of(it, names)).collect()
    }

    fn map(pairs: &[(Term, Term)], is_exact: bool, names: &Names) -> Result<Self, TermError> {
        let (mut fields, mut all) = (Vec::new(), Vec::new());
        for (key, value) in pairs {
            match key.marker() {
                Some(Marker::Check(check)) => all.push(Self::marked(check, value, names)?),
                Some(Marker::Make(_)) | None => {
                    fields.push((
                        key.value(names)?.unwrap_or(Value::Nil),
                        Self::of(value, names)?,
                    ));
                }
            }
        }
        if is_exact || !fields.is_empty() {
            all.insert(0, Self::Map { fields, is_exact });
        }
        Ok(if all.len() == 1 {
            all.remove(0)
        } else {
            Self::All(all)
        })
    }

    fn marked(check: Check, term: &Term, names: &Names) -> Result<Self, TermError> {
        let takes = |what: &str| {
            term.mistake(format!(
                "`{}` takes {what}, and this is {term}",
                Marker::Check(check).word()
            ))
        };
        let number = || match term.value(names)? {
            Some(value) if !value.is_number() => Err(takes("a number")),
            value => Ok(value.unwrap_or(0.into())),
        };
        // A name stands for the items of its list.
        let items = || match (&term.kind, term.value(names)) {
            (TermKind::List(items), _) => Self::each(items, names).map(Some),
            (TermKind::Name(_), Ok(Some(Value::Array(items)))) => {
                Ok(Some(items.into_iter().map(Self::Equals).collect()))
            }
            (TermKind::Name(_), Ok(None)) => Ok(Some(vec![Self::Equals(Value::Nil)])),
            _ => Ok(None),
        };
        Ok(match check {
            Check::AnyOrder => Self::AnyOrder(items()?.ok_or_else(|| takes("a list"))?),
            Check::Contains => {
                match &items()?.map_or_else(|| Self::each(std::slice::from_ref(term), names), Ok)?[..]
                {
                    [] => {
                        return Err(
                            term.mistake("every list contains no items, so this checks nothing")
                        );
                    }
                    [Self::Equals(text)] if text.as_str() == Some("") => {
                        return Err(term
                            .mistake("every text contains the empty one, so this checks nothing"));
                    }
                    wanted => Self::Contains(wanted.to_vec()),
                }
            }
            Check::Length => Self::Length(
                number()?
                    .as_u64()
                    .ok_or_else(|| takes("a whole number, from 0"))? as usize,
            ),
            Check::Not => Self::Not(Self::of(term, names)?.into()),
            Check::AtLeast => Self::AtLeast(number()?),
            Check::AtMost => Self::AtMost(number()?),
            Check::Exactly => match &term.kind {
                TermKind::Map(pairs) => Self::map(pairs, true, names)?,
                TermKind::Name(_) | TermKind::Value(Value::Map(_)) => Self::of(term, names)?,
                TermKind::Value(_) | TermKind::List(_) | TermKind::Marker(_) => {
                    return Err(takes("a mapping"));
                }
            },
        })
    }

    /// The same pattern for a list of writes, in which a kind alone stands for every type.
    pub(crate) fn of_writes(self) -> Self {
        let each = |all: Vec<Self>| all.into_iter().map(Self::of_writes).collect();
        match self {
            Self::Equals(word) => match word.as_str() {
                Some(write) => Self::Write(write.to_owned()),
                None => Self::Equals(word),
            },
            Self::List(all) => Self::List(each(all)),
            Self::AnyOrder(all) => Self::AnyOrder(each(all)),
            Self::Contains(all) => Self::Contains(each(all)),
            Self::All(all) => Self::All(each(all)),
            Self::Not(inner) => Self::Not(inner.of_writes().into()),
            Self::Map { .. }
            | Self::Length(_)
            | Self::AtLeast(_)
            | Self::AtMost(_)
            | Self::Write(_) => self,
        }
    }

    /// On one line, in the author's names.
    pub(crate) fn show(&self, names: &Names) -> String {
        let each = |all: &[Self]| Vec::from_iter(all.iter().take(100).map(|it| it.show(names)));
        let list = |all| format!("[{}]", each(all).join(", "));
        let text = match self {
            Self::Equals(value) => show(value, names),
            Self::Write(kind) => format!("{kind:?}"),
            Self::List(items) => list(items),
            Self::Map { fields, is_exact } => {
                let key = |it: &Value| it.as_str().map_or_else(|| show(it, names), str::to_owned);
                let fields = fields
                    .iter()
                    .map(|(name, it)| format!("{}: {}", key(name), it.show(names)));
                format!(
                    "{}{{{}}}",
                    if *is_exact { "exactly " } else { "" },
                    Vec::from_iter(fields).join(", ")
                )
            }
            Self::AnyOrder(items) => format!("{} in any order", list(items)),
            Self::Contains(items) => format!("to contain {}", each(items).join(" and ")),
            Self::Length(length) => format!("a length of {length}"),
            Self::Not(inner) => format!("not {}", inner.show(names)),
            Self::AtLeast(value) => format!("at least {value}"),
            Self::AtMost(value) => format!("at most {value}"),
            Self::All(all) => each(all).join(", and "),
        };
        cut(&text, 600)
    }
}
