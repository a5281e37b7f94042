//! Data rows: an unquoted `$column` stands for the row's value.

use std::cell::Cell;
use std::collections::BTreeMap;

use dance_source::Diagnostic;
use dance_source::yaml::{Fields, Kind, MAX_VALUES, Node, Place, Reader, shown};

use super::Vocabulary;

pub(super) struct Row<'a> {
    reader: &'a Reader<'a>,
    /// Keys that are left as they are.
    markers: &'a [&'a str],
    has_names: bool,
    /// None for the one row of a case that has no table.
    name: Option<&'a str>,
    columns: BTreeMap<&'a str, Column<'a>>,
    weight: Cell<usize>,
}

struct Column<'a> {
    name: &'a Node,
    value: &'a Node,
    is_used: Cell<bool>,
}

impl<'a> Row<'a> {
    pub(super) fn all<V: Vocabulary>(reader: &'a Reader<'a>, case: &Fields<'a>) -> Vec<Self> {
        let row = |name, columns: &'a [(Node, Node)]| Self {
            reader,
            markers: V::MARKERS,
            has_names: V::HAS_NAMES,
            name,
            columns: columns.iter().filter_map(Column::named).collect(),
            weight: Cell::new(1),
        };
        let Some(table) = case.get("rows") else {
            return vec![row(None, &[])];
        };
        let Kind::Map(rows) = &table.kind else {
            let what = "rows by name, such as `short title: {title: A}`";
            return reader.expected(table, what).unwrap_or_default();
        };
        if rows.is_empty() {
            reader.error(table, "the table has no rows, so nothing would be played");
        }
        let rows = rows.iter();
        rows.map(|(name, columns)| row(name.text(), reader.pairs(columns)))
            .collect()
    }

    pub(super) fn null_in_all(rows: &[Self]) -> Option<String> {
        let is_null =
            |row: &Self, name: &str| row.columns.get(name).is_some_and(|it| it.value.is_null());
        let mut names = rows.first()?.columns.keys();
        let name = names.find(|name| rows.iter().all(|row| is_null(row, name)))?;
        Some((*name).to_owned())
    }

    pub(super) fn title(&self, case: &str) -> String {
        match self.name {
            Some(row) => format!("{case} [{row}]"),
            None => case.to_owned(),
        }
    }

    pub(super) fn columns(&self) -> impl Iterator<Item = (&str, &Node)> {
        self.columns.iter().map(|(name, it)| (*name, it.value))
    }

    /// How many values [`fill`](Self::fill) has given.
    pub(super) fn weight(&self) -> usize {
        self.weight.get()
    }

    /// The node, with the row's values in it.
    pub(super) fn fill(&self, node: &Node) -> Node {
        self.fill_from(self.reader, node)
    }

    /// As [`fill`](Self::fill), for a node of the file that `reader` reads.
    pub(super) fn fill_from(&self, reader: &Reader<'_>, node: &Node) -> Node {
        let filled = self.filled(reader, node);
        self.weight.set(self.weight.get() + filled.weight);
        filled
    }

    fn filled(&self, reader: &Reader<'_>, node: &Node) -> Node {
        let filled = |node| self.filled(reader, node);
        let kind = match &node.kind {
            Kind::Plain(text) => {
                return match self.value(reader, node, text) {
                    Some(value) if std::ptr::eq(reader, self.reader) => value.clone(),
                    Some(value) => self.lend(value, node.place),
                    None => node.clone(),
                };
            }
            Kind::Quoted(_) => return node.clone(),
            Kind::List(items) => Kind::List(items.iter().map(filled).collect()),
            Kind::Map(pairs) => {
                let pairs = pairs.iter().map(|(name, value)| match name.text() {
                    Some(key) if self.markers.contains(&key) => (name.clone(), filled(value)),
                    _ => (filled(name), filled(value)),
                });
                Kind::Map(pairs.collect())
            }
        };
        Node::new(kind, node.place)
    }

    /// A value's own lines mean nothing in a set-up file, so it takes the place of its `$column`.
    /// That copies it, which counts towards the limit at once.
    fn lend(&self, value: &Node, place: Place) -> Node {
        self.weight.set(self.weight.get() + value.weight);
        match self.weight() > MAX_VALUES {
            true => Node::blank(place),
            false => moved(value, place),
        }
    }

    fn value(&self, reader: &Reader<'_>, node: &Node, text: &str) -> Option<&Node> {
        let name = text.strip_prefix('$')?;
        if let Some(column) = self.columns.get(name) {
            column.is_used.set(true);
            return Some(column.value);
        }
        if !self.has_names && name.starts_with(|c: char| c.is_alphabetic() || c == '{') {
            let message = match self.name {
                Some(row) => format!("the row {} has no column {}", shown(row), shown(name)),
                None => format!("{} names a column, but the case has no rows", shown(text)),
            };
            let error = Diagnostic::error(message)
                .with_help("`$column` must be the whole value; if this is text, put it in quotes");
            reader.report_with(node.place, error, |error| {
                error.with_suggestion(reader.suggest(name, self.columns.keys().copied()))
            });
        }
        None
    }

    /// A column that nothing reads makes its row look like a check that it is not.
    pub(super) fn report_unused(&self) {
        for (name, column) in self.columns.iter().filter(|it| !it.1.is_used.get()) {
            self.reader.advise::<()>(
                column.name,
                format!("nothing uses the column {}", shown(name)),
                "write `$` and its name, without quotes, as a whole value of a step",
            );
        }
    }
}

fn moved(node: &Node, place: Place) -> Node {
    let kind = match &node.kind {
        Kind::Plain(_) | Kind::Quoted(_) => node.kind.clone(),
        Kind::List(items) => Kind::List(items.iter().map(|it| moved(it, place)).collect()),
        Kind::Map(pairs) => {
            let pair = |(name, value): &(Node, Node)| (moved(name, place), moved(value, place));
            Kind::Map(pairs.iter().map(pair).collect())
        }
    };
    Node::new(kind, place)
}

impl<'a> Column<'a> {
    fn named((name, value): &'a (Node, Node)) -> Option<(&'a str, Self)> {
        let column = Self {
            name,
            value,
            is_used: Cell::new(false),
        };
        Some((name.text()?, column))
    }
}
