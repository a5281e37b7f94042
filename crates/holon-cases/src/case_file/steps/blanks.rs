//! Fields that are written and then say nothing. A row may turn a field off; a step may not.

use std::collections::HashSet;

use dance_engine::case_file::Redundancy;
use dance_source::yaml::{Kind, Node, Scalar, shown};

use super::{Planner, Step};
use crate::case_file::values::ReadHolons;
use crate::planning::{Slip, SlipWarning};

/// Here null and the empty list are data.
const DATA: [&str; 6] = ["input", "acts_on", "body", "payload", "holons", "returns"];
/// Here the empty list says that there are none.
const EXACT_LISTS: [&str; 3] = ["properties", "relationships", "errors"];
/// These hold statements by holon, or with fields of their own.
const NESTED: [&str; 5] = ["saves", "cannot_save", "cannot_link", "rejects", "errors"];

impl Planner<'_> {
    /// Notes the slips that planning the step leaves no trace of. `first` is its first statement.
    pub(super) fn warn_of_blank_fields(&mut self, step: &Step<'_>, first: usize) {
        let mut found = Vec::new();
        for (key, value) in step.fields.all() {
            let field = key.text().unwrap_or_default();
            found.extend(self.unfilled_column(value));
            if field == step.word || DATA.contains(&field) {
                continue;
            }
            let is_exact = EXACT_LISTS.contains(&field) && !value.is_null();
            found.extend(blank(key, value).filter(|_| !is_exact));
            if NESTED.contains(&field) {
                blanks_within(value, &mut found);
            }
        }
        found.extend(unchecked_query(step));
        found.extend(self.undone_edit(step));
        for (node, mut warning) in found {
            warning.warning.origin = Some(self.reader.origin(node));
            self.script.remarks.slips.push((first, warning));
        }
    }

    pub(super) fn warn_of_redundancy(&mut self, redundancy: &Redundancy) {
        let mut warning = match redundancy {
            Redundancy::Twin(twin) => Slip::NoEffect.warning(
                format!(
                    "{} plays just what {} does",
                    shown(&self.script.name),
                    shown(twin)
                ),
                "change what was meant to differ, or remove one",
            ),
            Redundancy::NullColumn(name) => Slip::CannotFail.warning(
                format!("the column {} is null in every row", shown(name)),
                "give it a value in one row, or write the step without it",
            ),
        };
        warning.warning.origin = Some(self.script.origin.clone());
        self.script.remarks.slips.push((0, warning));
    }

    /// Text with a column's `$name` in it, which quotes or other text kept from being replaced.
    fn unfilled_column<'n>(&self, node: &'n Node) -> Option<(&'n Node, SlipWarning)> {
        match &node.kind {
            _ if self.columns.is_empty() => None,
            Kind::List(items) => items.iter().find_map(|it| self.unfilled_column(it)),
            Kind::Map(pairs) => pairs.iter().find_map(|it| self.unfilled_column(&it.1)),
            Kind::Plain(text) | Kind::Quoted(text) => {
                let is_past = |it: char| !it.is_alphanumeric() && it != '_';
                let marked = text.split('$').skip(1);
                let mut words =
                    marked.filter_map(|it| it.trim_start_matches('{').split(is_past).next());
                let column = words.find(|it| self.columns.contains(*it))?;
                let warning = Slip::NoEffect.warning(
                    format!("this is text, and not the row's {}", shown(column)),
                    "write `$` and the column's name, without quotes, as a whole value",
                );
                Some((node, warning))
            }
        }
    }

    /// A step's edits are made in a fixed order, in which taking away comes last.
    fn undone_edit<'n>(&self, step: &Step<'n>) -> Option<(&'n Node, SlipWarning)> {
        let (reader, fields) = (self.reader, &step.fields);
        let texts = |nodes: &'n [Node]| nodes.iter().filter_map(|it| Some((it.text()?, it)));
        let links = |field| {
            let named = reader.by_relationship(fields.pairs(field));
            named.flat_map(move |(name, _, members)| {
                texts(members.items()).map(move |(text, node)| ((name.clone(), text), node))
            })
        };
        let set = reader.by_property(fields.pairs("with")).into_iter();
        let set: HashSet<_> = set.map(|it| it.0).collect();
        let added: HashSet<_> = links("relate").map(|it| it.0).collect();
        let mut removed = fields.items("without").iter();
        let node = removed
            .find(|it| reader.property(it).is_some_and(|name| set.contains(&name)))
            .or_else(|| {
                links("unrelate")
                    .find(|it| added.contains(&it.0))
                    .map(|it| it.1)
            })?;
        let warning = Slip::NoEffect.warning(
            "this takes away what the same step adds, whichever is written first",
            "make the two edits in two steps",
        );
        Some((node, warning))
    }
}

fn blank<'n>(key: &'n Node, value: &Node) -> Option<(&'n Node, SlipWarning)> {
    (value.is_empty() && value.is_written_at(key)).then(|| switched_off(key))
}

fn switched_off(key: &Node) -> (&Node, SlipWarning) {
    let name = shown(key.text().unwrap_or_default());
    let warning = Slip::CannotFail.warning(
        format!("{name} states nothing here, so it is as if left out"),
        "give it a value, or leave it out",
    );
    (key, warning)
}

fn blanks_within<'n>(node: &'n Node, found: &mut Vec<(&'n Node, SlipWarning)>) {
    match &node.kind {
        Kind::List(items) => items.iter().for_each(|it| blanks_within(it, found)),
        Kind::Map(pairs) => {
            for (key, value) in pairs.iter() {
                let is_false =
                    value.text().map(Scalar::of_plain) == Some(Ok(Scalar::Boolean(false)));
                if is_false && key.text() == Some("holon") && value.is_written_at(key) {
                    found.push(switched_off(key));
                }
                found.extend(blank(key, value));
                blanks_within(value, found);
            }
        }
        Kind::Plain(_) | Kind::Quoted(_) => {}
    }
}

fn unchecked_query<'n>(step: &Step<'n>) -> Option<(&'n Node, SlipWarning)> {
    let is_stated = |field| step.fields.get(field).is_some();
    let is_unchecked = step.word == "query" && !is_stated("returns") && !is_stated("fails_with");
    is_unchecked.then(|| {
        let warning = Slip::CannotFail.warning(
            "this query does not say what it returns, so no schema could make it fail",
            "list the holons under `returns`; for none, write `returns: []`",
        );
        (
            step.fields.entry("returns").map_or(step.key, |it| &it.0),
            warning,
        )
    })
}
