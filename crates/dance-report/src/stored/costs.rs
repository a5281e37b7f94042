//! What the functions of a hApp cost. It is part of the stored JSON report.

use std::fmt;

use serde::Serialize;

use crate::table::Table;

pub(crate) const HEADING: &str = "the most that one call cost, with all that it set off";

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(serde::Deserialize))]
pub struct Costs {
    /// Those that were called.
    pub functions: Vec<FunctionCost>,
}

/// Each measure is the most of any one call.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(serde::Deserialize))]
pub struct FunctionCost {
    pub role: String,
    pub zome: String,
    pub name: String,
    pub title: String,
    pub calls: u64,
    pub instructions: u64,
    pub host_calls: u64,
    pub reads: u64,
    pub writes: u64,
}

impl Costs {
    pub(crate) fn table(&self) -> Table {
        let row = |it: &FunctionCost| {
            let figures = [
                it.calls,
                it.instructions,
                it.host_calls,
                it.reads,
                it.writes,
            ];
            std::iter::once(it.title.clone())
                .chain(figures.map(|it| it.to_string()))
                .collect()
        };
        Table {
            heads: &[
                "function",
                "calls",
                "instructions",
                "host_calls",
                "reads",
                "writes",
            ],
            text_columns: 1,
            rows: self.functions.iter().map(row).collect(),
        }
    }
}

impl fmt::Display for Costs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}  each figure is {HEADING}", self.table())
    }
}
