//! YAML's values as terms.

use dance_source::Diagnostic;
use dance_source::yaml::{Kind, Node, Place, Reader, Scalar, shown};

use crate::term::{At, Marker, Term, TermError, TermKind};
use crate::value::{Name, Value};

pub(crate) struct Terms<'a> {
    pub(crate) reader: &'a Reader<'a>,
    /// Says what is wrong with a name, if anything is.
    pub(crate) check: &'a dyn Fn(&Node, &Name) -> Option<()>,
}

impl Terms<'_> {
    /// Every part is read, so that each fault is reported.
    pub(crate) fn read(&self, node: &Node) -> Option<Term> {
        let kind = match &node.kind {
            Kind::List(items) => {
                let items = Vec::from_iter(items.iter().map(|it| self.read(it)));
                TermKind::List(items.into_iter().collect::<Option<_>>()?)
            }
            Kind::Map(pairs) => {
                let pairs = Vec::from_iter(
                    pairs
                        .iter()
                        .map(|(key, it)| self.key(key).zip(self.read(it))),
                );
                TermKind::Map(pairs.into_iter().collect::<Option<_>>()?)
            }
            Kind::Plain(text) if is_name(text) => self.name(node, text)?,
            Kind::Plain(_) | Kind::Quoted(_) => TermKind::Value(self.scalar(node)?),
        };
        Some(placed(kind, node))
    }

    fn key(&self, node: &Node) -> Option<Term> {
        let text = node
            .text()
            .or_else(|| self.reader.expected(node, "a key that is text"))?;
        let kind = match (Marker::of(text), &node.kind) {
            (Some(marker), _) => TermKind::Marker(marker),
            (None, Kind::Plain(_)) if is_name(text) => self.name(node, text)?,
            (None, _) => TermKind::Value(text.into()),
        };
        Some(placed(kind, node))
    }

    fn name(&self, node: &Node, text: &str) -> Option<TermKind> {
        let name = Name::parse(&text[1..]);
        (self.check)(node, &name).map(|()| TermKind::Name(name))
    }

    fn scalar(&self, node: &Node) -> Option<Value> {
        Some(match self.reader.scalar(node)? {
            Scalar::Null => Value::Nil,
            Scalar::Boolean(truth) => truth.into(),
            Scalar::Float(number) => number.into(),
            Scalar::Text(text) => text.into(),
            Scalar::Integer(number) => match (i64::try_from(number), u64::try_from(number)) {
                (Ok(number), _) => number.into(),
                (_, Ok(number)) => number.into(),
                _ => {
                    return self.reader.refuse(
                        node,
                        format!("{} needs more than 64 bits", shown(&number.to_string())),
                    );
                }
            },
        })
    }

    /// Reports what is wrong with a term.
    pub(crate) fn sound<T>(&self, result: Result<T, TermError>) -> Option<T> {
        let report = |TermError { at, message, help }| {
            let mut error = Diagnostic::error(message);
            error.help = help;
            self.reader.report(Place::at(at.0, at.1), error);
        };
        result.map_err(report).ok()
    }
}

/// `$5` is text.
fn is_name(text: &str) -> bool {
    let rest = text.strip_prefix('$');
    rest.is_some_and(|it| {
        it.starts_with(|first: char| first.is_alphabetic() || "_{".contains(first))
    })
}

fn placed(kind: TermKind, node: &Node) -> Term {
    let (line, column) = node.place.start;
    Term {
        kind,
        at: At(line, column),
    }
}
