//! Terms that code builds, and takes apart.

use crate::term::{Make, Marker, Term, TermKind};
use crate::value::{Name, Value};

impl Term {
    /// A value as it stands.
    pub fn literal(value: impl Into<Value>) -> Self {
        Self::new(TermKind::Value(value.into()))
    }

    /// Null.
    pub fn nil() -> Self {
        Self::literal(Value::Nil)
    }

    /// A name, and the path to a part of its value.
    pub fn name(root: String, path: Vec<String>) -> Self {
        Self::new(TermKind::Name(Name { root, path }))
    }

    /// A list of these.
    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::new(TermKind::List(items.into_iter().collect()))
    }

    /// A mapping of these.
    pub fn map(pairs: impl IntoIterator<Item = (Self, Self)>) -> Self {
        Self::new(TermKind::Map(pairs.into_iter().collect()))
    }

    /// What a marker makes of `argument`.
    pub fn made(make: Make, argument: Self) -> Self {
        Self::map([(Self::new(TermKind::Marker(Marker::Make(make))), argument)])
    }

    /// Its value, if it is one as it stands.
    pub fn as_literal(&self) -> Option<&Value> {
        match &self.kind {
            TermKind::Value(value) => Some(value),
            TermKind::Name(_) | TermKind::List(_) | TermKind::Map(_) | TermKind::Marker(_) => None,
        }
    }

    /// Every name in it.
    pub fn names(&self) -> Vec<&Name> {
        match &self.kind {
            TermKind::Name(name) => vec![name],
            TermKind::List(items) => items.iter().flat_map(Self::names).collect(),
            TermKind::Map(pairs) => {
                let parts = pairs.iter().flat_map(|(key, value)| [key, value]);
                parts.flat_map(Self::names).collect()
            }
            TermKind::Value(_) | TermKind::Marker(_) => Vec::new(),
        }
    }

    /// With another term for each part for which `swap` has one. Keys stay.
    #[must_use]
    pub fn replaced(&self, swap: &mut dyn FnMut(&Self) -> Option<Self>) -> Self {
        swap(self).unwrap_or_else(|| match &self.kind {
            TermKind::List(items) => Self::list(items.iter().map(|it| it.replaced(swap))),
            TermKind::Map(pairs) => {
                Self::map(pairs.iter().map(|it| (it.0.clone(), it.1.replaced(swap))))
            }
            TermKind::Value(_) | TermKind::Name(_) | TermKind::Marker(_) => self.clone(),
        })
    }

    /// With another root for each name.
    pub fn renamed(&self, rename: &dyn Fn(&str) -> String) -> Self {
        match &self.kind {
            TermKind::Name(name) => Self::name(rename(&name.root), name.path.clone()),
            TermKind::List(items) => Self::list(items.iter().map(|it| it.renamed(rename))),
            TermKind::Map(pairs) => Self::map(
                pairs
                    .iter()
                    .map(|it| (it.0.renamed(rename), it.1.renamed(rename))),
            ),
            TermKind::Value(_) | TermKind::Marker(_) => self.clone(),
        }
    }
}
