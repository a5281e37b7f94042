//! What a run reached of a hApp. It is part of the stored JSON report.

use serde::Serialize;

use super::lines::Lines;
use crate::table::Table;

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(serde::Deserialize))]
pub struct Coverage {
    pub functions: Vec<FunctionCoverage>,
    pub types: Vec<TypeCoverage>,
    pub refusals: Vec<RefusalSeen>,
    pub never_called: Vec<String>,
    /// Those that were never called too.
    pub never_succeeded: Vec<String>,
    pub never_created: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lines: Option<Lines>,
    /// Which zomes have no lines, and how to get them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub without_lines: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(serde::Deserialize))]
pub struct FunctionCoverage {
    pub role: String,
    pub zome: String,
    pub name: String,
    /// Its name, with its zome or role if another has that name.
    pub title: String,
    pub calls: u64,
    pub succeeded: u64,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(serde::Deserialize))]
pub struct TypeCoverage {
    pub role: String,
    pub zome: String,
    pub is_link: bool,
    pub name: String,
    pub title: String,
    #[serde(flatten)]
    pub writes: Writes,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
#[cfg_attr(test, derive(serde::Deserialize))]
pub struct Writes {
    pub created: u64,
    pub updated_by_author: u64,
    pub updated_by_another: u64,
    pub deleted_by_author: u64,
    pub deleted_by_another: u64,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(serde::Deserialize))]
pub struct RefusalSeen {
    pub function: String,
    /// `function`, `validation` or `peer`.
    pub by: String,
    pub reason: String,
    pub count: u64,
}

impl Coverage {
    /// Those that have a row.
    pub(crate) fn tables(&self) -> Vec<Table> {
        let functions = self.functions.iter().map(|it| {
            vec![
                it.title.clone(),
                it.calls.to_string(),
                it.succeeded.to_string(),
            ]
        });
        let types = self.types.iter().map(|it| {
            let update = |count: u64| {
                if it.is_link {
                    "-".to_owned()
                } else {
                    count.to_string()
                }
            };
            vec![
                it.title.clone(),
                it.writes.created.to_string(),
                update(it.writes.updated_by_author),
                update(it.writes.updated_by_another),
                it.writes.deleted_by_author.to_string(),
                it.writes.deleted_by_another.to_string(),
            ]
        });
        let refusals = self.refusals.iter().map(|it| {
            vec![
                it.function.clone(),
                it.count.to_string(),
                it.by.clone(),
                it.reason.clone(),
            ]
        });
        let table = |heads, text_columns, rows| Table {
            heads,
            text_columns,
            rows,
        };
        let mut tables = vec![
            table(&["function", "called", "succeeded"], 1, functions.collect()),
            table(
                &[
                    "type",
                    "created",
                    "updated",
                    "by another",
                    "deleted",
                    "by another",
                ],
                1,
                types.collect(),
            ),
            table(
                &["refusal in", "times", "by", "reason"],
                4,
                refusals.collect(),
            ),
        ];
        tables.retain(|it| !it.rows.is_empty());
        tables
    }

    /// What was never reached, a line for each kind.
    pub fn gaps(&self) -> Vec<String> {
        let failing = self
            .functions
            .iter()
            .filter(|it| it.calls > 0 && it.succeeded == 0);
        let created = || self.types.iter().filter(|it| it.writes.created > 0);
        let unchanged = created().filter(|it| {
            !it.is_link && it.writes.updated_by_author + it.writes.updated_by_another == 0
        });
        let undeleted =
            created().filter(|it| it.writes.deleted_by_author + it.writes.deleted_by_another == 0);
        let lists = [
            ("never called", self.never_called.clone()),
            (
                "called, but never succeeded",
                failing.clone().map(|it| it.title.clone()).collect(),
            ),
            ("never created", self.never_created.clone()),
            (
                "created, but never updated",
                unchanged.map(|it| it.title.clone()).collect(),
            ),
            (
                "created, but never deleted",
                undeleted.map(|it| it.title.clone()).collect(),
            ),
        ];
        // Such a function is broken if no input gets past its own hApp's rules.
        let reasons = failing.filter_map(|function| {
            let own = self
                .refusals
                .iter()
                .filter(|it| it.function == function.title && it.by == "validation");
            let reason = &own.max_by_key(|it| it.count)?.reason;
            Some(format!(
                "{} never got past validation, which mostly says: {reason}",
                function.title
            ))
        });
        let lists = lists.into_iter().filter(|it| !it.1.is_empty());
        lists
            .map(|(what, names)| format!("{what}: {}", names.join(", ")))
            .chain(reasons)
            .chain(self.without_lines.clone())
            .collect()
    }

    /// The short form of its text: the lines and the functions that were never reached.
    pub fn never_reached(&self) -> String {
        let mut table = self.lines.as_ref().map(Lines::table);
        table
            .iter_mut()
            .for_each(|it| it.rows.retain(|row| !row[1].is_empty()));
        let table = table
            .filter(|it| !it.rows.is_empty())
            .map(|it| format!("{it}\n"));
        let gaps = self
            .gaps()
            .into_iter()
            .filter(|it| !it.starts_with("created, ") && !it.starts_with("never created"));
        String::from_iter(
            table
                .into_iter()
                .chain(gaps.map(|it| format!("  {}\n", dance_source::plain(&it)))),
        )
    }

    pub fn headline(&self) -> String {
        let (never, all) = (self.never_succeeded.len(), self.functions.len());
        let plural = if all == 1 { "" } else { "s" };
        let lines = self.lines.as_ref().map(|it| format!("{}; ", it.headline()));
        format!(
            "{}{never} of {all} function{plural} never succeeded",
            lines.unwrap_or_default()
        )
    }
}

/// The tables and the gaps, as plain text.
impl std::fmt::Display for Coverage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.lines.iter().try_for_each(|it| writeln!(f, "{it}"))?;
        (self.tables().iter()).try_for_each(|it| writeln!(f, "{it}"))?;
        (self.gaps().iter()).try_for_each(|it| writeln!(f, "  {}", dance_source::plain(it)))
    }
}
