//! Data rows: an unquoted `$column` stands for the row's value.

use std::cell::Cell;
use std::collections::BTreeMap;

use holons_client::Diagnostic;

use super::Vocabulary;
use crate::engine::yaml::{Fields, Kind, Node, Reader, shown};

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

    pub(super) fn title(&self, case: &str) -> String {
        match self.name {
            Some(row) => format!("{case} [{row}]"),
            None => case.to_owned(),
        }
    }

    pub(super) fn columns(&self) -> impl Iterator<Item = &str> {
        self.columns.keys().copied()
    }

    /// How many values [`fill`](Self::fill) has given.
    pub(super) fn weight(&self) -> usize {
        self.weight.get()
    }

    /// The node, with the row's values in it.
    pub(super) fn fill(&self, node: &Node) -> Node {
        let filled = self.filled(node);
        self.weight.set(self.weight.get() + filled.weight);
        filled
    }

    fn filled(&self, node: &Node) -> Node {
        let kind = match &node.kind {
            Kind::Plain(text) => return self.value(node, text).unwrap_or(node).clone(),
            Kind::Quoted(_) => return node.clone(),
            Kind::List(items) => Kind::List(items.iter().map(|it| self.filled(it)).collect()),
            Kind::Map(pairs) => {
                let pair = |(name, value): &(Node, Node)| match name.text() {
                    Some(key) if self.markers.contains(&key) => (name.clone(), self.filled(value)),
                    _ => (self.filled(name), self.filled(value)),
                };
                Kind::Map(pairs.iter().map(pair).collect())
            }
        };
        Node::new(kind, node.place)
    }

    fn value(&self, node: &Node, text: &str) -> Option<&Node> {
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
            self.reader.report_with(node.place, error, |error| {
                error.with_suggestion(self.reader.suggest(name, self.columns.keys().copied()))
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
